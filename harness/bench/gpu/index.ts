import { mat4FromRotationTranslationScale } from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { type Compute, createCompute, type Tuning } from 'twinmath/compute';
import * as shader from 'twinmath/wgsl';
import { requestAdapter } from 'twinmath/node';
import { formatAdapter, summarizeAdapter } from 'twinmath/parity';
import { resolveTuning } from '../../../src/compute/tuning.ts';
import { deviceFor } from '../../tests/support/settings.ts';
import { checkAgreement, race } from '../race.ts';
import { frustum, shuffledSpheres } from '../scene.ts';
import { figure, printTable, versus } from '../table.ts';
import { atomicAppend, copy, readOnly } from './baselines.ts';
import { createLineModel } from './lines.ts';
import { benchRaycasts } from './raycast.ts';
import { Rig, timeAll, type Work } from './timer.ts';
import { workloads } from './workloads.ts';

const WORKGROUP_SIZES = [64, 128, 256];
const ELEMENTS_PER_INVOCATION = [4, 8, 16, 32];

/** Microseconds of CPU time to record the work. */
async function recordingTime({ device }: Rig, work: Work): Promise<number> {
  const calls = 100;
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
}

/** Times the cull under every setting, and names the best. */
async function sweep(rig: Rig, spheres: GPUBuffer): Promise<void> {
  const { device } = rig;
  const out = { indices: rig.buffer(spheres.size / 4), visibleCount: rig.buffer(4) };
  const rows: Record<string, string | number>[] = [];
  const times = new Map<string, number>();
  const nameOf = (tuning: Partial<Tuning>): string =>
    JSON.stringify(resolveTuning('createCompute', device, tuning));
  for (const striped of [true, false]) {
    for (const subgroups of device.features.has('subgroups') ? [true, false] : [false]) {
      for (const workgroupSize of WORKGROUP_SIZES) {
        const row = {
          Striped: String(striped),
          Subgroups: String(subgroups),
          'Workgroup size': workgroupSize,
        };
        const cells: Record<string, string> = {};
        for (const elementsPerInvocation of ELEMENTS_PER_INVOCATION) {
          const tuning = { workgroupSize, elementsPerInvocation, striped, subgroups };
          const compute = createCompute(device, tuning);
          const cull: Work = (encoder) => compute.encode.cullSpheres(encoder, frustum, spheres, out);
          const { cull: time } = await timeAll(rig, { cull }, 3);
          compute.destroy();
          times.set(nameOf(tuning), time);
          cells[`${elementsPerInvocation} each`] = figure(time);
        }
        rows.push({ ...row, ...cells });
      }
    }
  }
  printTable('The stable cull by setting and elements per invocation, ms', rows);
  const [best] = [...times].reduce((least, next) => (next[1] < least[1] ? next : least));
  for (const [label, name] of Object.entries({ Best: best, Default: nameOf({}) }))
    console.log(`${label}: ${figure(times.get(name)!)} ms, with ${name}`);
}

/** Bandwidth counts only the bytes that must move, so an operation with several passes is charged for them. */
async function benchOperations(rig: Rig, source: GPUBuffer): Promise<void> {
  const sink = rig.buffer(source.size);
  const copying = copy(rig, source, sink);
  const rows: Record<string, string | number>[] = [];
  for (const workload of workloads) {
    const prepared = workload.prepare(rig, source.size / 16);
    const { count, bytes, work } = prepared;
    const { time, copied } = await timeAll(rig, { time: work, copied: copying }, 3);
    rows.push({
      Operation: workload.name,
      Elements: count,
      ms: figure(time),
      'ns each': figure((1e6 * time) / count),
      'GB/s': figure(bytes / time / 1e6),
      "Share of a copy's": (bytes / time / ((2 * source.size) / copied)).toFixed(2),
      'Recording, µs': figure(await recordingTime(rig, work)),
    });
    prepared.destroy();
  }
  sink.destroy();
  printTable('Every operation on buffers', rows);
}

async function printLines(): Promise<void> {
  const device = await deviceFor({ hardware: true, subgroups: false });
  const model = createLineModel(device);
  const rows: Record<string, string | number>[] = [];
  for (const workload of workloads) {
    for (const { kernel, access, mean, most } of await model(workload))
      rows.push({
        Operation: workload.name,
        Kernel: kernel,
        Access: access,
        Mean: mean.toFixed(1),
        Most: most,
      });
  }
  device.destroy();
  printTable(
    'Modelled, not timed: 128-byte lines that 32 neighbouring lanes touch in one access, under hardware settings',
    rows,
  );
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
        compute.encode.map(encoder, shader.mat4TransformPoint, [matrix, source], sink, {
          count: Math.floor(source.size / 12),
        }),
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

/** `part` is one of the parts' names. The default is all of them. */
export default async function run(part?: string): Promise<void> {
  const adapter = await requestAdapter();
  const device = await adapter.requestDevice({
    requiredFeatures: (['timestamp-query', 'subgroups'] as const).filter((name) =>
      adapter.features.has(name),
    ),
  });
  const rig = new Rig(device);
  const caveat = rig.software ? ' It runs on the CPU, so these are not GPU speeds.' : '';
  console.log(
    `\nAdapter: ${formatAdapter(summarizeAdapter(device.adapterInfo))}, timed by ${rig.clock}.${caveat}`,
  );
  const data = shuffledSpheres(rig.software ? 1_000_000 : 8_000_000);
  const spheres = rig.buffer(data);
  const parts: Record<string, () => Promise<void>> = {
    cull: () => benchCull(rig, data, spheres),
    operations: () => benchOperations(rig, spheres),
    map: () => benchMap(rig, spheres),
    raycast: () => benchRaycasts(rig),
    sweep: () => sweep(rig, spheres),
    lines: printLines,
  };
  if (part && !Object.hasOwn(parts, part))
    throw new RangeError(`There is no part "${part}". Choose from: ${Object.keys(parts).join(', ')}`);
  for (const name of part ? [part] : Object.keys(parts)) await parts[name]();
  device.destroy();
}
