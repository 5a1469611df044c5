// Keeps a mesh's slots as the mesh is. There is a class for each way in which three.js places geometry.

import type { BatchedMesh, BufferGeometry, InstancedMesh, Matrix4, Mesh } from 'three';
import { copyIfChanged, MATRIX } from './changes.ts';
import { Shape } from './shape.ts';
import type { Shapes } from './shapes.ts';
import { Deformation, isDeformed } from './vertices.ts';

/** What a follower needs of the slots. */
interface Places<Owner> {
  take(owner: Owner, id: number): number;
  release(slot: number): void;
  show(slot: number, shape: Shape, mask: number): void;
  move(slot: number, elements: readonly number[]): void;
}

export abstract class Follower<Owner, Of extends Mesh = Mesh> {
  protected readonly mesh: Of;
  protected readonly owner: Owner;
  protected readonly places: Places<Owner>;
  protected readonly shapes: Shapes;
  /** The slot of each of the mesh's instances. */
  protected readonly slots: (number | undefined)[] = [];

  constructor(mesh: Of, owner: Owner, places: Places<Owner>, shapes: Shapes) {
    this.mesh = mesh;
    this.owner = owner;
    this.places = places;
    this.shapes = shapes;
  }

  /** Looks for changes. `mask` has the layers on which a ray can hit the mesh. */
  abstract follow(mask: number): void;

  /** Gives back the slots of the instances from `first` on. */
  release(first = 0): void {
    while (this.slots.length > first) {
      const slot = this.slots.pop();
      if (slot !== undefined) this.places.release(slot);
    }
  }

  protected slotOf(id: number): number {
    return (this.slots[id] ??= this.places.take(this.owner, id));
  }
}

function isShapeOf(shape: Shape | undefined, geometry: BufferGeometry, byGroups: boolean): shape is Shape {
  return shape?.geometry === geometry && shape.byGroups === byGroups;
}

/** A plain, morphed or skinned mesh. */
export class SingleFollower<Owner> extends Follower<Owner> {
  #shape: Shape | undefined;

  follow(mask: number): void {
    const { mesh, shapes, places } = this;
    const { geometry } = mesh;
    const byGroups = Array.isArray(mesh.material);
    let shape = isShapeOf(this.#shape, geometry, byGroups) ? this.#shape : undefined;
    // A mesh that has been deformed keeps its own shape, so that an influence may pass through zero cheaply.
    if (!shape?.deformation && isDeformed(mesh)) shape = new Shape(geometry, byGroups, new Deformation(mesh));
    shapes.use((this.#shape = shape ??= shapes.shared(geometry, byGroups)));
    const slot = this.slotOf(0);
    places.show(slot, shape, mask);
    places.move(slot, mesh.matrixWorld.elements);
  }
}

/** The first place from `at` up to `end` where two arrays differ, or `end`. */
function firstDifference(a: ArrayLike<number>, b: ArrayLike<number>, at: number, end: number): number {
  for (; at < end; at += 4) {
    if (a[at] !== b[at] || a[at + 1] !== b[at + 1] || a[at + 2] !== b[at + 2] || a[at + 3] !== b[at + 3])
      break;
  }
  return at;
}

/** A `Raycaster` sees `setMatrixAt` with or without `needsUpdate`, so this compares the matrices themselves. */
export class InstancedFollower<Owner> extends Follower<Owner, InstancedMesh> {
  #shape: Shape | undefined;
  #mask = 0;
  readonly #world = new Float64Array(MATRIX);
  /** The mesh's array of matrices, and a copy of it as it last was. */
  #array: ArrayLike<number> | undefined;
  #copy = new Float32Array();
  readonly #matrix: Matrix4 = this.mesh.matrixWorld.clone();

  follow(mask: number): void {
    const { mesh, shapes, slots } = this;
    const { geometry } = mesh;
    const byGroups = Array.isArray(mesh.material);
    const shape = isShapeOf(this.#shape, geometry, byGroups)
      ? this.#shape
      : shapes.shared(geometry, byGroups);
    shapes.use(shape);
    const array = mesh.instanceMatrix.array as Float32Array;
    const count = Math.max(0, Math.min(Math.ceil(mesh.count), Math.floor(array.length / MATRIX)));
    this.release(count);
    const hasMoved = copyIfChanged(mesh.matrixWorld.elements, this.#world, 0);
    const isAllNew = hasMoved || shape !== this.#shape || mask !== this.#mask || array !== this.#array;
    if (array !== this.#array) this.#copy = array.slice();
    this.#shape = shape;
    this.#mask = mask;
    this.#array = array;
    const known = isAllNew ? 0 : slots.length;
    for (let id = 0; id < count; id++) {
      if (id < known)
        id = Math.floor(firstDifference(array, this.#copy, MATRIX * id, MATRIX * known) / MATRIX);
      if (id < count) this.#place(id, array, shape);
    }
  }

  #place(id: number, array: Float32Array, shape: Shape): void {
    const copy = this.#copy;
    const slot = this.slotOf(id);
    for (let at = MATRIX * id; at < MATRIX * (id + 1); at++) copy[at] = array[at];
    this.places.show(slot, shape, this.#mask);
    this.places.move(
      slot,
      this.#matrix.fromArray(array, MATRIX * id).premultiply(this.mesh.matrixWorld).elements,
    );
  }
}

export class BatchedFollower<Owner> extends Follower<Owner, BatchedMesh> {
  /** The shape of each of the batch's geometries that an instance has. */
  readonly #shapeOf: (Shape | undefined)[] = [];
  readonly #world = new Float64Array(MATRIX);
  /** Each instance's matrix as it last was. */
  #locals = new Float64Array(0);
  readonly #matrix: Matrix4 = this.mesh.matrixWorld.clone();

  follow(mask: number): void {
    const { mesh, slots } = this;
    const { instanceCount, maxInstanceCount } = mesh;
    const hasMoved = copyIfChanged(mesh.matrixWorld.elements, this.#world, 0);
    this.release(maxInstanceCount);
    if (this.#locals.length !== MATRIX * maxInstanceCount)
      this.#locals = new Float64Array(MATRIX * maxInstanceCount).fill(NaN);
    // A batch tells that an id is not in use only by throwing, which is slow. So the ids that were in use are tried
    // first, and others only while some are missing. A new instance takes the lowest id that is free.
    let found = 0;
    for (let id = 0; id < slots.length; id++)
      if (slots[id] !== undefined && this.#place(id, mask, hasMoved)) found++;
    for (let id = 0; found < instanceCount && id < maxInstanceCount; id++)
      if (slots[id] === undefined && this.#place(id, mask, true)) found++;
    const shapeOf = this.#shapeOf;
    for (let id = 0; id < shapeOf.length; id++)
      if (shapeOf[id] && !this.shapes.isUsed(shapeOf[id]!)) shapeOf[id] = undefined;
  }

  /** The geometry of an instance, or −1 if there is no such instance, as older releases give it. */
  #geometryIdAt(id: number): number {
    try {
      return this.mesh.getGeometryIdAt(id);
    } catch {
      return -1;
    }
  }

  /** Gives whether the batch has that instance. */
  #place(id: number, mask: number, hasMoved: boolean): boolean {
    const { mesh, places, slots } = this;
    const geometryId = this.#geometryIdAt(id);
    if (geometryId < 0) {
      if (slots[id] !== undefined) places.release(slots[id]);
      slots[id] = undefined;
      return false;
    }
    const slot = this.slotOf(id);
    places.show(slot, this.#use(geometryId), mesh.getVisibleAt(id) ? mask : 0);
    const matrix = mesh.getMatrixAt(id, this.#matrix);
    if (copyIfChanged(matrix.elements, this.#locals, MATRIX * id) || hasMoved)
      places.move(slot, matrix.premultiply(mesh.matrixWorld).elements);
    return true;
  }

  #use(geometryId: number): Shape {
    const { mesh, shapes } = this;
    let shape = this.#shapeOf[geometryId];
    if (shape && shapes.isUsed(shape)) return shape;
    const byGroups = Array.isArray(mesh.material);
    if (!isShapeOf(shape, mesh.geometry, byGroups))
      shape = this.#shapeOf[geometryId] = new Shape(mesh.geometry, byGroups, undefined, {
        start: 0,
        count: 0,
      });
    const { start, count } = mesh.getGeometryRangeAt(geometryId)!;
    Object.assign(shape.range!, { start, count });
    shapes.use(shape);
    return shape;
  }
}
