import type { Signature } from '../src/layout/packed/shape.ts';
import { describe, flattenValue } from '../src/layout/packed/values.ts';
import { signatureOf } from '../src/wgsl/signature.ts';
import { isSnippet, type Snippet } from '../src/wgsl/snippet.ts';
import type { Domain } from './domains/basic.ts';
import { Random } from './random.ts';
import { roundInputs, type Sample, valueOf } from './sample.ts';
import { quantityOf } from './tolerances/probe.ts';
import type { Judge, Tolerance } from './tolerances/tolerance.ts';

/** A function in both languages, with the inputs on which they must agree, and how closely. */
export interface Registration<Reference extends (...args: never[]) => unknown> {
  readonly snippet: Snippet;
  /** The meaning, computed in f64. */
  readonly reference: Reference;
  /** Draws one argument list. */
  readonly domain: Domain<[...Parameters<Reference>]>;
  /** Edge cases, by name. */
  readonly cases?: Readonly<Record<string, Parameters<Reference>>>;
  /** Edge cases whose arithmetic is exact in f32. A decision gets no band on these. */
  readonly exactCases?: Readonly<Record<string, Parameters<Reference>>>;
  readonly tolerance: Tolerance<Parameters<Reference>>;
}

export interface Mirror extends Registration<(...args: unknown[]) => unknown> {
  readonly name: string;
  readonly signature: Signature;
}

export function defineMirror<Reference extends (...args: never[]) => unknown>(
  registration: Registration<Reference>,
): Mirror {
  const { snippet, reference, domain, tolerance } = registration;
  if (!isSnippet(snippet))
    throw new TypeError(`defineMirror: snippet is ${describe(snippet)}; it must come from defineSnippet`);
  for (const [name, value] of Object.entries({ reference, domain })) {
    if (typeof value !== 'function')
      throw new TypeError(
        `defineMirror: ${snippet.name}'s ${name} is ${describe(value)}; it must be a function`,
      );
  }
  if (typeof tolerance?.judge !== 'function')
    throw new TypeError(
      `defineMirror: ${snippet.name}'s tolerance is ${describe(tolerance)}; it must come from \`tolerances\``,
    );
  return {
    ...(registration as unknown as Registration<(...args: unknown[]) => unknown>),
    name: snippet.name,
    signature: signatureOf(snippet),
  };
}

function evaluate({ name, reference, signature }: Mirror, args: readonly unknown[]): number[] {
  return flattenValue(signature.result, reference(...args), `The result of ${name}'s reference`);
}

export function sampleOf(
  mirror: Mirror,
  given: readonly unknown[],
  label: string,
  kind: 'random' | 'named' | 'exact',
): Sample {
  const inputs = roundInputs(mirror.signature, given);
  const args = mirror.signature.parameters.map(({ shape }, i) => valueOf(shape, inputs[i]));
  return {
    label,
    random: kind === 'random',
    exact: kind === 'exact',
    args,
    inputs,
    expected: evaluate(mirror, args),
  };
}

/** The named cases, then `count` random ones. */
export function samplesOf(mirror: Mirror, seed: number, count: number): Sample[] {
  const random = new Random(seed, mirror.name);
  return [
    ...Object.entries(mirror.cases ?? {}).map(([label, args]) => sampleOf(mirror, args, label, 'named')),
    ...Object.entries(mirror.exactCases ?? {}).map(([label, args]) => sampleOf(mirror, args, label, 'exact')),
    ...Array.from({ length: count }, (_, i) =>
      sampleOf(mirror, mirror.domain(random), `random #${i}`, 'random'),
    ),
  ];
}

export function judgeOf(mirror: Mirror, sample: Sample): Judge {
  const { signature, tolerance } = mirror;
  return tolerance.judge(
    quantityOf(signature, sample, signature.result, sample.expected, (args) => evaluate(mirror, args)),
  );
}
