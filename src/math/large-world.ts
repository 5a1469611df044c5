import { checkOffset, checkLength, checkType } from './internal/check.ts';
import { newVec3 } from './internal/create.ts';
import type { Filled, ReadonlyVec3, Vec3, WritableVec3 } from './types.ts';

/** The edge of the cells that {@link vec3Split} divides space into. */
export const SPLIT_CELL_SIZE = 256;

/**
 * The largest coordinate that {@link vec3Split} takes: 2^31 − 1 cells, about 5.5e11. In metres, that is
 * 3.7 times the distance to the Sun.
 *
 * @cpuOnly It limits f64 input.
 */
export const SPLIT_MAX = 549_755_813_632;

/** Three whole numbers that each fit an i32: a `vec3i` in WGSL. */
export type ReadonlyCell = ReadonlyVec3 | Readonly<Int32Array>;

/** The position `cell × SPLIT_CELL_SIZE + offset`: a `vec3i` and a `vec3f` in WGSL. */
export interface SplitPosition {
  cell: Vec3;
  offset: Vec3;
}
export interface WritableSplitPosition {
  cell: WritableVec3 | Int32Array;
  offset: WritableVec3;
}

/** Split positions, with three numbers for each in both arrays. */
export interface SplitPositions {
  cells: Int32Array<ArrayBuffer>;
  offsets: Float32Array<ArrayBuffer>;
}

/** Coordinates in f64, three for each position. */
type Coordinates = readonly number[] | Readonly<Float64Array> | Readonly<Float32Array>;

function checkSplitRange(path: string, coordinates: Coordinates): void {
  for (let i = 0; i < coordinates.length; i++) {
    if (!(Math.abs(coordinates[i]) <= SPLIT_MAX))
      throw new RangeError(`${path}[${i}] is ${coordinates[i]}; it must be within ±${SPLIT_MAX}`);
  }
}

function split(
  coordinates: Coordinates,
  length: number,
  cells: WritableVec3 | Int32Array,
  offsets: WritableVec3,
): void {
  for (let i = 0; i < length; i++) {
    const coordinate = coordinates[i];
    const cell = Math.round(coordinate / SPLIT_CELL_SIZE) | 0;
    cells[i] = cell;
    offsets[i] = Math.fround(coordinate - cell * SPLIT_CELL_SIZE);
  }
}

/**
 * For large worlds, where f32 would jitter: splits an f64 position into the nearest integer cell and an f32 offset
 * from it, which together hold it to within 4e-6. Upload both once, and take differences with
 * {@link vec3SplitSubtract}.
 *
 * Throws a RangeError for a coordinate beyond ±{@link SPLIT_MAX}, or NaN. For many positions, see
 * {@link splitPositions}.
 *
 * @cpuOnly It takes f64.
 */
export function vec3Split<Out extends WritableSplitPosition = SplitPosition>(
  position: ReadonlyVec3,
  out: Out = { cell: newVec3(), offset: newVec3() } as Out,
): Filled<Out> {
  checkSplitRange('vec3Split: position', position);
  split(position, 3, out.cell, out.offset);
  return out;
}

/**
 * {@link vec3Split} for tightly packed positions. The two arrays are the first two arguments of
 * `vec3SplitSubtract` in `twinmath/bulk` and `twinmath/compute`, or vertex buffers of the formats
 * `sint32x3` and `float32x3`. Nothing is written unless every coordinate is in range.
 *
 * @cpuOnly It takes f64.
 */
export function splitPositions<Out extends { cells: Int32Array; offsets: Float32Array } = SplitPositions>(
  positions: Coordinates,
  out: Out = { cells: new Int32Array(positions.length), offsets: new Float32Array(positions.length) } as Out,
): Filled<Out> {
  const { length } = positions;
  if (length % 3 !== 0)
    throw new RangeError(`splitPositions: positions has length ${length}; it must be a multiple of 3`);
  checkType('splitPositions: out.cells', out.cells, Int32Array);
  checkType('splitPositions: out.offsets', out.offsets, Float32Array);
  checkLength('splitPositions: out.cells', out.cells, 0, length);
  checkLength('splitPositions: out.offsets', out.offsets, 0, length);
  checkSplitRange('splitPositions: positions', positions);
  split(positions, length, out.cells, out.offsets);
  return out;
}

/**
 * The f64 position that a cell and an offset stand for. It undoes {@link vec3Split}.
 *
 * @cpuOnly It gives f64.
 */
export function vec3Join<Out extends WritableVec3 = Vec3>(
  cell: ReadonlyCell,
  offset: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  for (let i = 0; i < 3; i++) out[i] = cell[i] * SPLIT_CELL_SIZE + offset[i];
  return out;
}

/**
 * A split position relative to a split origin, such as the camera. See {@link vec3Split}.
 *
 * The cells are subtracted as integers, which no shader compiler can reorder, so the error does not
 * depend on where in the world the two are. In f32, each component is within 4e-5 plus 3e-7 of its own
 * size of the difference between the f64 positions.
 */
export function vec3SplitSubtract<Out extends WritableVec3 = Vec3>(
  cell: ReadonlyCell,
  offset: ReadonlyVec3,
  originCell: ReadonlyCell,
  originOffset: ReadonlyVec3,
  out: Out = newVec3(),
): Filled<Out> {
  for (let i = 0; i < 3; i++)
    out[i] = (cell[i] - originCell[i]) * SPLIT_CELL_SIZE + (offset[i] - originOffset[i]);
  return out;
}

/**
 * A position relative to a floating origin or a camera: `position − origin`, subtracted in f64. It is `null` if a
 * component is larger than `maxAbsComponent` or is NaN. Choose the limit from the precision you need: f32 keeps a
 * number to 6e-8 of its size.
 *
 * @cpuOnly It takes f64, and may return null.
 */
export function vec3TryMakeRelative<Out extends WritableVec3 = Vec3>(
  position: ReadonlyVec3,
  origin: ReadonlyVec3,
  maxAbsComponent: number,
  out: Out = newVec3(),
): Filled<Out> | null {
  const x = position[0] - origin[0];
  const y = position[1] - origin[1];
  const z = position[2] - origin[2];
  if (!(Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= maxAbsComponent)) return null;
  out[0] = x;
  out[1] = y;
  out[2] = z;
  return out;
}

const staged = /* @__PURE__ */ new Float64Array(16);

/**
 * Writes a matrix into an upload buffer as f32, and returns `view`. It copies the 16 numbers of `mat` from
 * `srcOffsetFloats` on to `view` at `offsetFloats`. With an `origin`, it writes `translate(−origin) × mat`,
 * computed in f64: the camera-relative model matrix that goes with {@link computeViewProjMatrix} for that origin.
 *
 * It throws, before it writes anything, unless both arrays have 16 numbers from their offsets on.
 *
 * @cpuOnly It takes f64, and writes into part of an array.
 */
export function packMat4IntoF32<View extends Float32Array>(
  view: View,
  mat: Coordinates,
  offsetFloats = 0,
  srcOffsetFloats = 0,
  origin?: ReadonlyVec3,
): View {
  checkType('packMat4IntoF32: view', view, Float32Array);
  checkOffset('packMat4IntoF32: offsetFloats', offsetFloats);
  checkOffset('packMat4IntoF32: srcOffsetFloats', srcOffsetFloats);
  checkLength('packMat4IntoF32: view', view, offsetFloats, 16);
  checkLength('packMat4IntoF32: mat', mat, srcOffsetFloats, 16);
  // The source and the destination may overlap.
  for (let i = 0; i < 16; i++) staged[i] = mat[srcOffsetFloats + i];
  if (origin) {
    checkLength('packMat4IntoF32: origin', origin, 0, 3);
    for (let i = 0; i < 16; i += 4) {
      staged[i] -= origin[0] * staged[i + 3];
      staged[i + 1] -= origin[1] * staged[i + 3];
      staged[i + 2] -= origin[2] * staged[i + 3];
    }
  }
  for (let i = 0; i < 16; i++) view[offsetFloats + i] = staged[i];
  return view;
}
