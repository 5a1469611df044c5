// A scene's instances, kept on the CPU in the very bytes that the GPU reads.

import { f32, u32, vec3f, vec3i, vec4f } from '../../layout/primitives.ts';
import { struct } from '../../layout/schema.ts';
import { type Quat, quatNormalize, SPLIT_CELL_SIZE, type Vec3, vec3Join } from '../../math/index.ts';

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

// The word at which each field starts, and the words in a record. The kernels rely on them too.
export const CELL = 0;
export const MESH = 3;
export const OFFSET = 4;
export const RADIUS = 7;
export const ROTATION = 8;
export const SCALE = 12;
export const DATA = 15;
export const STRIDE = 16;

export interface Instance {
  mesh: number;
  position: Vec3;
  rotation: Quat;
  scale: Vec3;
  data: number;
}

const unit: Quat = [-0, -0, -0, -0];

/** Each setter takes its numbers from `source`, starting at `from`. They have been checked. */
export class Records {
  readonly floats: Float32Array<ArrayBuffer>;
  readonly integers: Int32Array<ArrayBuffer>;

  constructor(floats: Float32Array<ArrayBuffer>) {
    this.floats = floats;
    this.integers = new Int32Array(floats.buffer, floats.byteOffset, floats.length);
  }

  /** Makes it an instance of that mesh, at the origin, neither turned nor scaled. */
  reset(id: number, mesh: number, radius: number): void {
    const { floats, integers } = this;
    const at = id * STRIDE;
    for (let i = 0; i < 3; i++) {
      integers[at + CELL + i] = integers[at + OFFSET + i] = integers[at + ROTATION + i] = 0;
      floats[at + SCALE + i] = 1;
    }
    integers[at + MESH] = mesh;
    floats[at + RADIUS] = radius;
    floats[at + ROTATION + 3] = 1;
    integers[at + DATA] = 0;
  }

  setPosition(id: number, source: ArrayLike<number>, from: number): void {
    const { floats, integers } = this;
    for (let i = 0, at = id * STRIDE; i < 3; i++, at++) {
      // Unlike Math.round, this has no branch that scattered positions would mispredict.
      const cell = Math.floor(source[from + i] / SPLIT_CELL_SIZE + 0.5);
      integers[at + CELL] = cell;
      floats[at + OFFSET] = source[from + i] - cell * SPLIT_CELL_SIZE;
    }
  }

  setRotation(id: number, source: ArrayLike<number>, from: number): void {
    for (let i = 0; i < 4; i++) unit[i] = source[from + i];
    quatNormalize(unit, unit);
    for (let i = 0; i < 4; i++) this.floats[id * STRIDE + ROTATION + i] = unit[i];
  }

  /** `bounds` is the mesh's sphere. */
  setScale(id: number, source: ArrayLike<number>, from: number, bounds: ArrayLike<number>): void {
    const { floats } = this;
    const at = id * STRIDE;
    const x = (floats[at + SCALE] = source[from]);
    const y = (floats[at + SCALE + 1] = source[from + 1]);
    const z = (floats[at + SCALE + 2] = source[from + 2]);
    floats[at + RADIUS] = Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) * bounds[3];
  }

  setData(id: number, data: number): void {
    this.integers[id * STRIDE + DATA] = data;
  }

  get(id: number): Instance {
    const { floats, integers } = this;
    const at = id * STRIDE;
    const vector = (words: Float32Array | Int32Array, field: number): Vec3 => [
      words[at + field],
      words[at + field + 1],
      words[at + field + 2],
    ];
    return {
      mesh: integers[at + MESH],
      position: vec3Join(vector(integers, CELL), vector(floats, OFFSET)),
      rotation: [...vector(floats, ROTATION), floats[at + ROTATION + 3]],
      scale: vector(floats, SCALE),
      data: integers[at + DATA] >>> 0,
    };
  }
}
