// Runs the mutants of one declaration until parity catches them.

import { Answers } from '../../parity/runner/answers.ts';
import { type Case, type Cases, casesOf } from '../../parity/runner/cases.ts';
import { DEFAULT_CASES, DEFAULT_SEED } from '../../parity/runner/defaults.ts';
import type { Mirror } from '../../parity/runner/mirror.ts';
import { submitAndRead } from '../../parity/sides/gpu.ts';
import { severity } from '../../parity/tolerances/tolerance.ts';
import { type Compute, createCompute } from '../../src/entries/compute.ts';
import { packingOf } from '../../src/arrays/packing.ts';
import { closureOf, type Snippet } from '../../src/wgsl/snippet.ts';
import type { Mutant } from './mutants.ts';
import { variantsOf } from './variants.ts';

/** The WGSL, in characters, that the variants of one pipeline may add up to once every call is inlined. */
const PIPELINE_SIZE = 12_000;
const MOST_VARIANTS = 24;
/** A helper is judged by at least this many of its callers, and by more up to this much inlined WGSL. */
const FEWEST_CALLERS = 8;
const CALLERS_SIZE = 60_000;

export interface Survivor extends Mutant {
  /** In how many cases its answer differs from the mirror's, and its worst error there as a share of the bound. */
  differs: number;
  worst: number;
}

export interface Hunt<Found = Survivor> {
  /** The mutants that compile. */
  readonly total: number;
  readonly survivors: readonly Found[];
}

function inlinedSize({ code, dependencies }: Snippet): number {
  return dependencies.reduce(
    (size, dependency) => size + (code.split(`${dependency.name}(`).length - 1) * inlinedSize(dependency),
    code.length,
  );
}

async function compiles(device: GPUDevice, target: Snippet, { code }: Mutant): Promise<boolean> {
  device.pushErrorScope('validation');
  device.createShaderModule({
    code: [code, ...closureOf(target.dependencies).map((next) => next.code)].join('\n'),
  });
  return !(await device.popErrorScope());
}

async function runVariants(
  device: GPUDevice,
  compute: Compute,
  mirror: Mirror,
  variants: Snippet,
  count: number,
  { batch }: Cases,
): Promise<Answers[]> {
  const { result } = mirror.signature;
  const length = batch.count * packingOf(result).width;
  // Whole vec4s, so that every variant is bound alike and shares one pipeline.
  const stride = 4 * Math.ceil(length / 4);
  const words = await submitAndRead(device, [batch.rows], count * stride, (encoder, [rows], buffer) => {
    for (let i = 0; i < count; i++) {
      const out = { buffer, offset: 4 * i * stride, size: 4 * length };
      compute.encode.map(encoder, variants, [i, ...batch.viewsOf(rows)], out, { count: batch.count });
    }
  });
  return Array.from(
    { length: count },
    (_, i) => new Answers(result, words.subarray(i * stride, i * stride + length)),
  );
}

/** The mutants that one mirror's registration lets through. */
async function letThrough(
  device: GPUDevice,
  compute: Compute,
  mirror: Mirror,
  target: Snippet,
  mutants: readonly Survivor[],
): Promise<Survivor[]> {
  const alive = new Set(mutants);
  const step = Math.max(1, Math.min(MOST_VARIANTS, Math.floor(PIPELINE_SIZE / inlinedSize(mirror.snippet))));
  const codes = [target.code, ...mutants.map(({ code }) => code)];
  for (const cases of casesOf(mirror, DEFAULT_SEED, DEFAULT_CASES)) {
    const runs: Promise<Answers[]>[] = [];
    for (let first = 0; first < codes.length; first += step) {
      const some = codes.slice(first, first + step);
      runs.push(
        runVariants(device, compute, mirror, variantsOf(mirror, target.name, some), some.length, cases),
      );
    }
    const [original, ...answers] = (await Promise.all(runs)).flat();
    const judged: Case[] = [];
    const checkOriginal = (i: number): void => {
      if (original.verdict(i, (judged[i] ??= cases.at(i))).accepted) return;
      throw new Error(
        `${mirror.name} fails case "${judged[i].sample.label}" with no mutation, or needs more fuel`,
      );
    };
    for (let i = 0; i < Math.min(32, cases.batch.count); i++) checkOriginal(i);
    mutants.forEach((mutant, m) => {
      for (let i = 0; i < cases.batch.count && alive.has(mutant); i++) {
        if (answers[m].matches(original, i)) continue;
        const held = (judged[i] ??= cases.at(i));
        const verdict = answers[m].verdict(i, held);
        mutant.differs++;
        mutant.worst = Math.max(mutant.worst, severity(verdict));
        if (verdict.accepted) continue;
        checkOriginal(i);
        alive.delete(mutant);
      }
    });
  }
  return [...alive];
}

/** The mirrors that judge a declaration: its own, or for a private helper the smallest that reach it. */
export function judgesOf(target: Snippet, mirrors: readonly Mirror[]): Mirror[] {
  const own = mirrors.filter(({ name }) => name === target.name);
  if (own.length > 0) return own;
  let size = 0;
  const callers = mirrors
    .filter(({ snippet }) => closureOf([snippet]).some(({ name }) => name === target.name))
    .sort((a, b) => inlinedSize(a.snippet) - inlinedSize(b.snippet))
    .filter(({ snippet }, i) => (size += inlinedSize(snippet)) <= CALLERS_SIZE || i < FEWEST_CALLERS);
  // A long result shows more than a lone decision, which leaves fewer mutants for the next caller.
  const widthOf = ({ signature }: Mirror): number => packingOf(signature.result).width;
  return callers.sort((a, b) => Number(widthOf(b) > 1) - Number(widthOf(a) > 1));
}

export async function hunt(
  device: GPUDevice,
  target: Snippet,
  mutants: readonly Mutant[],
  judges: readonly Mirror[],
): Promise<Hunt> {
  const valid = await Promise.all(mutants.map((mutant) => compiles(device, target, mutant)));
  let survivors = mutants.filter((_, i) => valid[i]).map((mutant) => ({ ...mutant, differs: 0, worst: 0 }));
  const total = survivors.length;
  const compute = createCompute(device);
  try {
    for (const mirror of judges)
      if (survivors.length > 0) survivors = await letThrough(device, compute, mirror, target, survivors);
  } finally {
    compute.destroy();
  }
  return { total, survivors };
}
