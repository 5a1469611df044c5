// A scene: its meshes, and the edits of its instances.

import { mustBe } from '../../core/describe.ts';
import { checkKeys, checkWhole } from '../../core/options.ts';
import { Changes, partsChanged } from './changes.ts';
import { IdPool, MAX_IDS } from './ids.ts';
import { SceneMemory } from './memory.ts';
import { type Mesh, readMesh, type SceneDraw, type SceneMesh } from './meshes.ts';
import { ALL_CHANGED, RUN } from './offsets.ts';
import { type Placement, PlacementReader } from './placement.ts';
import { type InstanceIds, type Placements, readIds, readPlacements } from './placements.ts';
import type { Columns, Instance } from './records.ts';

/** The options of `createScene`. */
export interface SceneOptions {
  /** The most instances at once, of all meshes together. With it, meshes need no capacity and can be added later. */
  readonly capacity?: number;
}

/** Instances of meshes, for `createSceneCuller` and `bulk.cullScene`. An edit that throws has changed nothing. */
export interface Scene {
  /** A draw for each level of each mesh, in order. A cull gives each view a list for each of them. */
  readonly draws: readonly SceneDraw[];
  /** How many instances there are. */
  readonly count: number;
  /**
   * Adds a mesh, and gives its index. The scene needs a `capacity`. Make a culler's output again afterwards. An output
   * goes on drawing what was last culled into it, so you may add a mesh between `cull` and `draw`.
   */
  addMesh(mesh: SceneMesh): number;
  /**
   * Adds an instance of a mesh, and gives its id. A removed id is used again only when there is no other, and old ones
   * go first.
   */
  add(mesh: number, placement?: Placement): number;
  /** Changes the parts of the placement that are given. */
  update(id: number, placement: Placement): void;
  /** Removes an instance. Its id then throws, until `add` gives it out again. */
  remove(id: number): void;
  /** An instance's mesh, and the placement that the CPU last gave it. It knows nothing of `culler.place`. */
  get(id: number): Instance;
  /** Adds an instance of a mesh for each placement, and gives their ids. */
  addMany(mesh: number, placements: Placements): Uint32Array<ArrayBuffer>;
  /** Changes the parts of the placements that are given. An id that is listed twice keeps its last. */
  updateMany(ids: InstanceIds, placements: Placements): void;
  /** Removes the instances. Each id may be listed once. */
  removeMany(ids: InstanceIds): void;
  /**
   * Frees the scene's memory at once, which otherwise happens when it is collected. Any later use throws, and so does any
   * use of its cullers but their own `destroy`. The lists that `cullScene` gave stay valid.
   */
  destroy(): void;
}

const ID_RULE = 'one that add gave, and not removed since';

/** A scene, with the insides that its cullers read. */
export class SceneStore implements Scene {
  readonly meshes: Mesh[] = [];
  readonly draws: SceneDraw[] = [];
  /** The capacity that the meshes share, unless each has its own room. */
  readonly shared: number | undefined;
  ids: IdPool;
  count = 0;
  /** It rises whenever a mesh or an instance is added. */
  additions = 0;
  private occupiedMeshes: number[] | undefined;
  private readonly watchers = new Set<WeakRef<Changes>>();
  private readonly reader = new PlacementReader();
  /** The ids of an edit of one instance. */
  private readonly oneId = new Uint32Array(1);
  private held: SceneMemory | undefined;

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
      this.appendMesh(given[i], path);
      if (!capacity) idCount += RUN * Math.ceil(this.meshes[i].capacity / RUN);
      if (idCount > MAX_IDS)
        throw new RangeError(
          `${path}.capacity brings the scene to ${idCount} instances; it can hold at most ${MAX_IDS}`,
        );
    }
    this.held = new SceneMemory(RUN, this.meshes.length);
    this.ids = new IdPool(idCount, capacity);
    this.meshes.forEach((mesh, index) => {
      this.ids.addMesh(capacity ? 0 : mesh.capacity);
      this.memory.writeRow(index, mesh, this.draws);
    });
  }

  /** Call `checkAlive` first. An addition may replace it. */
  get memory(): SceneMemory {
    return this.held!;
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
    this.checkAlive('addMesh');
    if (!this.shared)
      throw new RangeError(
        "addMesh: all the scene's room is set aside for its meshes; make it with createScene(meshes, { capacity })",
      );
    this.appendMesh(mesh, 'addMesh: mesh');
    const index = this.meshes.length - 1;
    this.held = this.memory.withRoomFor(this.ids, this.meshes.length);
    this.memory.writeRow(index, this.meshes[index], this.draws);
    this.ids.addMesh(0);
    this.additions++;
    return index;
  }

  add(mesh: number, placement: Placement = {}): number {
    this.checkAlive('add');
    checkWhole('add: mesh', mesh, 0, this.meshes.length - 1);
    const columns = this.reader.read('add', placement, mesh);
    this.countIn('add', mesh, 1);
    this.take(mesh, this.oneId);
    this.write(this.oneId, this.reader.withDefaults(columns, mesh));
    return this.oneId[0];
  }

  update(id: number, placement: Placement): void {
    this.checkId('update', id);
    const columns = this.reader.read('update', placement, this.ids.meshOf[id]);
    this.oneId[0] = id;
    this.write(this.oneId, columns);
  }

  remove(id: number): void {
    this.checkId('remove', id);
    this.oneId[0] = id;
    this.release(this.oneId);
  }

  get(id: number): Instance {
    this.checkId('get', id);
    return this.memory.records.get(id);
  }

  addMany(mesh: number, placements: Placements): Uint32Array<ArrayBuffer> {
    this.checkAlive('addMany');
    checkWhole('addMany: mesh', mesh, 0, this.meshes.length - 1);
    const [columns, count] = readPlacements('addMany', placements);
    this.countIn('addMany', mesh, count);
    const ids = new Uint32Array(count);
    this.take(mesh, ids);
    this.write(ids, this.reader.withDefaults(columns, mesh));
    return ids;
  }

  updateMany(given: InstanceIds, placements: Placements): void {
    this.checkAlive('updateMany');
    const ids = readIds('updateMany', given);
    const [columns] = readPlacements('updateMany', placements, ids);
    for (let i = 0; i < ids.length; i++)
      if (!this.ids.isLive(ids[i])) throw new RangeError(mustBe(`updateMany: ids[${i}]`, ids[i], ID_RULE));
    this.write(ids, columns);
  }

  removeMany(given: InstanceIds): void {
    this.checkAlive('removeMany');
    const ids = readIds('removeMany', given);
    // Each is put out of use as it is checked, so that one which is listed twice is found.
    let good = 0;
    while (good < ids.length && this.ids.isLive(ids[good])) this.ids.flip(ids[good++]);
    for (let i = 0; i < good; i++) this.ids.flip(ids[i]);
    if (good < ids.length)
      throw new RangeError(mustBe(`removeMany: ids[${good}]`, ids[good], `${ID_RULE}, listed once`));
    this.release(ids);
  }

  destroy(): void {
    this.held?.block.release();
    this.held = undefined;
    this.ids = new IdPool(0);
    this.count = 0;
  }

  checkAlive(operation: string): void {
    if (!this.held) throw new Error(`${operation}: the scene's destroy() was called`);
  }

  /** Notes each change of those parts from now on, until `unwatch` is called or the result is collected. */
  watch(parts: number): Changes {
    const changes = new Changes(this.ids.size, parts);
    this.watchers.add(new WeakRef(changes));
    return changes;
  }

  unwatch(changes: Changes): void {
    for (const watcher of this.watchers) if (watcher.deref() === changes) this.watchers.delete(watcher);
  }

  private appendMesh(given: SceneMesh, path: string): void {
    const [mesh, draws] = readMesh(given, path, this.meshes.length, this.draws.length, this.shared);
    this.meshes.push(mesh);
    this.draws.push(...draws);
  }

  private checkId(operation: string, id: number): void {
    this.checkAlive(operation);
    if (id !== id >>> 0 || !this.ids.isLive(id))
      throw new RangeError(mustBe(`${operation}: id`, id, ID_RULE));
  }

  /** Counts `more` instances in, or throws if they do not fit. */
  private countIn(operation: string, mesh: number, more: number): void {
    const { count } = this.ids.meshes[mesh];
    if (this.shared && this.count + more > this.shared)
      throw noRoom(`${operation}: the scene`, this.count, more, this.shared);
    if (count + more > this.meshes[mesh].capacity)
      throw noRoom(`${operation}: mesh ${mesh}`, count, more, this.meshes[mesh].capacity);
    if (count === 0) this.occupiedMeshes = undefined;
    this.count += more;
    this.additions++;
  }

  private take(mesh: number, ids: Uint32Array): void {
    this.ids.take(mesh, ids);
    this.held = this.memory.withRoomFor(this.ids, this.meshes.length);
  }

  private release(ids: Uint32Array): void {
    for (let i = 0; i < ids.length; i++) if (this.ids.release(ids[i]) === 0) this.occupiedMeshes = undefined;
    this.count -= ids.length;
    this.notifyWatchers(ids, ALL_CHANGED);
  }

  private write(ids: Uint32Array, columns: Columns): void {
    const { mesh, positions, rotations, scales, data } = columns;
    this.memory.records.write(ids, columns, this.meshes);
    this.notifyWatchers(ids, mesh ? ALL_CHANGED : partsChanged(positions, rotations, scales, data));
  }

  private notifyWatchers(ids: Uint32Array, parts: number): void {
    for (const watcher of this.watchers) {
      const changes = watcher.deref();
      if (changes) changes.note(ids, parts);
      else this.watchers.delete(watcher);
    }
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
    throw new TypeError(mustBe(`${operation}: scene`, scene, 'a result of createScene'));
  scene.checkAlive(operation);
  return scene;
}
