import * as bulk from 'twinmath/bulk';
import { createBvhCaster, createCompute } from 'twinmath/compute';
import * as shader from 'twinmath/wgsl';
import { formatCount } from '../../../parity/report/terminal.ts';
import { checkAgreement } from '../race.ts';
import { boxesAround, raysAt, shuffledSpheres, trianglesAcross } from '../../tests/support/data.ts';
import { figure, type Row } from '../table.ts';
import { kernel } from './baselines.ts';
import type { Steps } from './report.ts';
import { type Rig, timeAll, type Work } from './timer.ts';

const MOST_ITEMS = 1_000_000;
/** How many rays are cast against as many items. */
const MANY = 4000;

const KINDS = [
  {
    name: 'raycastAabbs',
    key: 'aabbs',
    width: 6,
    of: boxesAround,
    test: shader.rayIntersectAabb,
    item: 'Aabb(item3(at), item3(at + 3))',
  },
  {
    name: 'raycastSpheres',
    key: 'spheres',
    width: 4,
    of: (spheres: Float32Array): Float32Array => spheres,
    test: shader.rayIntersectSphere,
    item: 'vec4f(item3(at), items[at + 3])',
  },
  {
    name: 'raycastTriangles',
    key: 'positions',
    width: 9,
    of: trianglesAcross,
    test: shader.rayIntersectTriangle,
    item: 'item3(at), item3(at + 3), item3(at + 6)',
  },
] as const;

/** The usual cast: an invocation for each ray, which tests every item. */
function loopPerRay(rig: Rig, { width, test, item }: (typeof KINDS)[number], buffers: GPUBuffer[]): Work {
  return kernel(
    rig,
    `${shader.link([test])}
@group(0) @binding(0) var<storage> rays: array<array<f32, 8>>;
@group(0) @binding(1) var<storage> items: array<f32>;
@group(0) @binding(2) var<storage, read_write> index: array<u32>;
fn item3(at: u32) -> vec3f { return vec3f(items[at], items[at + 1], items[at + 2]); }`,
    `let r = rays[id.x];
  let ray = Ray(vec3f(r[0], r[1], r[2]), vec3f(r[3], r[4], r[5]), r[6], F32_MAX);
  var nearest = F32_MAX;
  var found = 0xffffffffu;
  for (var at = 0u; at < arrayLength(&items); at += ${width}u) {
    let t = ${test.name}(ray, ${item}).t;
    if t < nearest { nearest = t; found = at / ${width}u; }
  }
  index[id.x] = found;`,
    buffers,
    buffers[0].size / 32,
  );
}

export async function* benchRaycasts(rig: Rig, count: number): Steps {
  const compute = createCompute(rig.device);
  const sizes = [
    [1, Math.min(count, MOST_ITEMS)],
    [MANY, MANY],
  ];
  const caption =
    'Each ray is tested against every item, and then cast at a tree of them. The ratio says how many times as fast the first is as a plain loop.';
  const rows: Row[] = [];
  for (const kind of KINDS) {
    for (const [rayCount, itemCount] of sizes) {
      const spheres = shuffledSpheres(itemCount);
      const data = [raysAt(spheres, rayCount), kind.of(spheres)] as const;
      const [rays, items, index, t] = [...data, 4 * rayCount, 4 * rayCount].map((each) => rig.buffer(each));
      const caster =
        rayCount > 1 && createBvhCaster(rig.device, bulk.createBvh({ [kind.key]: data[1] } as bulk.BvhItems));
      const works: Record<string, Work> = {
        ours: (encoder) => compute.encode[kind.name](encoder, rays, items, { index, t }),
      };
      // One lane looping over a million items could outlast a driver's patience.
      if (rayCount > 1) works.loop = loopPerRay(rig, kind, [rays, items, index]);
      if (caster) works.tree = (encoder) => caster.encode.raycast(encoder, rays, { index, t });
      const expected = (bulk[kind.name] as typeof bulk.raycastSpheres)(...data).index;
      for (const [name, work] of Object.entries(works)) {
        await rig.time(work, 1);
        const same = new Uint32Array(await rig.read(index)).filter(
          (found, i) => found === expected[i],
        ).length;
        checkAgreement(`${kind.name}, ${name}`, [same], [rayCount], 1e-3);
      }
      const zeros = rig.buffer(rays.size);
      if (caster) works.unused = (encoder) => caster.encode.raycast(encoder, zeros, { index, t });
      const { ours, loop, tree, unused } = await timeAll(rig, works, 3);
      rows.push({
        Operation: kind.name,
        Rays: formatCount(rayCount),
        Items: formatCount(itemCount),
        ms: figure(ours),
        'ns a pair': figure((1e6 * ours) / (rayCount * itemCount)),
        '× a loop per ray': loop ? figure(loop / ours) : '',
        'ms with a tree': tree ? figure(tree) : '',
        'ms for zeroed rays': unused ? figure(unused) : '',
      });
      if (caster) caster.destroy();
      for (const buffer of [rays, items, index, t, zeros]) buffer.destroy();
      yield { caption, rows, share: rows.length / (KINDS.length * sizes.length) };
    }
  }
}
