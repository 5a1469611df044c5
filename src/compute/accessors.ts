// WGSL that moves values between buffers of raw words and their own types.

import { packingOf, type ScalarName, type Shape, wgslTypeOf } from '../arrays/packing.ts';

/** Where a stream is: in which variable, and whether that is an array of vec4u or of u32. */
export interface Place {
  readonly variable: string;
  readonly wide: boolean;
}

/** WGSL may not see an infinity, so a float is read as ±F32_MAX instead, which means unbounded. */
export const READ_FLOAT = `fn _readFloat(bits: u32) -> f32 {
  return bitcast<f32>(bits - u32((bits << 1u) == 0xff000000u));
}`;

const FROM_WORD: Record<ScalarName, (word: string) => string> = {
  f32: (word) => `_readFloat(${word})`,
  u32: (word) => word,
  i32: (word) => `bitcast<i32>(${word})`,
  bool: (word) => `(${word} != 0u)`,
};

/** An expression that builds a value from the next words. */
function construct(shape: Shape, nextScalar: () => string): string {
  if (shape.kind === 'scalar') return nextScalar();
  const parts =
    shape.kind === 'struct'
      ? shape.fields.map((field) => construct(field.shape, nextScalar))
      : shape.kind === 'array'
        ? Array.from({ length: shape.count }, () => construct(shape.element, nextScalar))
        : packingOf(shape).scalars.map(nextScalar);
  return `${wgslTypeOf(shape)}(${parts.join(', ')})`;
}

/** An expression for each scalar of the value at `path`, in order. */
function scalarsAt(shape: Shape, path: string): string[] {
  const indexed = (count: number): string[] => Array.from({ length: count }, (_, i) => `${path}[${i}]`);
  switch (shape.kind) {
    case 'scalar':
      return [path];
    case 'vector':
      return indexed(shape.size);
    case 'matrix':
      return indexed(shape.columns).flatMap((column) =>
        scalarsAt({ kind: 'vector', scalar: 'f32', size: shape.rows }, column),
      );
    case 'array':
      return indexed(shape.count).flatMap((item) => scalarsAt(shape.element, item));
    case 'struct':
      return shape.fields.flatMap((field) => scalarsAt(field.shape, `${path}.${field.name}`));
  }
}

/** An expression for each word of the value at `path`, in order. */
export function wordsOf(shape: Shape, path: string): string[] {
  const { scalars } = packingOf(shape);
  return scalarsAt(shape, path).map((scalar, k) =>
    scalars[k] === 'bool' ? `u32(${scalar})` : `bitcast<u32>(${scalar})`,
  );
}

/** `_load_<name>(index)`, for a stream whose element starts at word `at`. */
export function loader(name: string, shape: Shape, { variable, wide }: Place, at: string): string {
  const { scalars, width } = packingOf(shape);
  const vectors = Array.from(
    { length: wide ? Math.ceil(width / 4) : 0 },
    (_, k) => `  let _v${k} = ${variable}[(_at >> 2u) + ${k}u];\n`,
  );
  let k = -1;
  const value = construct(shape, () =>
    FROM_WORD[scalars[++k]](wide ? `_v${k >> 2}[${k & 3}]` : `${variable}[_at + ${k}u]`),
  );
  return `fn _load_${name}(_index: u32) -> ${wgslTypeOf(shape)} {\n  let _at = ${at};\n${vectors.join('')}  return ${value};\n}`;
}

/** `_store_<name>(index, value)`, the reverse of {@link loader}. */
export function storer(name: string, shape: Shape, { variable, wide }: Place, at: string): string {
  const { width } = packingOf(shape);
  const words = wordsOf(shape, '_value');
  const lines = wide
    ? Array.from(
        { length: width / 4 },
        (_, k) =>
          `  ${variable}[(_at >> 2u) + ${k}u] = vec4u(${words.slice(4 * k, 4 * k + 4).join(', ')});\n`,
      )
    : words.map((word, k) => `  ${variable}[_at + ${k}u] = ${word};\n`);
  return `fn _store_${name}(_index: u32, _value: ${wgslTypeOf(shape)}) {\n  let _at = ${at};\n${lines.join('')}}`;
}
