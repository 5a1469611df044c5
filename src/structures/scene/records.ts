// A scene's instances, kept on the CPU in the very bytes that the GPU reads.

import { f32, u32, vec3f, vec3i, vec4f } from '../../layout/primitives.ts';
import { struct } from '../../layout/schema.ts';
import { type Quat, quatNormalize, SPLIT_CELL_SIZE, type Vec3, vec3Join } from '../../math/index.ts';
import type { Mesh } from './meshes.ts';
import { CELL, DATA, MESH, OFFSET, RADIUS, ROTATION, SCALE, STRIDE } from './offsets.ts';

/** An instance as shaders see it. `cell` and `offset` are its position, split as by `vec3Split`. */
export const INSTANCE = /* @__PURE__ */ struct('SceneInstance', {
  cell: vec3i,
  mesh: u32,
  offset: vec3f,
  radius: f32,
  rotation: vec4f,
  scale: vec3f,
  data: u32,
});

/** An instance's mesh and placement, as `scene.get` gives them. */
export interface Instance {
  /** The index of its mesh. */
  mesh: number;
  /** In world space. */
  position: Vec3;
  /** A unit quaternion. */
  rotation: Quat;
  /** Along each of the mesh's own axes. */
  scale: Vec3;
  /** The u32 that you gave it, or 0. */
  data: number;
}

/** Evenly spaced elements, as in an `ArrayStream`. Their numbers have been checked. */
export interface Column {
  readonly data: ArrayLike<number>;
  readonly offset: number;
  readonly stride: number;
}

export type Columns = Readonly<
  Record<'mesh' | 'positions' | 'rotations' | 'scales' | 'data', Column | undefined>
>;

const BLOCK = 256;

function vectorAt(words: Float32Array | Int32Array, at: number): Vec3 {
  return [words[at], words[at + 1], words[at + 2]];
}

/**
 * Each setter writes one part of each of `ids`, from element `first` of a column on. V8 reads an exported
 * constant anew at each use, so the loops work from local copies.
 */
export class Records {
  readonly floats: Float32Array<ArrayBuffer>;
  readonly integers: Int32Array<ArrayBuffer>;

  constructor(floats: Float32Array<ArrayBuffer>) {
    this.floats = floats;
    this.integers = new Int32Array(floats.buffer, floats.byteOffset, floats.length);
  }

  /** Writes the parts that are given, in blocks that stay in the cache from one part to the next. */
  write(
    ids: Uint32Array,
    { mesh, positions, rotations, scales, data }: Columns,
    meshes: readonly Mesh[],
  ): void {
    for (let first = 0; first < ids.length; first += BLOCK) {
      const block = ids.length > BLOCK ? ids.subarray(first, first + BLOCK) : ids;
      if (mesh) this.setWords(block, mesh, first, MESH);
      if (positions) this.setPositions(block, positions, first);
      if (rotations) this.setRotations(block, rotations, first);
      if (scales) this.setScales(block, scales, first, meshes);
      if (data) this.setWords(block, data, first, DATA);
    }
  }

  private setPositions(ids: Uint32Array, { data, offset, stride }: Column, first: number): void {
    const { floats, integers } = this;
    const words = STRIDE;
    const cellAt = CELL;
    const offsetAt = OFFSET;
    const size = SPLIT_CELL_SIZE;
    const inverse = 1 / SPLIT_CELL_SIZE;
    for (let i = 0, { length } = ids, from = offset + first * stride; i < length; i++, from += stride) {
      const at = (ids[i] * words) | 0;
      const x = data[from];
      const y = data[from + 1];
      const z = data[from + 2];
      // Unlike Math.round, this has no branch that scattered positions would mispredict.
      floats[at + offsetAt] = x - size * (integers[at + cellAt] = Math.floor(x * inverse + 0.5));
      floats[at + offsetAt + 1] = y - size * (integers[at + cellAt + 1] = Math.floor(y * inverse + 0.5));
      floats[at + offsetAt + 2] = z - size * (integers[at + cellAt + 2] = Math.floor(z * inverse + 0.5));
    }
  }

  private setRotations(ids: Uint32Array, { data, offset, stride }: Column, first: number): void {
    const { floats } = this;
    const words = STRIDE;
    const rotationAt = ROTATION;
    for (let i = 0, { length } = ids, from = offset + first * stride; i < length; i++, from += stride) {
      const at = (ids[i] * words + rotationAt) | 0;
      const x = data[from];
      const y = data[from + 1];
      const z = data[from + 2];
      const w = data[from + 3];
      const inverse = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
      floats[at] = x * inverse;
      floats[at + 1] = y * inverse;
      floats[at + 2] = z * inverse;
      floats[at + 3] = w * inverse;
      // The squares of a quaternion this short have lost digits, or are all zero.
      if (inverse > 1e150) floats.set(quatNormalize([x, y, z, w]), at);
    }
  }

  /** The radii follow from those of the meshes. */
  private setScales(
    ids: Uint32Array,
    { data, offset, stride }: Column,
    first: number,
    meshes: readonly Mesh[],
  ): void {
    const { floats, integers } = this;
    const words = STRIDE;
    const meshAt = MESH;
    const scaleAt = SCALE;
    const radiusAt = RADIUS;
    let mesh = -1;
    let radius = 0;
    for (let i = 0, { length } = ids, from = offset + first * stride; i < length; i++, from += stride) {
      const at = (ids[i] * words) | 0;
      const x = (floats[at + scaleAt] = data[from]);
      const y = (floats[at + scaleAt + 1] = data[from + 1]);
      const z = (floats[at + scaleAt + 2] = data[from + 2]);
      if (mesh !== integers[at + meshAt]) radius = meshes[(mesh = integers[at + meshAt])].bounds[3];
      floats[at + radiusAt] = Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) * radius;
    }
  }

  /** Sets `MESH` or `DATA`. */
  private setWords(ids: Uint32Array, { data, offset, stride }: Column, first: number, field: number): void {
    const { integers } = this;
    const words = STRIDE;
    for (let i = 0, { length } = ids, from = offset + first * stride; i < length; i++, from += stride)
      integers[(ids[i] * words + field) | 0] = data[from];
  }

  get(id: number): Instance {
    const { floats, integers } = this;
    const at = id * STRIDE;
    return {
      mesh: integers[at + MESH],
      position: vec3Join(vectorAt(integers, at + CELL), vectorAt(floats, at + OFFSET)),
      rotation: [...vectorAt(floats, at + ROTATION), floats[at + ROTATION + 3]],
      scale: vectorAt(floats, at + SCALE),
      data: integers[at + DATA] >>> 0,
    };
  }
}
