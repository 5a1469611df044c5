// The CPU time to record a cull, by its count. Nothing is submitted, so any adapter can have the largest.

import { type CountOptions, createCompute } from 'twinmath/compute';
import { requestDevice } from 'twinmath/node';
import { HARDWARE, SOFTWARE } from '../../src/compute/tuning.ts';
import { Rig } from './gpu/timer.ts';
import { race } from './race.ts';
import { frustum } from '../tests/support/data.ts';
import { figure, printTable } from './table.ts';
import { cpuTimeOf, repeated } from './timing.ts';

const COUNTS = [1000, 1_000_000, 8_000_000];
const TARGET_MICROSECONDS = 100;
/** A round has enough calls to take its share of garbage collection. */
const CALLS = 200;

export default async function run(): Promise<void> {
  const rig = new Rig(await requestDevice());
  const most = Math.max(...COUNTS);
  const spheres = rig.buffer(16 * most);
  const out = { indices: rig.buffer(4 * most), visibleCount: rig.buffer(4) };
  const countBuffer = rig.buffer(4);
  const rows: Record<string, string>[] = [];
  for (const [settings, tuning] of Object.entries({ Software: SOFTWARE, Hardware: HARDWARE })) {
    const { encode } = createCompute(rig.device, tuning);
    const timed = (options: CountOptions) => async (): Promise<number> => {
      const encoder = rig.device.createCommandEncoder();
      const record = repeated(() => encode.cullSpheres(encoder, frustum, spheres, out, options), CALLS);
      return (1000 * cpuTimeOf(record)) / CALLS;
    };
    for (const count of COUNTS) {
      const { known, limited } = await race({
        known: timed({ count }),
        limited: timed({ count, countBuffer }),
      });
      rows.push({
        Settings: settings,
        Spheres: count.toLocaleString('en'),
        'With a count, µs': figure(known),
        'With a countBuffer, µs': figure(limited),
      });
    }
  }
  printTable(`Recording encode.cullSpheres on Dawn. The target is under ${TARGET_MICROSECONDS} µs`, rows);
  rig.device.destroy();
}
