// Contenders take turns within one run, so that they see the same machine. Each is given its best round,
// which is the one that other work disturbed least.

export type Times<Name extends string> = Record<Name, number>;

const WARM_UP_ROUNDS = 3;

/** The best time of each contender, in milliseconds. A contender may give its own time, as a promise. */
export async function race<Name extends string>(
  contenders: Readonly<Record<Name, () => unknown>>,
  rounds = 15,
): Promise<Times<Name>> {
  const names = Object.keys(contenders) as Name[];
  const best = Object.fromEntries(names.map((name) => [name, Infinity])) as Times<Name>;
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    for (const name of names) {
      const start = performance.now();
      const result = contenders[name]();
      const elapsed = performance.now() - start;
      const time = result instanceof Promise ? ((await result) as number) : elapsed;
      if (round >= 0) best[name] = Math.min(best[name], time);
    }
  }
  return best;
}

/** The name and time of the fastest among `names`. */
export function fastest(times: Times<string>, names: readonly string[]): [name: string, time: number] {
  const name = names.reduce((best, next) => (times[next] < times[best] ? next : best));
  return [name, times[name]];
}

/** Throws unless a contender's output is that of the others, to within `tolerance` of each number or of 1. */
export function checkAgreement(
  label: string,
  actual: ArrayLike<number>,
  expected: ArrayLike<number>,
  tolerance = 1e-4,
): void {
  if (actual.length !== expected.length)
    throw new Error(`${label} gives ${actual.length} numbers, not ${expected.length}`);
  for (let i = 0; i < expected.length; i++) {
    if (!(Math.abs(actual[i] - expected[i]) <= tolerance * Math.max(1, Math.abs(expected[i])))) {
      throw new Error(`${label} gives ${actual[i]} at ${i}, not ${expected[i]}`);
    }
  }
}
