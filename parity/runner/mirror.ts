import { packingOf } from '../../src/arrays/packing.ts';
import { flattenValue } from '../../src/arrays/values.ts';
import { mustBe } from '../../src/core/describe.ts';
import { checkKeys, isRecord } from '../../src/core/options.ts';
import * as math from '../../src/math/f64.ts';
import * as shader from '../../src/wgsl/index.ts';
import type { Snippet } from '../../src/wgsl/snippet.ts';
import type { Domain } from '../domains/basic.ts';
import { type CaseKind, type Sample, scalarsInto, valueOf } from './sample.ts';
import { type WideSignature, wideSignatureOf } from '../sides/f16.ts';
import { type Quantity, quantityOf } from '../tolerances/probe.ts';
import type { Judge, Tolerance } from '../tolerances/tolerance.ts';

/** A function in both languages, with the inputs on which they must agree, and how closely. */
export interface Registration<Reference extends (...args: never[]) => unknown> {
  /**
   * The WGSL function under test, from `defineSnippet`. It may take and return `f32`, `f16`, `u32`, `i32` and `bool`, and
   * vectors, matrices, fixed arrays and structs of those. `enable f16;` is added for you.
   */
  readonly snippet: Snippet;
  /**
   * The same function in TypeScript, computed in f64. It decides what is right. Without it, the WGSL is held to itself
   * in f64, which shows that it is stable in f32, and not that its formula is right.
   *
   * It gets vectors as plain arrays, matrices as column-major `Float64Array`s and structs as objects, and returns the
   * same. It must leave its arguments alone.
   */
  readonly reference?: Reference;
  /**
   * Draws one argument list. Each float is rounded to f32, or to f16, before either function sees it. Infinity becomes
   * the largest value of that type.
   */
  readonly domain: Domain<[...Parameters<Reference>]>;
  /**
   * Draws inputs that graze a boundary or the limits of f32, which the gates would refuse in `domain`. If it
   * is given, one random case in eight comes from it.
   */
  readonly edges?: Domain<[...Parameters<Reference>]>;
  /** Edge cases, by name. */
  readonly cases?: Readonly<Record<string, Parameters<Reference>>>;
  /**
   * Edge cases whose arithmetic is exact in f32, such as a ray along a box's face. In these, a yes-or-no answer must
   * match even at its boundary.
   */
  readonly exactCases?: Readonly<Record<string, Parameters<Reference>>>;
  /** How closely the two must agree: one of `tolerances`. */
  readonly tolerance: Tolerance<Parameters<Reference>>;
}

/** The parity test of one WGSL function, as `defineMirror` makes it and `runParity` takes it. */
export interface Mirror extends Registration<(...args: unknown[]) => unknown> {
  /** The name of the WGSL function, which reports and `--filter` use. */
  readonly name: string;
  /** The one that was given, or else the WGSL in f64. */
  readonly reference: (...args: unknown[]) => unknown;
  /** The types of its parameters and result, as read from the WGSL. */
  readonly signature: WideSignature;
}

const REGISTRATION_KEYS = ['snippet', 'reference', 'domain', 'edges', 'cases', 'exactCases', 'tolerance'];

/** Throws for what a run would pass over. A mirror may be spread into another, with the two keys that it gained. */
export function checkRegistration(label: string, registration: Pick<Mirror, 'cases' | 'exactCases'>): void {
  const gained = isMirror(registration) ? ['name', 'signature'] : [];
  checkKeys<object>(label, registration ?? null, [...REGISTRATION_KEYS, ...gained]);
  for (const key of ['cases', 'exactCases'] as const) {
    const { [key]: cases = {} } = registration;
    if (!Array.isArray(cases) && !isRecord(cases))
      throw new TypeError(mustBe(`${label}: ${key}`, cases, 'an object of argument lists, by name'));
  }
}

/** The mirror of a registration that is known to be sound. */
export function mirrorOf<Reference extends (...args: never[]) => unknown>(
  registration: Registration<Reference> & { readonly reference: Reference },
): Mirror {
  const { snippet } = registration;
  return { ...(registration as unknown as Mirror), name: snippet.name, signature: wideSignatureOf(snippet) };
}

export function isMirror(value: unknown): value is Mirror {
  return typeof value === 'object' && value !== null && 'signature' in value && 'tolerance' in value;
}

/** Whether it is one of twinmath's own, which has a bulk form and takes an `out`. */
export function isOwn({ name, reference, snippet }: Mirror): boolean {
  return Reflect.get(math, name) === reference && Reflect.get(shader, name) === snippet;
}

/** Whether its reference is its own WGSL. The reference says so, since a mirror that is spread may be given another. */
export function isHeldToItself({ reference, snippet }: Mirror): boolean {
  return Reflect.get(reference, 'compiledFrom') === snippet;
}

/** Gives a mirror's reference the inputs of a case, and its tolerance the result. */
export class Referee {
  private readonly mirror: Mirror;
  private readonly path: string;
  /** The reference without checks or allocation, for the many calls that measure a sensitivity. */
  private readonly probe: (args: readonly unknown[]) => readonly number[];

  constructor(mirror: Mirror) {
    const { name, reference, signature } = mirror;
    const { result } = signature;
    const flat = packingOf(result).scalars.map(() => -0);
    const out = isOwn(mirror) && result.kind !== 'scalar' ? valueOf(result, flat) : undefined;
    const call = [...signature.parameters.map((): unknown => undefined), ...(out ? [out] : [])];
    this.mirror = mirror;
    this.path = `The result of ${name}'s reference`;
    this.probe = (args) => {
      for (let i = 0; i < args.length; i++) call[i] = args[i];
      scalarsInto(flat, result, reference(...call));
      return flat;
    };
  }

  sample(inputs: readonly (readonly number[])[], label: string, kind: CaseKind): Sample {
    const { reference, signature } = this.mirror;
    const args = signature.parameters.map(({ type }, i) => valueOf(type, inputs[i]));
    const expected = flattenValue(signature.result, reference(...args), this.path);
    return { label, random: kind === 'random', exact: kind === 'exact', args, inputs, expected };
  }

  quantity(sample: Sample): Quantity {
    const { signature } = this.mirror;
    return quantityOf(signature, sample, signature.result, sample.expected, this.probe);
  }

  judge(sample: Sample): Judge {
    return this.mirror.tolerance.judge(this.quantity(sample));
  }
}
