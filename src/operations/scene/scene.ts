// A scene: its meshes, and the edits of its instances.

import { type ArrayStream, ownStream } from '../../arrays/streams.ts';
import { describe, mustBe } from '../../core/describe.ts';
import { checkKeys, checkWhole } from '../../core/options.ts';
import { u32 } from '../../layout/primitives.ts';
import { ALL_CHANGED, type Changes, partsChanged } from './changes.ts';
import { checkIndex } from './check.ts';
import { IdPool, MAX_IDS, RUN } from './ids.ts';
import { type Mesh, readMesh, type SceneDraw, type SceneMesh } from './meshes.ts';
import {
  checkPlacement,
  type InstanceIds,
  perAxis,
  type Placement,
  type Placements,
  type PlacementStreams,
  readIds,
  readPlacements,
} from './placements.ts';
import { type Instance, Records, STRIDE } from './records.ts';

export interface SceneOptions {
  /** The most instances at once, of all meshes together. With it, meshes need no capacity and can be added later. */
  readonly capacity?: number;
}

/** Instances of meshes, for `createSceneCuller` and `bulk.cullScene`. An edit that throws has changed nothing. */
export interface Scene {
  /** Each level of each mesh, in order. */
  readonly draws: readonly SceneDraw[];
  /** How many instances there are. */
  readonly count: number;
  /** Gives the new mesh's index. The scene needs a `capacity`. Make a culler's output again afterwards. */
  addMesh(mesh: SceneMesh): number;
  /** Gives the new instance's id. A removed id is used again only when there is no other, and old ones go first. */
  add(mesh: number, placement?: Placement): number;
  /** Changes the parts of the placement that are given. */
  update(id: number, placement: Placement): void;
  remove(id: number): void;
  /** The placement that the CPU last gave it. It knows nothing of `culler.place`. */
  get(id: number): Instance;
  /** Adds an instance for each placement, and gives their ids. */
  addMany(mesh: number, placements: Placements): Uint32Array<ArrayBuffer>;
  /** Changes the parts of the placements that are given. An id that is listed twice keeps its last. */
  updateMany(ids: InstanceIds, placements: Placements): void;
  removeMany(ids: InstanceIds): void;
}

const ID_RULE = 'one that add gave, and not removed since';

export class SceneStore implements Scene {
  readonly meshes: Mesh[] = [];
  readonly draws: SceneDraw[] = [];
  /** The capacity that the meshes share, unless each has its own room. */
  readonly shared: number | undefined;
  readonly ids: IdPool;
  /** `cullScene` moves them into Wasm's memory. */
  records: Records;
  /** For each culler, what it has yet to upload. A culler that is dropped takes its own with it. */
  readonly watchers = new Set<WeakRef<Changes>>();
  count = 0;
  /** It rises whenever a mesh or an instance is added. */
  additions = 0;
  private occupiedMeshes: number[] | undefined;

  constructor(given: readonly SceneMesh[], options: SceneOptions = {}) {
    checkKeys('createScene: options', options, ['capacity']);
    const { capacity } = options;
    this.shared =
      capacity === undefined ? capacity : checkWhole('createScene: capacity', capacity, 1, MAX_IDS);
    if (!Array.isArray(given) || (given.length === 0 && !capacity))
      throw new TypeError(
        mustBe(
          'createScene: meshes',
          given,
          'an array of at least one mesh, unless the scene has a capacity',
        ),
      );
    let idCount = RUN * Math.ceil((capacity ?? 0) / RUN);
    for (let i = 0; i < given.length; i++) {
      const path = `createScene: meshes[${i}]`;
      this.describeMesh(given[i], path);
      if (!capacity) idCount += RUN * Math.ceil(this.meshes[i].capacity / RUN);
      if (idCount > MAX_IDS)
        throw new RangeError(
          `${path}.capacity brings the scene to ${idCount} instances; it can hold at most ${MAX_IDS}`,
        );
    }
    this.records = new Records(new Float32Array(idCount * STRIDE));
    this.ids = new IdPool(idCount, capacity);
    for (const mesh of this.meshes) this.ids.addMesh(capacity ? 0 : mesh.capacity);
  }

  /** The indices of the meshes that have instances, in order. */
  get occupied(): readonly number[] {
    if (!this.occupiedMeshes) {
      const found: number[] = (this.occupiedMeshes = []);
      this.ids.meshes.forEach(({ count }, mesh) => count > 0 && found.push(mesh));
    }
    return this.occupiedMeshes;
  }

  addMesh(mesh: SceneMesh): number {
    if (!this.shared)
      throw new RangeError(
        "addMesh: all the scene's room is set aside for its meshes; make it with createScene(meshes, { capacity })",
      );
    this.describeMesh(mesh, 'addMesh: mesh');
    this.ids.addMesh(0);
    this.additions++;
    return this.meshes.length - 1;
  }

  add(mesh: number, placement: Placement = {}): number {
    checkIndex('add: mesh', mesh, this.meshes.length);
    checkPlacement('add', placement, mesh);
    this.makeRoom('add', mesh, 1);
    const id = this.ids.take(mesh);
    this.records.reset(id, mesh, this.meshes[mesh].bounds[3]);
    this.write(id, placement);
    this.touch(id, ALL_CHANGED);
    return id;
  }

  update(id: number, placement: Placement): void {
    this.checkId('update', id);
    checkPlacement('update', placement, this.ids.meshOf[id]);
    const parts = this.write(id, placement);
    if (parts !== 0) this.touch(id, parts);
  }

  remove(id: number): void {
    this.checkId('remove', id);
    this.release(id);
    this.touch(id, ALL_CHANGED);
  }

  get(id: number): Instance {
    this.checkId('get', id);
    return this.records.get(id);
  }

  addMany(mesh: number, placements: Placements): Uint32Array<ArrayBuffer> {
    checkIndex('addMany: mesh', mesh, this.meshes.length);
    const [streams, count] = readPlacements('addMany', placements);
    this.makeRoom('addMany', mesh, count);
    const added = new Uint32Array(count);
    for (let i = 0; i < count; i++) added[i] = this.ids.take(mesh);
    const ids = ownStream(u32, added);
    this.writeMany(ids, streams, true);
    this.touchMany(ids, ALL_CHANGED);
    return added;
  }

  updateMany(given: InstanceIds, placements: Placements): void {
    const ids = readIds('updateMany', given);
    const [streams] = readPlacements('updateMany', placements, ids);
    const { data, offset, stride, count, label } = ids;
    for (let i = 0, at = offset; i < count; i++, at += stride)
      if (!this.ids.isLive(data[at])) throw new RangeError(mustBe(`${label}[${i}]`, data[at], ID_RULE));
    this.writeMany(ids, streams, false);
    const parts = partsChanged(streams.positions, streams.rotations, streams.scales, streams.data);
    if (parts !== 0) this.touchMany(ids, parts);
  }

  removeMany(given: InstanceIds): void {
    const ids = readIds('removeMany', given);
    const { data, offset, stride, count, label } = ids;
    // Each is put out of use as it is checked, so that one which is listed twice is found.
    let good = 0;
    for (let at = offset; good < count && this.ids.isLive(data[at]); good++, at += stride)
      this.ids.flip(data[at]);
    for (let i = 0; i < good; i++) this.ids.flip(data[offset + i * stride]);
    if (good < count)
      throw new RangeError(
        mustBe(`${label}[${good}]`, data[offset + good * stride], `${ID_RULE}, listed once`),
      );
    for (let i = 0; i < count; i++) this.release(data[offset + i * stride]);
    this.touchMany(ids, ALL_CHANGED);
  }

  private describeMesh(given: SceneMesh, path: string): void {
    const [mesh, draws] = readMesh(given, path, this.meshes.length, this.draws.length, this.shared);
    this.meshes.push(mesh);
    this.draws.push(...draws);
  }

  private checkId(operation: string, id: number): void {
    if (id !== id >>> 0 || !this.ids.isLive(id))
      throw new RangeError(mustBe(`${operation}: id`, id, ID_RULE));
  }

  /** Counts `more` instances in, or throws if they do not fit. */
  private makeRoom(operation: string, mesh: number, more: number): void {
    const { count } = this.ids.meshes[mesh];
    if (this.shared && this.count + more > this.shared)
      throw noRoom(`${operation}: the scene`, this.count, more, this.shared);
    if (count + more > this.meshes[mesh].capacity)
      throw noRoom(`${operation}: mesh ${mesh}`, count, more, this.meshes[mesh].capacity);
    if (count === 0) this.occupiedMeshes = undefined;
    this.count += more;
    this.additions++;
  }

  private release(id: number): void {
    const { ids } = this;
    ids.release(id);
    this.count--;
    if (ids.meshes[ids.meshOf[id]].count === 0) this.occupiedMeshes = undefined;
  }

  /** Gives the parts that it wrote. */
  private write(
    id: number,
    { translation, position = translation, rotation, scale, data }: Placement,
  ): number {
    const { records } = this;
    if (position !== undefined) records.setPosition(id, position, 0);
    if (rotation !== undefined) records.setRotation(id, rotation, 0);
    if (scale !== undefined) records.setScale(id, perAxis(scale), 0, this.meshes[this.ids.meshOf[id]].bounds);
    if (data !== undefined) records.setData(id, data);
    return partsChanged(position, rotation, scale, data);
  }

  private writeMany(
    ids: ArrayStream,
    { positions, rotations, scales, data }: PlacementStreams,
    fresh: boolean,
  ): void {
    const { records, meshes } = this;
    const { meshOf } = this.ids;
    for (let i = 0; i < ids.count; i++) {
      const id = ids.data[ids.offset + i * ids.stride];
      if (fresh) records.reset(id, meshOf[id], meshes[meshOf[id]].bounds[3]);
      if (positions) records.setPosition(id, positions.data, positions.offset + i * positions.stride);
      if (rotations) records.setRotation(id, rotations.data, rotations.offset + i * rotations.stride);
      if (scales)
        records.setScale(id, scales.data, scales.offset + i * scales.stride, meshes[meshOf[id]].bounds);
      if (data) records.setData(id, data.data[data.offset + i * data.stride]);
    }
  }

  private touch(id: number, parts: number): void {
    for (const watcher of this.watchers) this.changesOf(watcher)?.note(id, parts);
  }

  private touchMany({ data, offset, stride, count }: ArrayStream, parts: number): void {
    for (const watcher of this.watchers) {
      const changes = this.changesOf(watcher);
      if (changes) for (let i = 0; i < count; i++) changes.note(data[offset + i * stride], parts);
    }
  }

  private changesOf(watcher: WeakRef<Changes>): Changes | undefined {
    const changes = watcher.deref();
    if (!changes) this.watchers.delete(watcher);
    return changes;
  }
}

function noRoom(label: string, count: number, more: number, capacity: number): RangeError {
  return new RangeError(
    `${label} has ${count} instances; ${more} more would take it past ${capacity}, which is its capacity`,
  );
}

/**
 * An empty scene. With a `capacity`, its meshes share that room. Without one, each mesh's own `capacity` is set
 * aside for it.
 */
export function createScene(meshes: readonly SceneMesh[], options?: SceneOptions): Scene {
  return new SceneStore(meshes, options);
}

export function storeOf(operation: string, scene: Scene): SceneStore {
  if (!(scene instanceof SceneStore))
    throw new TypeError(`${operation}: scene is ${describe(scene)}; it must come from createScene`);
  return scene;
}
