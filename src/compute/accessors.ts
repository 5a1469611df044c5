// WGSL that moves values between buffers of raw words and their own types.

import { packingOf } from '../arrays/packing.ts';
import { fieldsOf, primitiveOf, type Schema, typeName } from '../layout/types.ts';

/** Where a stream is: in which variable, and whether that is an array of vec4u or of u32. */
export interface Place {
  readonly variable: string;
  readonly wide: boolean;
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
function construct(type: Schema, nextScalar: () => string): string {
  if (type.kind === 'scalar') return nextScalar();
  const parts =
    type.kind === 'struct'
      ? fieldsOf(type).map((field) => construct(field.type, nextScalar))
      : type.kind === 'array'
        ? Array.from({ length: type.count }, () => construct(type.element, nextScalar))
        : packingOf(type).scalars.map(nextScalar);
  return `${typeName(type)}(${parts.join(', ')})`;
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

/** `_load_<name>(index)`, for a stream whose element starts at word `at`. */
export function loader(name: string, type: Schema, { variable, wide }: Place, at: string): string {
  const { scalars, width } = packingOf(type);
  const vectors = Array.from(
    { length: wide ? Math.ceil(width / 4) : 0 },
    (_, k) => `  let _v${k} = ${variable}[(_at >> 2u) + ${k}u];\n`,
  );
  let k = -1;
  const value = construct(type, () =>
    FROM_WORD[scalars[++k]](wide ? `_v${k >> 2}[${k & 3}]` : `${variable}[_at + ${k}u]`),
  );
  return `fn _load_${name}(_index: u32) -> ${typeName(type)} {\n  let _at = ${at};\n${vectors.join('')}  return ${value};\n}`;
}

/** `_store_<name>(index, value)`, the reverse of {@link loader}. */
export function storer(name: string, type: Schema, { variable, wide }: Place, at: string): string {
  const { width } = packingOf(type);
  const words = wordsOf(type, '_value');
  const lines = wide
    ? Array.from(
        { length: width / 4 },
        (_, k) =>
          `  ${variable}[(_at >> 2u) + ${k}u] = vec4u(${words.slice(4 * k, 4 * k + 4).join(', ')});\n`,
      )
    : words.map((word, k) => `  ${variable}[_at + ${k}u] = ${word};\n`);
  return `fn _store_${name}(_index: u32, _value: ${typeName(type)}) {\n  let _at = ${at};\n${lines.join('')}}`;
}
