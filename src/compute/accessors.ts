// WGSL that moves values between buffers of raw words and their own types.

import { packingOf } from '../arrays/packing.ts';
import { fieldsOf, primitiveOf, type Schema, typeName } from '../layout/types.ts';

/** Words in a shader: in which variable, what that is an array of, and an expression for the first word's index. */
export interface Place {
  readonly variable: string;
  readonly element: 'u32' | 'vec4u' | 'atomic<u32>';
  readonly at: string;
  readonly width: number;
}

/** WGSL may not see an infinity, so a float is read as ±F32_MAX instead, which means unbounded. */
export const READ_FLOAT = `fn _readFloat(bits: u32) -> f32 {
  return bitcast<f32>(bits - u32((bits << 1u) == 0xff000000u));
}`;

const FROM_WORD: Record<string, (word: string) => string> = {
  f32: (word) => `_readFloat(${word})`,
  u32: (word) => word,
  i32: (word) => `bitcast<i32>(${word})`,
  bool: (word) => `(${word} != 0u)`,
};

/** An expression that builds a value from the next words. */
function construct(type: Schema, nextWord: () => string): string {
  const { scalars } = packingOf(type);
  const of = (parts: readonly string[]): string => `${typeName(type)}(${parts.join(', ')})`;
  switch (type.kind) {
    case 'scalar':
      return FROM_WORD[scalars[0]](nextWord());
    case 'vector':
      return of(scalars.map((scalar) => FROM_WORD[scalar](nextWord())));
    case 'matrix':
      // No entry of a matrix can be unbounded, and testing them all would cost more than a product of matrices.
      return of(scalars.map(() => `bitcast<f32>(${nextWord()})`));
    case 'array':
      return of(Array.from({ length: type.count }, () => construct(type.element, nextWord)));
    case 'struct':
      return of(fieldsOf(type).map((field) => construct(field.type, nextWord)));
  }
}

/** An expression for each scalar of the value at `path`, in order. */
function scalarsAt(type: Schema, path: string): string[] {
  const indexed = (count: number): string[] => Array.from({ length: count }, (_, i) => `${path}[${i}]`);
  switch (type.kind) {
    case 'scalar':
      return [path];
    case 'vector':
      return indexed(type.rows);
    case 'matrix':
      return indexed(type.columns).flatMap((column) => scalarsAt(primitiveOf('f32', type.rows), column));
    case 'array':
      return indexed(type.count).flatMap((item) => scalarsAt(type.element, item));
    case 'struct':
      return fieldsOf(type).flatMap((field) => scalarsAt(field.type, `${path}.${field.name}`));
  }
}

/** An expression for each word of the value at `path`, in order. */
export function wordsOf(type: Schema, path: string): string[] {
  const { scalars } = packingOf(type);
  return scalarsAt(type, path).map((scalar, k) =>
    scalars[k] === 'bool' ? `u32(${scalar})` : `bitcast<u32>(${scalar})`,
  );
}

/**
 * `_load_<name>(index)`, for an element whose words are those of the places, in order. Without a type it is
 * `_bits_<name>(index)`, which gives the words themselves: once one is an f32, WGSL may assume that it is no NaN.
 */
export function loader(name: string, type: Schema | undefined, places: readonly Place[]): string {
  let lines = '';
  const words = places.flatMap(({ variable, element, at, width }, p) => {
    lines += `  let _at${p} = ${at};\n`;
    return Array.from({ length: width }, (_, k) => {
      if (element === 'u32') return `${variable}[_at${p} + ${k}u]`;
      if (element !== 'vec4u') return `atomicLoad(&${variable}[_at${p} + ${k}u])`;
      if (k % 4 === 0) lines += `  let _v${p}_${k >> 2} = ${variable}[(_at${p} >> 2u) + ${k >> 2}u];\n`;
      return `_v${p}_${k >> 2}[${k & 3}]`;
    });
  });
  if (!type)
    return `fn _bits_${name}(_index: u32) -> array<u32, ${words.length}> {\n${lines}  return array(${words.join(', ')});\n}`;
  const value = construct(type, () => words.shift()!);
  return `fn _load_${name}(_index: u32) -> ${typeName(type)} {\n${lines}  return ${value};\n}`;
}

/** `_store_<name>(index, value)`, the reverse of {@link loader}. With no place, it does nothing. */
export function storer(name: string, type: Schema, place?: Place): string {
  const words = place ? wordsOf(type, '_value') : [];
  const lines = words.map((word, k) => {
    const { variable, element } = place!;
    if (element === 'u32') return `  ${variable}[_at + ${k}u] = ${word};\n`;
    if (element !== 'vec4u') return `  atomicStore(&${variable}[_at + ${k}u], ${word});\n`;
    return k % 4
      ? ''
      : `  ${variable}[(_at >> 2u) + ${k >> 2}u] = vec4u(${words.slice(k, k + 4).join(', ')});\n`;
  });
  return `fn _store_${name}(_index: u32, _value: ${typeName(type)}) {\n  let _at = ${place?.at ?? '0u'};\n${lines.join('')}}`;
}

/** `_atomicAdd_<name>(index, value)` and its kin, for a stream of u32. Each gives the value from before. */
export function atomics(name: string, { variable, at }: Place): string[] {
  return ['Add', 'Min', 'Max', 'And', 'Or'].map(
    (operation) =>
      `fn _atomic${operation}_${name}(_index: u32, _value: u32) -> u32 { return atomic${operation}(&${variable}[${at}], _value); }`,
  );
}
