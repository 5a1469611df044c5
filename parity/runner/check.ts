// What the checks of twinmath's own operations share: a seeded source of inputs, rounds, and cleaning up.

import type { Operation } from './operation.ts';
import { Random } from './random.ts';
import { type Resources, withResources } from './resources.ts';

/** A report shows no more than this many of a check's problems. */
export const MOST_PROBLEMS = 5;

/** A sentence on what is wrong, or nothing. */
export type Problem = string | undefined;

/** What one run of a check works with. */
export interface Run {
  readonly device: GPUDevice;
  readonly resources: Resources;
  readonly random: Random;
  /** About how many elements to try. */
  readonly cases: number;
}

export interface Definition extends Omit<Operation, 'check'> {
  run(run: Run): Promise<readonly Problem[]>;
}

export function defineCheck(definition: Definition): Operation {
  const { name, rule, reason } = definition;
  async function check(device: GPUDevice, seed: number, cases: number): Promise<string[]> {
    const problems = await withResources(device, (resources) =>
      definition.run({ device, resources, random: new Random(seed, name), cases }),
    );
    return problems.filter((problem) => problem !== undefined).slice(0, MOST_PROBLEMS);
  }
  return { name, rule, reason, check };
}

/** Runs a round for every so many cases, until one has a problem. Each round has resources of its own. */
export async function inRounds(
  run: Run,
  casesPerRound: number,
  runRound: (run: Run, round: number) => Promise<readonly Problem[]>,
): Promise<string[]> {
  for (let round = 0; round * casesPerRound < run.cases; round++) {
    const found = await withResources(run.device, (resources) => runRound({ ...run, resources }, round));
    const problems = found.flatMap((problem) => (problem ? `round ${round}: ${problem}` : []));
    if (problems.length > 0) return problems;
  }
  return [];
}
