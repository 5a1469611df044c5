// An operation that `bulk` and `compute` both have, held to one judge.

import * as bulk from '../../src/entries/bulk.ts';
import { type Compute, createCompute } from '../../src/entries/compute.ts';
import { Random } from '../runner/random.ts';
import type { Operation } from './operation.ts';

type Name = keyof typeof bulk & keyof Compute;

export interface Twin<Args extends unknown[] = unknown[], Result = unknown> extends Omit<Operation, 'check'> {
  readonly name: Name;
  /** The arguments of one call, already in f32. */
  draw(random: Random, round: number): Args;
  /** What is wrong with a result, if anything, by the single-value functions in f64. */
  judge(result: Result, ...args: Args): string | undefined;
}

const CASES_PER_ROUND = 512;
const MOST_PROBLEMS = 5;

export function defineTwin<Args extends unknown[], Result>(twin: Twin<Args, Result>): Twin & Operation {
  async function check(device: GPUDevice, seed: number, cases: number): Promise<string[]> {
    const random = new Random(seed, twin.name);
    const compute = createCompute(device);
    const problems: string[] = [];
    try {
      for (let round = 0; round * CASES_PER_ROUND < cases && problems.length < MOST_PROBLEMS; round++) {
        const args = twin.draw(random, round);
        for (const [side, library] of Object.entries({ bulk, compute })) {
          const call = library[twin.name] as unknown as (...given: Args) => Result | Promise<Result>;
          const problem = twin.judge(await call(...args), ...args);
          if (problem) problems.push(`${side}, round ${round}: ${problem}`);
        }
      }
    } finally {
      compute.destroy();
    }
    return problems;
  }
  return { ...twin, check };
}

/** `count` draws, as one array of f32. */
export function packed(count: number, draw: () => readonly number[]): Float32Array {
  return Float32Array.from(Array.from({ length: count }, draw).flat());
}

/** The elements of a packed array. */
export function elementsOf(data: Float32Array, width: number): Float32Array[] {
  return Array.from({ length: data.length / width }, (_, i) => data.subarray(i * width, (i + 1) * width));
}
