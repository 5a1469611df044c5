// A scene's instances, kept on the CPU in the very bytes that the GPU reads.

import { describe, mustBe } from '../../core/describe.ts';
import { checkKeys } from '../../core/options.ts';
import {
  type Quat,
  quatNormalize,
  type ReadonlyQuat,
  type ReadonlyVec3,
  SPLIT_MAX,
  type Vec3,
  vec3Join,
  vec3Split,
} from '../../math/index.ts';
import { layoutOf } from '../../layout/offsets.ts';
import { checkScalar } from '../../arrays/values.ts';
import { f32, u32, vec3f, vec3i, vec4f } from '../../layout/primitives.ts';
import { struct } from '../../layout/schema.ts';
import { checkFinite, checkIndex } from './check.ts';
import { type PlacedMesh, placeMeshes, RUN, type SceneDraw, type SceneMesh } from './meshes.ts';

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

/** Where an instance is. It is scaled, then rotated, then moved. */
export interface Placement {
  /** In f64, in world space. */
  readonly position?: ReadonlyVec3;
  /** Another name for `position`, so that the result of `mat4Decompose` is a placement. */
  readonly translation?: ReadonlyVec3;
  /** It is normalised for you. */
  readonly rotation?: ReadonlyQuat;
  readonly scale?: ReadonlyVec3 | number;
  /** A u32 of your own, such as a material, for your shaders to read. */
  readonly data?: number;
  /** The instance's own mesh, which cannot change. It is allowed so that the result of `get` is a placement. */
  readonly mesh?: number;
}

export interface Instance {
  mesh: number;
  position: Vec3;
  rotation: Quat;
  scale: Vec3;
  data: number;
}

/** Instances of meshes, for `createSceneCuller` and `bulk.cullScene`. */
export interface Scene {
  /** Each level of each mesh, in order. */
  readonly draws: readonly SceneDraw[];
  /** How many instances there are. */
  readonly count: number;
  /** Gives the new instance's id. A removed id is used again only when the mesh has no other, the oldest first. */
  add(mesh: number, placement?: Placement): number;
  /** Changes the parts of the placement that are given. */
  update(id: number, placement: Placement): void;
  remove(id: number): void;
  get(id: number): Instance;
}

const UNMOVED = { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: 1, data: 0 } as const;
const PLACEMENT_KEYS = ['position', 'rotation', 'scale', 'data', 'translation', 'mesh'] as const;

function checkPlacement(operation: 'add' | 'update', placement: Placement, ownMesh: number): void {
  checkKeys(operation === 'add' ? 'add: placement' : 'update: placement', placement ?? null, PLACEMENT_KEYS);
  const { translation, position = translation, rotation, scale, data, mesh = ownMesh } = placement;
  if (translation !== undefined && translation !== position)
    throw new TypeError(`${operation}: placement has both a position and a translation; it must have one`);
  if (mesh !== ownMesh)
    throw new RangeError(mustBe(`${operation}: placement.mesh`, mesh, `the instance's own, ${ownMesh}`));
  if (position !== undefined) checkFinite(position, 3, `${operation}: position`, SPLIT_MAX);
  if (rotation !== undefined) checkFinite(rotation, 4, `${operation}: rotation`);
  if (scale !== undefined)
    checkFinite(
      typeof scale === 'number' ? [scale, scale, scale] : scale,
      3,
      `${operation}: scale`,
      SPLIT_MAX,
    );
  if (data !== undefined) checkScalar('u32', data, `${operation}: data`);
}

export class SceneStore implements Scene {
  readonly meshes: readonly PlacedMesh[];
  readonly draws: readonly SceneDraw[];
  /** Words in a record, and the word at which each of its fields starts. */
  readonly stride: number;
  readonly fields: Readonly<Record<keyof typeof INSTANCE.fields, number>>;
  /** The records, as each type of word. */
  readonly floats: Float32Array<ArrayBuffer>;
  readonly integers: Int32Array<ArrayBuffer>;
  /** For each run, a bit for each id that is in use. */
  readonly live: Uint32Array<ArrayBuffer>;
  /** For each culler, the runs that have changed since it last uploaded. A culler that is dropped takes its set with it. */
  readonly watchers = new Set<WeakRef<Set<number>>>();
  count = 0;
  /** For each mesh: how many of its ids have been given out, and a queue of removed ones, as two stacks. */
  private readonly pools: readonly { used: number; removed: number[]; free: number[] }[];
  private readonly split = vec3Split([0, 0, 0]);
  private readonly unit = quatNormalize([0, 0, 0, 1]);

  constructor(given: readonly SceneMesh[]) {
    const { meshes, draws, idCount } = placeMeshes(given);
    const { size, offsets } = layoutOf(INSTANCE, 'storage');
    this.meshes = meshes;
    this.draws = draws;
    this.stride = size / 4;
    this.fields = Object.fromEntries(
      Object.entries(offsets).map(([name, bytes]) => [name, bytes / 4]),
    ) as SceneStore['fields'];
    this.floats = new Float32Array(idCount * this.stride);
    this.integers = new Int32Array(this.floats.buffer);
    this.live = new Uint32Array(idCount / RUN);
    this.pools = meshes.map(() => ({ used: 0, removed: [], free: [] }));
  }

  add(mesh: number, placement: Placement = UNMOVED): number {
    checkIndex('add: mesh', mesh, this.meshes.length);
    checkPlacement('add', placement, mesh);
    const { capacity, firstId } = this.meshes[mesh];
    const pool = this.pools[mesh];
    if (pool.used === capacity && pool.free.length === 0)
      [pool.free, pool.removed] = [pool.removed.reverse(), pool.free];
    if (pool.used === capacity && pool.free.length === 0)
      throw new RangeError(`add: mesh ${mesh} already has ${capacity} instances, which is its capacity`);
    const id = pool.free.pop() ?? firstId + pool.used++;
    this.integers[id * this.stride + this.fields.mesh] = mesh;
    this.live[Math.floor(id / RUN)] |= 1 << (id % RUN);
    this.count++;
    const {
      position = placement.translation ?? UNMOVED.position,
      rotation = UNMOVED.rotation,
      scale = UNMOVED.scale,
      data = UNMOVED.data,
    } = placement;
    this.write(id, { position, rotation, scale, data });
    return id;
  }

  update(id: number, placement: Placement): void {
    this.checkId('update', id);
    checkPlacement('update', placement, this.meshOf(id));
    this.write(id, placement);
  }

  remove(id: number): void {
    this.checkId('remove', id);
    this.pools[this.meshOf(id)].removed.push(id);
    this.live[Math.floor(id / RUN)] &= ~(1 << (id % RUN));
    this.count--;
    this.touch(id);
  }

  get(id: number): Instance {
    this.checkId('get', id);
    const { floats, integers, fields } = this;
    const at = id * this.stride;
    const vector = (words: Float32Array | Int32Array, field: number): Vec3 => [
      words[at + field],
      words[at + field + 1],
      words[at + field + 2],
    ];
    const [x, y, z] = vector(floats, fields.rotation);
    return {
      mesh: this.meshOf(id),
      position: vec3Join(vector(integers, fields.cell), vector(floats, fields.offset)),
      rotation: [x, y, z, floats[at + fields.rotation + 3]],
      scale: vector(floats, fields.scale),
      data: integers[at + fields.data] >>> 0,
    };
  }

  private meshOf(id: number): number {
    return this.integers[id * this.stride + this.fields.mesh];
  }

  private checkId(operation: string, id: number): void {
    if (!Number.isInteger(id) || !((this.live[Math.floor(id / RUN)] >> (id % RUN)) & 1)) {
      throw new RangeError(
        `${operation}: id is ${describe(id)}; it must be one that add gave, and not removed since`,
      );
    }
  }

  private write(id: number, { translation, position = translation, rotation, scale, data }: Placement): void {
    const { floats, integers, fields } = this;
    const at = id * this.stride;
    if (position !== undefined) {
      const { cell, offset } = vec3Split(position, this.split);
      for (let i = 0; i < 3; i++) {
        integers[at + fields.cell + i] = cell[i];
        floats[at + fields.offset + i] = offset[i];
      }
    }
    if (rotation !== undefined) {
      quatNormalize(rotation, this.unit);
      for (let i = 0; i < 4; i++) floats[at + fields.rotation + i] = this.unit[i];
    }
    if (scale !== undefined) {
      let largest = 0;
      for (let i = 0; i < 3; i++) {
        const factor = (floats[at + fields.scale + i] = typeof scale === 'number' ? scale : scale[i]);
        largest = Math.max(largest, Math.abs(factor));
      }
      floats[at + fields.radius] = largest * this.meshes[this.meshOf(id)].bounds[3];
    }
    if (data !== undefined) integers[at + fields.data] = data;
    this.touch(id);
  }

  private touch(id: number): void {
    for (const watcher of this.watchers)
      if (!watcher.deref()?.add(Math.floor(id / RUN))) this.watchers.delete(watcher);
  }
}

/** An empty scene with room for each mesh's instances. It takes 64 bytes for each. */
export function createScene(meshes: readonly SceneMesh[]): Scene {
  return new SceneStore(meshes);
}

export function storeOf(operation: string, scene: Scene): SceneStore {
  if (!(scene instanceof SceneStore))
    throw new TypeError(`${operation}: scene is ${describe(scene)}; it must come from createScene`);
  return scene;
}
