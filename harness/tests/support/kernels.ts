// A small kernel that passes, and ways to run it with some of its registration changed.

import {
  defineKernelMirror,
  formatReport,
  type ParityOptions,
  type ParityReport,
  type Random,
  runParity,
  scales,
  tolerances,
} from 'twinmath/parity';
import { expect } from 'vitest';
import { device } from './gpu.ts';

export const exact = tolerances.exact('They are only moved or counted.');
export const rounded = tolerances.floats({ k: 4, scale: scales.result, reason: 'One product.' });

export function list<Item>(length: number, draw: (_: unknown, i: number) => Item): Item[] {
  return Array.from({ length }, draw);
}

/** A shader with an input and an output of those types, whose body has the index `i`. */
export const shader = (input: string, output: string, body: string): string => `
  @group(0) @binding(0) var<storage> input: ${input};
  @group(0) @binding(1) var<storage, read_write> output: ${output};
  @compute @workgroup_size(16) fn main(@builtin(global_invocation_id) id: vec3u) { let i = id.x; ${body} }`;

export const floats = (body: string): string => shader('array<f32>', 'array<f32>', body);

export const tripled = {
  code: floats('output[i] = 3 * input[i];'),
  bindings: (random: Random) => ({ input: list(16, () => random.between(1, 2)) }),
  workgroups: 1,
  reference: ({ input }: { input: number[] }) => ({ output: input.map((x) => 3 * x) }),
  tolerance: rounded,
};

export function run(changes: object, options?: ParityOptions): Promise<ParityReport> {
  return runParity(device, [defineKernelMirror({ ...tripled, ...changes })], { cases: 256, ...options });
}

export async function passes(changes: object): Promise<void> {
  expect(formatReport(await run(changes))).toMatch(/^1 of 1 agree/);
}

export async function fails(changes: object, ...texts: (string | RegExp)[]): Promise<void> {
  const report = await run(changes);
  expect(report.passed).toBe(false);
  for (const text of texts) expect(formatReport(report)).toMatch(text);
}
