import { mat4FromRotationTranslationScale } from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { type Compute, createCompute } from 'twinmath/compute';
import * as shader from 'twinmath/wgsl';
import { formatAdapter, summarizeAdapter } from 'twinmath/parity';
import { checkAgreement, race } from '../race.ts';
import { frustum, shuffledSpheres } from '../scene.ts';
import { figure, printTable, versus } from '../table.ts';
import { atomicAppend, copy, readOnly } from './baselines.ts';
import { benchRaycasts } from './raycast.ts';
import { Rig, timeAll, type Work } from './timer.ts';

const WORKGROUP_SIZES = [32, 64, 128, 256];
const ELEMENTS_PER_INVOCATION = [2, 4, 8, 16, 32];

/** Microseconds of CPU time to record the work. */
async function recordingTime({ device }: Rig, work: Work): Promise<number> {
  const calls = 200;
  const { record } = await race({
    record() {
      const encoder = device.createCommandEncoder();
      for (let i = 0; i < calls; i++) work(encoder);
    },
  });
  return (1000 * record) / calls;
}

async function benchCull(rig: Rig, data: Float32Array, spheres: GPUBuffer): Promise<void> {
  const out = { indices: rig.buffer(data.length), visibleCount: rig.buffer(16) };
  const cullOn =
    (compute: Compute, count?: number): Work =>
    (encoder) =>
      compute.encode.cullSpheres(encoder, frustum, spheres, out, { count });
  const compute = createCompute(rig.device);
  const works = {
    stable: cullOn(compute),
    atomic: atomicAppend(rig, spheres, out.indices, out.visibleCount),
    read: readOnly(rig, spheres, out.indices),
  };

  const expected = new Set(bulk.cullSpheres(frustum, data));
  for (const name of ['stable', 'atomic'] as const) {
    await rig.time(works[name]);
    const [found] = new Uint32Array(await rig.read(out.visibleCount));
    const shared = new Uint32Array(await rig.read(out.indices), 0, found).filter((index) =>
      expected.has(index),
    ).length;
    checkAgreement(`The ${name} cull`, [found, shared], [expected.size, expected.size]);
  }

  const { stable, atomic, read } = await timeAll(rig, works);
  printTable(`cullSpheres, ${data.length / 4} spheres`, [
    {
      'Stable, ms': figure(stable),
      'Atomic append, ms': figure(atomic),
      'Read only, ms': figure(read),
      '× the append': versus(atomic / stable, rig.software ? 1.5 : 1),
      'Share of read bandwidth': rig.software ? (read / stable).toFixed(2) : versus(read / stable, 0.6),
      'Recording 1,000, µs': figure(await recordingTime(rig, cullOn(compute, 1000))),
      'Recording all, µs': figure(await recordingTime(rig, works.stable)),
    },
  ]);
  compute.destroy();

  const rows: Record<string, string | number>[] = [];
  for (const workgroupSize of WORKGROUP_SIZES) {
    const tuned = ELEMENTS_PER_INVOCATION.map((elementsPerInvocation) =>
      createCompute(rig.device, { workgroupSize, elementsPerInvocation }),
    );
    const times = await timeAll(
      rig,
      Object.fromEntries(tuned.map((each, i) => [`${ELEMENTS_PER_INVOCATION[i]} each`, cullOn(each)])),
      3,
    );
    rows.push({
      'Workgroup size': workgroupSize,
      ...Object.fromEntries(Object.entries(times).map(([name, time]) => [name, figure(time)])),
    });
    for (const each of tuned) each.destroy();
  }
  printTable('The stable cull by workgroup size and elements per invocation, ms', rows);
}

/** Each kernel reads and writes as many bytes as the copy. */
async function benchMap(rig: Rig, source: GPUBuffer): Promise<void> {
  const sink = rig.buffer(source.size);
  const compute = createCompute(rig.device);
  const matrix = mat4FromRotationTranslationScale([0.2, 0.4, 0.4, 0.8], [1, 2, 3], [2, 3, 5]);
  const { copied, ...maps } = await timeAll(
    rig,
    {
      copied: copy(rig, source, sink),
      quatNormalize: (encoder) => compute.encode.map(encoder, shader.quatNormalize, [source], sink),
      mat4TransformPoint: (encoder) =>
        compute.encode.map(encoder, shader.mat4TransformPoint, [matrix, source], sink),
      mat4Multiply: (encoder) => compute.encode.map(encoder, shader.mat4Multiply, [matrix, source], sink),
    },
    5,
  );
  const share = (time: number): string =>
    rig.software ? (copied / time).toFixed(2) : versus(copied / time, 0.8);
  printTable(
    `map over ${source.size / 1e6} MB, which a copy kernel moves in ${figure(copied)} ms`,
    Object.entries(maps).map(([name, time]) => ({
      Function: name,
      ms: figure(time),
      "Share of the copy's bandwidth": share(time),
    })),
  );
  compute.destroy();
}

/** `part` is cull, map or raycast. The default is all three. */
export async function benchGpu(adapter: GPUAdapter, part?: string): Promise<void> {
  const device = await adapter.requestDevice({
    requiredFeatures: adapter.features.has('timestamp-query') ? ['timestamp-query'] : [],
  });
  const rig = new Rig(device);
  const caveat = rig.software ? ' It runs on the CPU, so these are not GPU speeds.' : '';
  console.log(
    `\nAdapter: ${formatAdapter(summarizeAdapter(device.adapterInfo))}, timed by ${rig.clock}.${caveat}`,
  );
  const data = shuffledSpheres(rig.software ? 1_000_000 : 8_000_000);
  const spheres = rig.buffer(data);
  if (!part || part === 'cull') await benchCull(rig, data, spheres);
  if (!part || part === 'map') await benchMap(rig, spheres);
  if (!part || part === 'raycast') await benchRaycasts(rig);
  device.destroy();
}
