// Cases as the sides get them: a row of words for each, in which every float is already an f32.

import type { BufferView } from '../../src/entries/compute.ts';
import { packingOf } from '../../src/arrays/packing.ts';
import { flattenValue } from '../../src/arrays/values.ts';
import type { Field, Schema } from '../../src/layout/types.ts';
import { F32_MAX } from '../../src/math/index.ts';
import type { WideSignature } from '../sides/f16.ts';
import { F16 } from '../sides/worst-case/formats.ts';

/** Where each argument starts in a row, and the row's length. Both are whole vec4s, which compile faster. */
export function rowLayoutOf(parameters: readonly Field[]): { starts: number[]; rowWidth: number } {
  let end = 0;
  const starts = parameters.map(({ type }) => {
    const start = end;
    end += 4 * Math.ceil(packingOf(type).width / 4);
    return start;
  });
  return { starts, rowWidth: Math.max(end, 4) };
}

/** Copies `width` words of each of `count` elements, as bits. */
export function copyStrided(
  from: Uint32Array,
  fromStride: number,
  to: Uint32Array,
  toStride: number,
  width: number,
  count: number,
): void {
  for (let i = 0; i < count; i++)
    for (let k = 0; k < width; k++) to[i * toStride + k] = from[i * fromStride + k];
}

/** Reads raw words as the scalars of a type. */
export class WordReader {
  readonly words: Uint32Array;
  private readonly floats: Float32Array;

  constructor(words: Uint32Array) {
    this.words = words;
    this.floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  }

  read(type: Schema, start: number): number[] {
    const { scalars, width } = packingOf(type);
    // Starting with a double keeps V8 from changing the kind of the array later.
    const flat = [-0];
    for (let k = 0; k < width; k++) {
      const word = this.words[start + k];
      flat[k] = scalars[k] === 'f32' ? this.floats[start + k] : scalars[k] === 'i32' ? word | 0 : word;
    }
    return flat;
  }
}

export class Batch {
  readonly count: number;
  readonly rows: Uint32Array;
  readonly rowWidth: number;
  readonly starts: readonly number[];
  private readonly signature: WideSignature;
  private readonly paths: readonly string[];
  private readonly floats: Float32Array;
  private readonly reader: WordReader;

  constructor(signature: WideSignature, count: number) {
    ({ starts: this.starts, rowWidth: this.rowWidth } = rowLayoutOf(signature.parameters));
    this.signature = signature;
    this.paths = signature.parameters.map(({ name }) => `${signature.name}: ${name}`);
    this.count = count;
    this.rows = new Uint32Array(count * this.rowWidth);
    this.floats = new Float32Array(this.rows.buffer);
    this.reader = new WordReader(this.rows);
  }

  /** Stores one case's arguments, rounded to f32 or f16, with infinity as the largest value of that type. */
  set(index: number, args: readonly unknown[]): void {
    const { name, parameters, declared = this.signature } = this.signature;
    if (!Array.isArray(args) || args.length !== parameters.length) {
      const names = parameters.map((parameter) => parameter.name).join(', ');
      throw new TypeError(`A case of ${name} must be a list of its arguments: [${names}]`);
    }
    for (let i = 0; i < parameters.length; i++) {
      const { scalars } = packingOf(declared.parameters[i].type);
      const flat = flattenValue(parameters[i].type, args[i], this.paths[i]);
      const start = index * this.rowWidth + this.starts[i];
      for (let k = 0; k < flat.length; k++) {
        if (scalars[k] === 'f32') this.floats[start + k] = Math.min(Math.max(flat[k], -F32_MAX), F32_MAX);
        else if (scalars[k] === 'f16')
          this.floats[start + k] = F16.nearest(Math.min(Math.max(flat[k], -F16.max), F16.max));
        else this.rows[start + k] = flat[k];
      }
    }
  }

  /** Each argument's place in a buffer that holds the rows. */
  viewsOf(buffer: GPUBuffer): BufferView[] {
    return this.starts.map((start) => ({ buffer, offset: 4 * start, stride: 4 * this.rowWidth }));
  }

  /** The scalars of each of one case's arguments. */
  inputsAt(index: number): number[][] {
    return this.signature.parameters.map(({ type }, i) =>
      this.reader.read(type, index * this.rowWidth + this.starts[i]),
    );
  }
}
