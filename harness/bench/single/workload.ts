// Times one workload and prints the nanoseconds per call as JSON. It has a process to itself, because V8
// does not forget the kinds of array that a function has seen.

import { checkAgreement, race } from '../race.ts';
import { type Call, POOL, singleRows, type Workload } from './contenders.ts';
import { freshFunction } from './loop.ts';

const CALLS = 10_000;

function answersOf(call: Call): number[] {
  return Array.from({ length: POOL }, (_, i) => call(i)).flatMap((value) =>
    'toArray' in value ? value.toArray() : Array.from(value),
  );
}

const results: Record<string, Record<string, number>> = {};
for (const [name, calls] of Object.entries(singleRows(process.argv[2] as Workload))) {
  const expected = answersOf(calls.twinmath);
  const loops = Object.entries(calls).map(([library, call]): [string, () => void] => {
    checkAgreement(`${name} by ${library}`, answersOf(call), expected, 1e-3);
    const loop = freshFunction<(call: Call) => void>(
      `(call) => { for (let i = 0; i < ${CALLS}; i++) call(i % ${POOL}); }`,
    );
    return [library, () => loop(call)];
  });
  const times = await race(Object.fromEntries(loops), 150);
  results[name] = Object.fromEntries(
    Object.entries(times).map(([library, time]) => [library, (1e6 * time) / CALLS]),
  );
}
console.log(JSON.stringify(results));
