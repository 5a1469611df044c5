import * as bulk from 'twinmath/bulk';
import { type CountOptions, createCompute } from 'twinmath/compute';
import { formatCount } from '../../../parity/report/terminal.ts';
import { checkAgreement } from '../race.ts';
import { frustum, shuffledSpheres } from '../../tests/support/data.ts';
import { figure, versus } from '../table.ts';
import { atomicAppend, readOnly } from './baselines.ts';
import type { Steps } from './report.ts';
import { recordingTime, type Rig, timeAll, type Work } from './timer.ts';

export async function* benchCull(rig: Rig, count: number): Steps {
  const data = shuffledSpheres(count);
  const spheres = rig.buffer(data);
  const out = { indices: rig.buffer(4 * count), visibleCount: rig.buffer(16) };
  const compute = createCompute(rig.device);
  const cullOf =
    (options: CountOptions): Work =>
    (encoder) =>
      compute.encode.cullSpheres(encoder, frustum, spheres, out, options);
  const works = {
    stable: cullOf({ count }),
    atomic: atomicAppend(rig, spheres, out.indices, out.visibleCount),
    read: readOnly(rig, spheres, out.indices),
  };

  const expected = new Set(bulk.cullSpheres(frustum, data));
  for (const name of ['stable', 'atomic'] as const) {
    await rig.time(works[name], 1);
    const [found] = new Uint32Array(await rig.read(out.visibleCount));
    const indices = new Uint32Array(await rig.read(out.indices), 0, found);
    const shared = indices.filter((index) => expected.has(index)).length;
    checkAgreement(`The ${name} cull`, [found, shared], [expected.size, expected.size]);
  }

  const { stable, atomic, read } = await timeAll(rig, works);
  const row = {
    'Stable, ms': figure(stable),
    'Atomic append, ms': figure(atomic),
    'Read only, ms': figure(read),
    '× the append': versus(atomic / stable, rig.software ? 1.5 : 1),
    'Share of read bandwidth': rig.software ? (read / stable).toFixed(2) : versus(read / stable, 0.6),
    'Recording 1,000, µs': figure(await recordingTime(rig, cullOf({ count: 1000 }))),
    'Recording all, µs': figure(await recordingTime(rig, works.stable)),
    'Recording with a countBuffer, µs': figure(
      await recordingTime(rig, cullOf({ countBuffer: rig.buffer(4) })),
    ),
  };
  const caption = `Both cull ${formatCount(count)} spheres, but only cullSpheres keeps their order. Recording is CPU time, and targets are in brackets.`;
  yield { caption, rows: [row], share: 1 };
}
