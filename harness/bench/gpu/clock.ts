// Chooses between timestamps and the wall clock. What a timestamp means is left to each browser and driver, so they are
// used only once they have agreed with the wall clock.

import { figure } from '../table.ts';
import { kernel } from './baselines.ts';
import { growBatch, type Rig, type Work } from './timer.ts';

export interface Clock {
  readonly stamps: boolean;
  /** For the report. */
  readonly description: string;
}

/** The least share of the wall clock's time, past the wait, that timestamps must account for. */
const LEAST_SHARE = 0.5;
const TRIES = 3;

/** Arithmetic alone, which keeps a GPU busy for much longer than the driver takes to hand it over. */
function spin(rig: Rig): Work {
  const count = rig.software ? 1 << 12 : 1 << 19;
  return kernel(
    rig,
    '@group(0) @binding(0) var<storage, read_write> words: array<u32>;',
    `var word = words[id.x] + id.x;
  for (var i = 0u; i < 1024u; i++) { word = (word ^ (word >> 15u)) * 0x9e3779b1u + i; }
  words[id.x] = word;`,
    [rig.buffer(4 * count)],
    count,
  );
}

export async function chooseClock(rig: Rig): Promise<Clock> {
  const wait = await rig.wait();
  const wallClock = (reason: string): Clock => ({
    stamps: false,
    description: `the wall clock, since ${reason}. Its times include the driver's work, and a wait of about ${figure(wait)} ms for each batch`,
  });
  if (!rig.device.features.has('timestamp-query')) return wallClock('the adapter has no timestamp queries');

  const work = spin(rig);
  const submit = (repeats: number): ReturnType<Rig['submit']> => rig.submit(work, repeats);
  const { repeats } = await growBatch(submit, await rig.leastForWallClock(), ({ wall }) => wall);
  // Other work on the machine can hold up any one answer.
  for (let tries = 1; ; tries++) {
    const { stamped, wall } = await submit(repeats);
    const compared = `${stamped === undefined ? 'no usable time' : `${figure(stamped)} ms`} for a batch that took ${figure(wall)} ms by the wall clock`;
    if (stamped && stamped >= LEAST_SHARE * (wall - wait))
      return { stamps: true, description: `timestamp queries, which gave ${compared}` };
    if (tries === TRIES) return wallClock(`timestamp queries gave ${compared}`);
  }
}
