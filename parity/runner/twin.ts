// An operation at its three levels (bulk, compute and encode), held to one judge.

import type { Operation as Description } from '../../src/arrays/operation.ts';
import { createCompute } from '../../src/entries/compute.ts';
import { defineCheck, MOST_PROBLEMS, type Run } from './check.ts';
import { callBulk, callCompute, runOnBuffers } from './levels.ts';
import type { Operation } from './operation.ts';
import type { Random } from './random.ts';

export interface Twin<Args extends unknown[] = unknown[], Result = unknown> extends Omit<
  Operation,
  'check' | 'name'
> {
  readonly operation: Description;
  /** The default is the operation's. */
  readonly name?: string;
  /** The options of every call. */
  readonly options?: object;
  /** The arguments of one call, already in f32. */
  draw(random: Random, round: number): Args;
  /** What is wrong with a result, if anything, by the single-value functions in f64. */
  judge(result: Result, ...args: Args): string | undefined;
  /** The arguments for a call on buffers, if they differ by more than being uploaded. */
  forBuffers?(...args: Args): unknown[];
  /** The result, from the arrays of the operation's `bufferResult`. It throws if they disagree. */
  fromBuffers?(arrays: never): Result;
}

const CASES_PER_ROUND = 512;
/** More elements than the result of any round has. */
const ROOM = 1 << 15;

export function defineTwin<Args extends unknown[], Result>(twin: Twin<Args, Result>): Twin & Operation {
  const { operation, name = operation.name, options } = twin;
  async function run({ device, resources, random, cases }: Run): Promise<string[]> {
    const compute = resources.keep(createCompute(device));
    // This count leaves nothing out, but makes the dispatches indirect.
    const countBuffer = resources.upload(Uint32Array.of(0xffffffff));
    const levels: Record<string, (args: Args, round: number) => unknown> = {
      bulk: (args) => callBulk(operation, args, undefined, options),
      async encode(args, round) {
        const arrays = await runOnBuffers(
          device,
          compute,
          operation,
          twin.forBuffers?.(...args) ?? args,
          ROOM,
          round % 2 ? { ...options, countBuffer } : options,
        );
        return twin.fromBuffers?.(arrays as never) ?? arrays;
      },
      // It comes last, since its results in working memory would hide a workgroup that an indirect dispatch left out.
      compute: (args) => callCompute(compute, operation, args, undefined, options),
    };
    const problems: string[] = [];
    for (let round = 0; round * CASES_PER_ROUND < cases && problems.length < MOST_PROBLEMS; round++) {
      const args = twin.draw(random, round);
      for (const [level, call] of Object.entries(levels)) {
        const problem = twin.judge((await call(args, round)) as Result, ...args);
        if (problem) problems.push(`${level}, round ${round}: ${problem}`);
      }
    }
    return problems;
  }
  return { ...twin, ...defineCheck({ ...twin, name, run }) };
}

/** A list on buffers, which must be as long as the count beside it says. */
export function countedList(list: Uint32Array, [count]: Uint32Array): Uint32Array {
  if (list.length !== count)
    throw new Error(`${list.length} indices were written, but their count is ${count}`);
  return list;
}

/** `count` draws, as one array of f32. */
export function packed(count: number, draw: () => readonly number[]): Float32Array {
  return Float32Array.from(Array.from({ length: count }, draw).flat());
}

/** The elements of a packed array. */
export function elementsOf(data: Float32Array, width: number): Float32Array[] {
  return Array.from({ length: data.length / width }, (_, i) => data.subarray(i * width, (i + 1) * width));
}
