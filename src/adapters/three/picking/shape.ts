// The triangles that a `Raycaster` would test in one geometry, and their tree.

import type { BufferGeometry } from 'three';
import { checkCount } from '../../../structures/bvh/items.ts';
import { Stamp } from './changes.ts';
import { type PooledTree, roomFor, suits, type TreePool } from './pool.ts';
import { type Deformation, numbersOf, type Span } from './vertices.ts';

/** Part of a geometry's indices or, if it has none, of its vertices. Each of those is a corner of a triangle. */
export interface Range {
  start: number;
  count: number;
}

/** Triangles that follow each other both in the geometry and in the tree. Two runs may hold the same ones. */
export interface Run {
  /** Its first corner in the geometry. */
  readonly start: number;
  /** Its first triangle in the tree. */
  readonly first: number;
  readonly triangles: number;
  /** That of its group, for a mesh with an array of materials. */
  readonly materialIndex: number | undefined;
}

/** The corners of a tree's triangles, counted from the span's first vertex. An unused one is the vertex after the span. */
interface Corners extends Span {
  readonly indices: Uint32Array;
}

function runsOf(geometry: BufferGeometry, range: Range, byGroups: boolean): Run[] {
  const { position } = geometry.attributes;
  const counted = geometry.index ?? position;
  // The numbers may be on the GPU alone.
  if (!position?.array || !counted.array) return [];
  const runs: Run[] = [];
  let first = 0;
  for (const group of byGroups
    ? geometry.groups
    : [{ start: 0, count: Infinity, materialIndex: undefined }]) {
    const start = Math.max(group.start, range.start);
    const end = Math.min(counted.count, group.start + group.count, range.start + range.count);
    const triangles = Math.ceil((end - start) / 3);
    if (!(triangles > 0)) continue;
    runs.push({ start, first, triangles, materialIndex: group.materialIndex });
    first += triangles;
  }
  return runs;
}

function cornersOf({ index, attributes }: BufferGeometry, runs: readonly Run[], room: number): Corners {
  const vertices = attributes.position.count;
  const indices = new Uint32Array(3 * room).fill(vertices);
  let first = vertices;
  let end = 0;
  for (const run of runs) {
    for (let k = 0; k < 3 * run.triangles; k++) {
      const vertex = index ? index.getX(run.start + k) : run.start + k;
      if (!(vertex >= 0 && vertex < vertices)) continue;
      indices[3 * run.first + k] = vertex;
      if (vertex < first) first = vertex;
      if (vertex >= end) end = vertex + 1;
    }
  }
  first = Math.min(first, end);
  for (let k = 0; k < indices.length; k++) indices[k] = Math.min(indices[k], end) - first;
  return { indices, first, end };
}

export class Shape {
  readonly geometry: BufferGeometry;
  readonly byGroups: boolean;
  readonly deformation: Deformation | undefined;
  /** The range of one geometry in a batch, which takes the place of the draw range. */
  readonly range: Range | undefined;
  /** The last update in which a mesh had it. */
  seenAt = 0;
  runs: readonly Run[] = [];
  /** It has none while it has no triangles. */
  tree: PooledTree | undefined;
  /** The point of the mesh's space that is the tree's origin. */
  readonly origin = [0, 0, 0];
  readonly #layout = new Stamp();
  readonly #vertices = new Stamp();
  /** They are kept once the shape has changed, since it is then likely to change again. */
  #corners: Corners | undefined;

  constructor(geometry: BufferGeometry, byGroups: boolean, deformation?: Deformation, range?: Range) {
    this.geometry = geometry;
    this.byGroups = byGroups;
    this.deformation = deformation;
    this.range = range;
  }

  /** The run that holds one of the tree's triangles. */
  runOf(triangle: number): Run | undefined {
    const { runs } = this;
    let low = 0;
    for (let high = runs.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (runs[middle].first <= triangle) low = middle;
      else high = middle - 1;
    }
    const run: Run | undefined = runs[low];
    return run && triangle >= 0 && triangle < run.first + run.triangles ? run : undefined;
  }

  /** Whether it differs from what was last loaded. */
  isStale(): boolean {
    const { geometry } = this;
    const { position } = geometry.attributes;
    const { start, count } = this.range ?? geometry.drawRange;
    const layout = this.#layout;
    const vertices = this.#vertices;
    layout.restart();
    layout.noteAttribute(geometry.index);
    layout.note(position?.array ? position.count : 0);
    layout.note(start);
    layout.note(count);
    // three-mesh-bvh reorders the indices when it makes one of these, and does not set `needsUpdate`.
    layout.note((geometry as { boundsTree?: unknown }).boundsTree);
    if (this.byGroups) {
      layout.note(geometry.groups.length);
      for (const group of geometry.groups) {
        layout.note(group.start);
        layout.note(group.count);
        layout.note(group.materialIndex);
      }
    }
    vertices.restart();
    vertices.noteAttribute(position);
    this.deformation?.note(geometry, vertices);
    return layout.hasChanged || vertices.hasChanged;
  }

  /** Brings its tree up to date, or takes another. */
  load(pool: TreePool): void {
    const { geometry } = this;
    const hadTree = this.tree !== undefined;
    if (this.#layout.hasChanged) {
      this.runs = runsOf(geometry, this.range ?? geometry.drawRange, this.byGroups);
      this.#corners = undefined;
    }
    const triangles = this.runs.reduce((sum, run) => sum + run.triangles, 0);
    checkCount(`createObjectBvh: the geometry "${geometry.name || geometry.uuid}"`, triangles);
    if (this.tree && (triangles === 0 || !suits(this.tree, triangles))) this.release(pool);
    if (triangles > 0) {
      this.tree ??= pool.take(triangles);
      const room = this.tree?.bvh.count ?? (hadTree ? roomFor(triangles) : triangles);
      const corners = this.#corners ?? cornersOf(geometry, this.runs, room);
      const items = { positions: this.#positionsOf(corners), indices: corners.indices };
      if (this.tree) this.tree.bvh.refit(items);
      else this.tree = pool.build(items);
      if (hadTree) this.#corners = corners;
    }
    this.#layout.hasChanged = this.#vertices.hasChanged = false;
  }

  release(pool: TreePool): void {
    if (this.tree) pool.release(this.tree);
    this.tree = this.#corners = undefined;
  }

  /** The span's vertices in f32, and then one of NaN. It sets `origin`. */
  #positionsOf(span: Span): Float32Array {
    const { geometry, origin } = this;
    const rest = numbersOf(geometry.attributes.position, 3, span);
    const exact = this.deformation?.apply(geometry, rest, span) ?? rest;
    const positions = new Float32Array(3 * (span.end - span.first + 1)).fill(NaN, exact.length);
    origin.fill(0);
    if (exact instanceof Float32Array) {
      positions.set(exact);
      return positions;
    }
    // Measured from one of their own, vertices that are far from the mesh's origin keep their digits.
    let at = 0;
    while (at < exact.length && !Number.isFinite(exact[at] + exact[at + 1] + exact[at + 2])) at += 3;
    for (let axis = 0; axis < 3; axis++) {
      const from = (origin[axis] = exact[at + axis] ?? 0);
      for (let k = axis; k < exact.length; k += 3) positions[k] = exact[k] - from;
    }
    return positions;
  }
}
