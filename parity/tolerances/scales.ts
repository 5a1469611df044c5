// The shared scale models. A bound is k × 2^-23 × the scale, which is the size of a result's terms
// before they cancel.

import { packingOf } from '../../src/arrays/packing.ts';
import { mustBe } from '../../src/core/describe.ts';
import { fieldsOf, type Schema } from '../../src/layout/types.ts';
import { F32_MAX } from '../../src/math/index.ts';
import { spansOf } from '../runner/sample.ts';
import type { Quantity } from './probe.ts';

/** The size that an error bound is relative to. A bound is k × the precision × the scale. */
export interface Scale {
  /** What reports call it. */
  readonly name: string;
  /** The scale of each of the quantity's values. */
  of(quantity: Quantity): readonly number[];
}

/** The length of each vector or matrix column in a type; a lone scalar is a run of 1. */
function runsOf(type: Schema): number[] {
  if (type.kind === 'struct') return fieldsOf(type).flatMap((field) => runsOf(field.type));
  if (type.kind === 'array') return Array<number[]>(type.count).fill(runsOf(type.element)).flat();
  return type.kind === 'matrix' ? Array<number>(type.columns).fill(type.rows) : [packingOf(type).width];
}

/** The largest component of a parameter, or of a field at any depth in it, leaving out those that mean unbounded. */
function sizeOfArgument({ signature, sample }: Quantity, name: string): number {
  if (sample.sizeOf) return sample.sizeOf(name);
  const [parameter, ...fields] = name.split('.');
  const i = signature.parameters.findIndex((candidate) => candidate.name === parameter);
  if (i < 0) throw new RangeError(`${signature.name} has no parameter ${parameter} to take a scale from`);
  let [{ type }, values] = [signature.parameters[i], sample.inputs[i]];
  for (const field of fields) {
    const span = spansOf(type).find((candidate) => candidate.name === field);
    if (!span) throw new RangeError(`${signature.name} has no field ${name} to take a scale from`);
    [type, values] = [span.type, values.slice(span.start, span.end)];
  }
  return Math.max(0, ...values.map(Math.abs).filter((size) => size < F32_MAX));
}

function uniform(name: string, size: (quantity: Quantity) => number): Scale {
  return { name, of: (quantity) => Array<number>(quantity.values.length).fill(size(quantity)) };
}

/** 1: for angles, unit vectors and rotations. */
export const unit: Scale = uniform('1', () => 1);

/** Each value's own size: for results in which nothing cancels. */
export const result: Scale = { name: 'the result', of: ({ values }) => values.map(Math.abs) };

/**
 * Each value's size, plus how far it moves when each input in turn changes by its own size. For a sum
 * of products that is the sum of their sizes; for an inverse, it holds the condition number. It calls the reference
 * again for each input.
 *
 * In a kernel's tolerance it is an estimate from 24 more calls of the reference, each of which moves all the inputs at
 * once. That underestimates a sum of many terms, so a long sum needs a larger `k`.
 */
export const terms: Scale = {
  name: 'the terms',
  of: (quantity) => quantity.sensitivity().map((sum, i) => sum + Math.abs(quantity.values[i])),
};

function checkScales(label: string, scales: readonly Scale[]): void {
  for (let i = 0; i < Math.max(1, scales.length); i++)
    if (typeof scales[i]?.of !== 'function')
      throw new TypeError(mustBe(`scales.${label}: argument ${i + 1}`, scales[i], 'one of `scales`'));
}

/** The largest `scale` in each vector or matrix column: for steps that mix the components. */
export function perVector(scale: Scale): Scale {
  checkScales('perVector', [scale]);
  return {
    name: `${scale.name}, per vector`,
    of(quantity) {
      const sizes = [...scale.of(quantity)];
      let at = 0;
      for (const run of runsOf(quantity.type))
        sizes.fill(Math.max(...sizes.slice(at, at + run)), at, (at += run));
      return sizes;
    },
  };
}

/**
 * The largest component of the named parameters: for sums and rigid motions. A name may pick a field, as in
 * `ray.origin`. Integers count too, so name the floats of a struct that also holds an id or a seed.
 *
 * In a kernel's tolerance it names bindings, as in `particles.position`, and takes the largest over all their elements.
 */
export function inputs(...names: string[]): Scale {
  if (names.length === 0 || names.some((name) => typeof name !== 'string'))
    throw new TypeError('scales.inputs must be given the names of one or more parameters');
  return uniform(`the size of ${names.join(', ')}`, (quantity) =>
    Math.max(...names.map((name) => sizeOfArgument(quantity, name))),
  );
}

function combine(name: string, scales: readonly Scale[], join: (a: number, b: number) => number): Scale {
  return {
    name,
    of: (quantity) =>
      scales.map((scale) => scale.of(quantity)).reduce((a, b) => a.map((size, i) => join(size, b[i]))),
  };
}

/** The product of several scales: for a result that multiplies its inputs. */
export function product(...scales: Scale[]): Scale {
  checkScales('product', scales);
  return combine(scales.map(({ name }) => name).join(' × '), scales, (a, b) => a * b);
}

/** The largest of several scales, value by value. */
export function larger(...scales: Scale[]): Scale {
  checkScales('larger', scales);
  return combine(`the larger of ${scales.map(({ name }) => name).join(' and ')}`, scales, Math.max);
}
