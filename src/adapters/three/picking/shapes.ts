// All the shapes that a scene's meshes have. A shape is dropped by the first update in which no mesh uses it.

import type { BufferGeometry } from 'three';
import { TreePool } from './pool.ts';
import { Shape } from './shape.ts';

export class Shapes {
  readonly pool = new TreePool();
  readonly #all = new Set<Shape>();
  /** The shapes of rigid meshes, for those with one material and for those with an array. */
  readonly #whole = new Map<BufferGeometry, Shape>();
  readonly #grouped = new Map<BufferGeometry, Shape>();
  readonly #stale = new Set<Shape>();
  #update = 0;
  #usedCount = 0;

  startUpdate(): void {
    this.#update++;
    this.#usedCount = 0;
  }

  /** The shape that all rigid meshes with that geometry have. */
  shared(geometry: BufferGeometry, byGroups: boolean): Shape {
    const shapes = byGroups ? this.#grouped : this.#whole;
    let shape = shapes.get(geometry);
    if (!shape) shapes.set(geometry, (shape = new Shape(geometry, byGroups)));
    return shape;
  }

  /** Whether a mesh has used it in this update. */
  isUsed(shape: Shape): boolean {
    return shape.seenAt === this.#update;
  }

  /** Keeps a shape through this update, and looks for changes to it. */
  use(shape: Shape): void {
    if (this.isUsed(shape)) return;
    if (shape.seenAt === 0) this.#all.add(shape);
    shape.seenAt = this.#update;
    this.#usedCount++;
    if (shape.isStale()) this.#stale.add(shape);
  }

  /** Drops the unused shapes, and then loads the stale ones, which may take their trees. It calls `onLoad` for each. */
  finishUpdate(onLoad: (shape: Shape) => void): void {
    if (this.#usedCount < this.#all.size)
      for (const shape of this.#all) if (!this.isUsed(shape)) this.#drop(shape);
    for (const shape of this.#stale) {
      onLoad(shape);
      shape.load(this.pool);
      this.#stale.delete(shape);
    }
  }

  #drop(shape: Shape): void {
    const shapes = shape.byGroups ? this.#grouped : this.#whole;
    if (shapes.get(shape.geometry) === shape) shapes.delete(shape.geometry);
    shape.release(this.pool);
    this.#all.delete(shape);
    this.#stale.delete(shape);
  }
}
