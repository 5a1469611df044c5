// Ways to make a contender for `race` out of some work.

const WARM_UP_MS = 40;

/** Does short work several times, so that the clock can see it, and gives its last result. */
export function repeated<Result>(work: () => Result, times: number): () => Result {
  return () => {
    for (let i = 1; i < times; i++) work();
    return work();
  };
}

/** Does the work until V8 has optimised it, and the code around its kernel too. */
export function warmUp(work: () => unknown): void {
  for (const start = performance.now(); performance.now() - start < WARM_UP_MS;) work();
}

/** The milliseconds that the work takes, for a contender that must first set up what is not to be counted. */
export function timeOf(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** A contender that is timed until its promise resolves. */
export function untilDone(work: () => Promise<unknown>): () => Promise<number> {
  return async () => {
    const start = performance.now();
    await work();
    return performance.now() - start;
  };
}

/** The milliseconds of the processor's time, which other work on the machine disturbs less than the clock. It needs Node. */
export function cpuTimeOf(work: () => unknown): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}
