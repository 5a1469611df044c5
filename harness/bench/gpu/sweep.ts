import { createCompute, type Tuning } from 'twinmath/compute';
import { formatCount } from '../../../parity/report/terminal.ts';
import { resolveTuning } from '../../../src/compute/tuning.ts';
import { frustum, shuffledSpheres } from '../../tests/support/data.ts';
import { figure, type Row } from '../table.ts';
import type { Steps } from './report.ts';
import { type Rig, timeAll, type Work } from './timer.ts';

const WORKGROUP_SIZES = [64, 128, 256];
const ELEMENTS_PER_INVOCATION = [4, 8, 16, 32];

/** Times the cull under every setting, and names the best. */
export async function* sweep(rig: Rig, count: number): Steps {
  const { device } = rig;
  const spheres = rig.buffer(shuffledSpheres(count));
  const out = { indices: rig.buffer(4 * count), visibleCount: rig.buffer(4) };
  const settings = [true, false].flatMap((striped) =>
    (device.features.has('subgroups') ? [true, false] : [false]).flatMap((subgroups) =>
      WORKGROUP_SIZES.map((workgroupSize) => ({ striped, subgroups, workgroupSize })),
    ),
  );
  const nameOf = (tuning: Partial<Tuning>): string =>
    Object.entries(resolveTuning('createCompute', device, tuning))
      .map(([name, value]) => `${name}: ${value}`)
      .join(', ');
  const caption = `The stable cull of ${formatCount(count)} spheres, in ms, by setting and by elements for each invocation.`;
  const rows: Row[] = [];
  const times = new Map<string, number>();
  for (const setting of settings) {
    const cells: Record<string, string> = {};
    for (const elementsPerInvocation of ELEMENTS_PER_INVOCATION) {
      const tuning = { ...setting, elementsPerInvocation };
      const compute = createCompute(device, tuning);
      const cull: Work = (encoder) => compute.encode.cullSpheres(encoder, frustum, spheres, out);
      const { cull: time } = await timeAll(rig, { cull }, 3);
      compute.destroy();
      times.set(nameOf(tuning), time);
      cells[`${elementsPerInvocation} each`] = figure(time);
    }
    const { striped, subgroups, workgroupSize } = setting;
    rows.push({
      Striped: `${striped}`,
      Subgroups: `${subgroups}`,
      'Workgroup size': workgroupSize,
      ...cells,
    });
    yield { caption, rows, share: rows.length / settings.length };
  }
  const [best] = [...times].reduce((least, next) => (next[1] < least[1] ? next : least));
  const notes = Object.entries({ Best: best, Default: nameOf({}) }).map(
    ([label, name]) => `${label}: ${figure(times.get(name)!)} ms, with { ${name} }.`,
  );
  yield { caption, rows, notes, share: 1 };
}
