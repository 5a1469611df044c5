// Has three.js itself decide a triangle that the tree has found, so that a hit has the fields and the digits of the
// release in use. It casts at a mesh of ours, which borrows the real one's attributes and draws only that triangle.

import type { Intersection, Mesh, Raycaster } from 'three';
import { MATRIX } from './changes.ts';
import type { Member } from './graph.ts';
import { meshClassOf } from './kinds.ts';
import type { Run } from './shape.ts';
import type { Slots } from './slots.ts';

type VertexMethods = Record<'getVertexPosition' | 'getVertexAttribute', (...args: unknown[]) => unknown>;

function createMesh(like: Mesh): Mesh {
  const mesh = new (meshClassOf(like))();
  // The tree has done the work of the bounds, and those of the real mesh may be out of date.
  mesh.geometry.computeBoundingSphere();
  mesh.geometry.boundingSphere!.radius = Infinity;
  mesh.geometry.addGroup(0, Infinity);
  return mesh;
}

export class StandIn {
  readonly #slots: Slots<Member>;
  /** For an instance, whose morphs a `Raycaster` takes no notice of. */
  #rigid: Mesh | undefined;
  /** For any other mesh. It asks `#source` where its vertices are. */
  #deformable: Mesh | undefined;
  #source: VertexMethods | undefined;

  constructor(slots: Slots<Member>) {
    this.#slots = slots;
  }

  #meshFor(real: Mesh, isInstance: boolean): Mesh {
    if (isInstance) return (this.#rigid ??= createMesh(real));
    this.#source = real as unknown as VertexMethods;
    return (this.#deformable ??= Object.assign(createMesh(real), {
      getVertexPosition: (index: number, out: unknown) => this.#source!.getVertexPosition(index, out),
      getVertexAttribute: (name: string, index: number, out: unknown) =>
        this.#source!.getVertexAttribute(name, index, out),
    }));
  }

  /** Lets go of what it last borrowed, which may be about to leave the scene. */
  release(): void {
    this.#source = undefined;
    for (const mesh of [this.#rigid, this.#deformable]) {
      if (!mesh) continue;
      mesh.material = [];
      mesh.geometry.setIndex(null).attributes = {};
    }
  }

  /** The hits on `count` triangles of a run of a slot's shape, from the tree's triangle `first` on. */
  cast(raycaster: Raycaster, slot: number, run: Run, first: number, count: number): Intersection[] {
    const { owners, ids, matrices } = this.#slots;
    const { object, kind } = owners[slot]!;
    const real = object as Mesh;
    const { material } = real;
    const hits: Intersection[] = [];
    if (!(Array.isArray(material) ? material[run.materialIndex!] : material)) return hits;
    const mesh = this.#meshFor(real, kind !== 'mesh');
    const { geometry } = mesh;
    mesh.material = material;
    mesh.matrixWorld.fromArray(matrices, MATRIX * slot);
    geometry.index = real.geometry.index;
    geometry.attributes = real.geometry.attributes;
    geometry.groups[0].materialIndex = run.materialIndex;
    geometry.setDrawRange(run.start + 3 * (first - run.first), 3 * count);
    mesh.raycast(raycaster, hits);
    for (const hit of hits) {
      hit.object = object;
      if (kind === 'instanced') hit.instanceId = ids[slot];
      if (kind === 'batched') hit.batchId = ids[slot];
    }
    return hits;
  }
}
