// A call on single values: it checks the arguments and `out`, runs the generated code, and hands over the result.

import type { ArrayForms, CompiledFunction } from '../../arrays/compiled.ts';
import type { Batch } from '../../arrays/streams.ts';
import { flattenValue } from '../../arrays/values.ts';
import { mustBe } from '../../core/describe.ts';
import { fieldsOf, type Schema, type Signature } from '../../layout/types.ts';

/** What the generated code gives when it is run. */
export interface Program {
  /** Takes the scalars of all the arguments in order. The result may share its parts with later results. */
  readonly single: (scalars: readonly number[]) => unknown;
  readonly loop: (batch: Batch) => void;
}

type Parts = Record<string | number, unknown>;

function lengthOf(type: Exclude<Schema, { kind: 'struct' }>): number {
  return type.kind === 'array' ? type.count : type.columns * type.rows;
}

function checkOut(type: Schema, out: unknown, path: string): void {
  if (type.kind === 'scalar') return;
  const parts = out as Parts | null | undefined;
  if (type.kind === 'struct') {
    if (typeof parts !== 'object' || !parts) throw new TypeError(mustBe(path, out, `a ${type.name}`));
    for (const field of fieldsOf(type)) checkOut(field.type, parts[field.name], `${path}.${field.name}`);
    return;
  }
  if (typeof parts !== 'object' || parts?.length !== lengthOf(type))
    throw new TypeError(mustBe(path, out, `an array of length ${lengthOf(type)}`));
  if (type.kind === 'array')
    for (let i = 0; i < type.count; i++) checkOut(type.element, parts[i], `${path}[${i}]`);
}

/** Copies a value into `out`, or into new arrays and objects. Those are in f32 for a matrix, unless `wide` is set. */
function deliver(type: Schema, value: unknown, out: unknown, wide: boolean): unknown {
  if (type.kind === 'scalar') return value;
  const from = value as Parts;
  if (type.kind === 'struct') {
    const to = (out ?? {}) as Parts;
    for (const { name, type: field } of fieldsOf(type))
      to[name] = deliver(field, from[name], out && to[name], wide);
    return to;
  }
  const length = lengthOf(type);
  const to = (out ??
    (type.kind === 'matrix' ? new (wide ? Float64Array : Float32Array)(length) : [])) as Parts;
  for (let i = 0; i < length; i++)
    to[i] = type.kind === 'array' ? deliver(type.element, from[i], out && to[i], wide) : from[i];
  return to;
}

function once<Value>(make: () => Value): () => Value {
  let made: [Value] | undefined;
  return () => (made ??= [make()])[0];
}

/**
 * Joins the forms of one function. Without `inF64` it always rounds as f32. A call over arrays of f32 does so in any
 * case, so that code which depends on that rounding means the same with Wasm and without.
 */
export function compiledFunction(
  signature: Signature,
  inF64: (() => Program) | undefined,
  inF32: () => Program,
  makeKernel: () => ReturnType<ArrayForms['kernel']>,
): CompiledFunction {
  const { name, parameters, result } = signature;
  const [rounded, kernel] = [once(inF32), once(makeKernel)];
  const { single, loop } = (inF64 ?? rounded)();
  const labels = [...parameters.map((parameter) => parameter.name), 'out'].map(
    (label) => `${name}: ${label}`,
  );
  const call = (...args: unknown[]): unknown => {
    const scalars: number[] = [];
    let wide = false;
    for (let i = 0; i < parameters.length; i++) {
      flattenValue(parameters[i].type, args[i], labels[i], scalars);
      wide ||= parameters[i].type.kind === 'matrix' && args[i] instanceof Float64Array;
    }
    const out = args[parameters.length];
    if (out !== undefined) checkOut(result, out, labels[parameters.length]);
    return deliver(result, single(scalars), out, wide);
  };
  const forms: ArrayForms = {
    signature,
    loop: (precise) => (precise ? loop : rounded().loop),
    kernel: (precise) => (precise ? undefined : kernel()),
  };
  return Object.assign(Object.defineProperty(call, 'name', { value: name }), { forms });
}

/** Stands for a function that could not be compiled, and says why at any use. */
export function refusedFunction(message: string): CompiledFunction {
  const refuse = (): never => {
    throw new Error(message);
  };
  return Object.defineProperty(refuse, 'forms', { get: refuse }) as unknown as CompiledFunction;
}
