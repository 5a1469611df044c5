// Reads and checks many placements, before anything is written.

import { ArrayCall } from '../../arrays/call.ts';
import { commonCount, inputOf } from '../../arrays/forms.ts';
import type { Operation } from '../../arrays/operation.ts';
import type { FloatArray } from '../../arrays/packing.ts';
import { type ArrayArgument, copyOf, pieceOf } from '../../arrays/pieces.ts';
import { type ArrayStream, ownStream } from '../../arrays/streams.ts';
import type { ArrayInput } from '../../arrays/types.ts';
import { mustBe } from '../../core/describe.ts';
import { checkKeys } from '../../core/options.ts';
import { mat4x4f, u32, vec3f, vec4f } from '../../layout/primitives.ts';
import { F32_MAX, mat4Decompose, mat4TryDecompose, SPLIT_MAX } from '../../math/index.ts';
import { perAxis } from './placement.ts';
import type { Column, Columns } from './records.ts';

/** Many placements. Each part takes any form of a `bulk` argument, so one value serves for all. */
export interface Placements {
  /** 3 floats each, in world space. A Float64Array or plain numbers are read as f64. */
  readonly positions?: ArrayInput<FloatArray>;
  /** 4 floats each. They are normalised for you. */
  readonly rotations?: ArrayInput<FloatArray>;
  /** 3 floats each, or one number for every axis of all. */
  readonly scales?: ArrayInput<FloatArray, number>;
  /** A u32 each, for your shaders to read. */
  readonly data?: ArrayInput<Uint32Array, number>;
  /** 16 floats each, in place of positions, rotations and scales. One that shears or projects is refused. */
  readonly matrices?: ArrayInput<FloatArray>;
}

/** Instance ids, in any form of a `bulk` argument. */
export type InstanceIds = ArrayInput<Uint32Array>;

type PlacementStreams = Readonly<Partial<Record<Exclude<keyof Placements, 'matrices'>, ArrayStream>>>;

const TYPES = { positions: vec3f, rotations: vec4f, scales: vec3f, data: u32, matrices: mat4x4f, ids: u32 };
const PLACEMENTS_KEYS = ['positions', 'rotations', 'scales', 'data', 'matrices'] as const;

/** Each argument is a call of its own, so that plain positions stay in f64 beside rotations in f32. */
function readArgument(operation: string, name: keyof typeof TYPES, value: unknown): ArrayArgument {
  const described: Operation = { name: operation, parameters: [{ name, type: TYPES[name] }], result: u32 };
  return new ArrayCall('cpu', described, [value], undefined).input(0);
}

export function readIds(operation: string, ids: InstanceIds): Uint32Array {
  const input = readArgument(operation, 'ids', ids);
  const piece = pieceOf(input, 0, input.count);
  const { data, offset } = piece.stride > 1 ? copyOf(input, 0, input.count) : piece;
  return data.subarray(offset, offset + input.count) as Uint32Array;
}

/** The index of the first number that is not within ±`limit`, or else `end`. */
function firstOutside(data: ArrayLike<number>, at: number, end: number, limit: number): number {
  // Four at a time, with one branch for them all.
  while (
    at + 4 <= end &&
    Math.abs(data[at]) + Math.abs(data[at + 1]) + (Math.abs(data[at + 2]) + Math.abs(data[at + 3])) <= limit
  )
    at += 4;
  while (at < end && Math.abs(data[at]) <= limit) at++;
  return at;
}

function checkRange({ data, offset, stride, width, count, label }: ArrayStream, limit: number): void {
  // Elements with no gaps between them are one long row, and a broadcast one is checked once.
  const [rows, length] = stride === width ? [1, count * width] : [stride === 0 ? 1 : count, width];
  for (let row = 0, start = offset; row < rows; row++, start += stride) {
    const k = firstOutside(data, start, start + length, limit) - start;
    if (k === length) continue;
    const path = `${label}[${row + Math.floor(k / width)}][${k % width}]`;
    throw new RangeError(mustBe(path, data[start + k], `a number within ±${limit}`));
  }
}

/** Engines hide an instance with a scale of zero, which is the one collapsed matrix whose rotation does not matter. */
function isPoint(m: Float64Array): boolean {
  return m.every((x, i) => (i < 12 ? x === 0 : i < 15 || x === 1));
}

function decompose({ data, offset, stride, count, label }: ArrayStream): PlacementStreams {
  const [positions, rotations, scales] = [3, 4, 3].map((width) => new Float64Array(width * count));
  const matrix = new Float64Array(16);
  const parts = mat4Decompose(matrix);
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < 16; k++) matrix[k] = data[offset + i * stride + k];
    if (!mat4TryDecompose(matrix, parts)) {
      if (!isPoint(matrix)) {
        throw new RangeError(
          `${label}[${i}] shears, projects, flattens or is not finite; it must be a translation times a rotation times a scale`,
        );
      }
      mat4Decompose(matrix, parts);
    }
    for (let k = 0; k < 3; k++) {
      positions[3 * i + k] = parts.translation[k];
      scales[3 * i + k] = parts.scale[k];
    }
    for (let k = 0; k < 4; k++) rotations[4 * i + k] = parts.rotation[k];
  }
  return {
    positions: ownStream(vec3f, positions, `${label}' positions`),
    rotations: ownStream(vec4f, rotations, `${label}' rotations`),
    scales: ownStream(vec3f, scales, `${label}' scales`),
  };
}

/** A column for each part that is given, and their count. If there are `ids`, that is theirs. */
export function readPlacements(
  operation: string,
  placements: Placements,
  ids?: Uint32Array,
): [Columns, count: number] {
  checkKeys(`${operation}: placements`, placements ?? null, PLACEMENTS_KEYS);
  const names = PLACEMENTS_KEYS.filter((name) => placements[name] !== undefined);
  if (names.length === 0 && !ids)
    throw new TypeError(
      `${operation}: placements is empty; it must have an array, whose length gives the count`,
    );
  const inputs = names.map((name) =>
    readArgument(operation, name, name === 'scales' ? perAxis(placements.scales) : placements[name]),
  );
  if (names.includes('matrices') && names[0] !== 'matrices' && names[0] !== 'data')
    throw new TypeError(`${operation}: placements has both matrices and ${names[0]}; it must have one`);
  const count = commonCount(
    ids ? [{ ...inputOf(ownStream(u32, ids, `${operation}: ids`)), repeats: false }, ...inputs] : inputs,
  );
  const { matrices, ...given } = Object.fromEntries(
    inputs.map((input, i) => [names[i], { ...pieceOf(input, 0, count), count }]),
  );
  const { positions, rotations, scales, data }: PlacementStreams = {
    ...given,
    ...(matrices && decompose(matrices)),
  };
  if (positions) checkRange(positions, SPLIT_MAX);
  if (rotations) checkRange(rotations, F32_MAX);
  if (scales) checkRange(scales, SPLIT_MAX);
  // Rebuilt, so that every column has one shape.
  const column = (stream?: Column): Column | undefined =>
    stream && { data: stream.data, offset: stream.offset, stride: stream.stride };
  return [
    {
      mesh: undefined,
      positions: column(positions),
      rotations: column(rotations),
      scales: column(scales),
      data: column(data),
    },
    count,
  ];
}
