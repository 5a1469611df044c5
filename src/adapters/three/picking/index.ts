// Ray casts on a whole three.js scene. Only three.js's types are imported, so a bundle gains none of its code.

import type { Intersection, Mesh, Object3D, Raycaster } from 'three';
import { mustBe } from '../../../core/describe.ts';
import type { InstanceBvh } from '../../../structures/bvh/types.ts';
import { Cast } from './cast.ts';
import { Graph } from './graph.ts';
import { StandIn } from './stand-in.ts';

/** What an answer from an {@link ObjectBvh}'s `bvh` stands for, in the terms of a `Raycaster`'s hit. */
export interface ObjectBvhSource {
  /** The mesh. */
  object: Mesh;
  /** Which of its instances, if it is an `InstancedMesh`. */
  instanceId?: number;
  /** Which of its instances, if it is a `BatchedMesh`. */
  batchId?: number;
  /** Which triangle of its geometry, if you gave the answer's `index`. */
  faceIndex?: number;
}

/** A tree over the objects under a root, as they were at the last `update()`. */
export interface ObjectBvh {
  /**
   * What `raycaster.intersectObject(root, true)` returns: the same hits in the same order, with the same fields. It
   * honours the raycaster's `near`, `far` and `layers`, and each material's `side`. Like a `Raycaster`, it also hits
   * invisible objects and every level of a `LOD`, and takes no notice of the morphs of an `InstancedMesh`.
   *
   * It differs only where a `Raycaster` is at fault. That misses a mesh which has left its stored bounding sphere or
   * box, as an animated or edited one does, and this hits it. Where that would throw or give a distance of NaN, as for a
   * group with no material or a matrix with no inverse, this has no hit.
   */
  intersect(raycaster: Raycaster): Intersection[];
  /**
   * The first hit of `intersect`, or `null`. It is quicker, since it searches no further than that hit.
   */
  intersectFirst(raycaster: Raycaster): Intersection | null;
  /**
   * Catches up with the scene. Call it after changes and before the next query. It first updates the world matrices
   * under the root as a renderer does, which means not at all for a scene whose `matrixWorldAutoUpdate` is false.
   *
   * It follows objects and instances that came, went or moved, and changes of layers, geometry, groups, draw range,
   * morph influences and bones. After you write to a geometry's attribute, set its `needsUpdate`, as for the renderer.
   * It looks at every object, instance and bone, and does further work only for those that changed. A mesh that was
   * deformed costs time for each of its vertices, and so does a whole batch when one of its geometries changes.
   */
  update(): void;
  /**
   * The meshes as a tree of instances in world space, for `moveCapsule`, `closestInBvh`, `createBvhCaster` and the other
   * queries. It is the same object after every `update()`. An instance's mask is its object's `layers.mask`, joined with
   * that of the `LOD` whose level it is. Invisible meshes are there, but hidden instances of a batch are not, nor are
   * meshes with their own `raycast` or a matrix that is not affine. Its `refit` and `destroy` throw.
   */
  readonly bvh: InstanceBvh;
  /**
   * It rises when `update()` has had to build `bvh` again, because there was no room for a new geometry or for more
   * objects, or because most have gone. Queries on the CPU go on working. A GPU caster throws from then on, so destroy
   * it and make another.
   */
  readonly generation: number;
  /**
   * The object behind the `instance` in an answer from `bvh`, and with the answer's `index`, its face. It is `null` for a
   * miss. Ask before the next `update()`, which may give that number to another object.
   */
  sourceOf(instance: number, index?: number): ObjectBvhSource | null;
  /** Frees the trees now, and lets go of the scene. Any other use throws afterwards. */
  dispose(): void;
}

function sourceIn({ slots }: Graph, instance: number, index: number | undefined): ObjectBvhSource | null {
  if (typeof instance !== 'number') throw new TypeError(mustBe('sourceOf: instance', instance, 'a number'));
  if (index !== undefined && typeof index !== 'number')
    throw new TypeError(mustBe('sourceOf: index', index, 'a number'));
  const member = slots.owners[instance];
  if (!member) return null;
  const source: ObjectBvhSource = { object: member.object as Mesh };
  if (member.kind === 'instanced') source.instanceId = slots.ids[instance];
  if (member.kind === 'batched') source.batchId = slots.ids[instance];
  if (index === undefined) return source;
  const run = slots.shapes[instance]!.runOf(index);
  return run ? { ...source, faceIndex: Math.floor(run.start / 3) + index - run.first } : null;
}

/**
 * Builds a tree over all the meshes under `root`, which gives a `Raycaster`'s answers without testing every object and
 * triangle. It covers plain, instanced, batched, skinned and morphed meshes, and rigid meshes that share a geometry share
 * its tree. Lines, points, sprites and objects that have their own `raycast` are left to that method, which is called for
 * every ray and may return `false` to hide their descendants.
 *
 * It changes no prototype and no geometry, and needs no renderer. It works with three.js 0.171 or later.
 *
 * A `raycast` that has been put on three.js's own `Mesh.prototype`, such as three-mesh-bvh's, does not count as a mesh's
 * own: it is called on a stand-in, for one triangle at a time. So use `intersectFirst` in place of that library's
 * `firstHitOnly`.
 */
export function createObjectBvh(root: Object3D): ObjectBvh {
  if (!root?.isObject3D) throw new TypeError(mustBe('createObjectBvh: root', root, 'a three.js Object3D'));
  let state: { readonly graph: Graph; readonly standIn: StandIn } | undefined = start(root);
  const { slots } = state.graph;
  /** Whether the last update threw, which leaves the tree behind its slots. */
  let isPartlyUpdated = false;

  function stateFor(method: string): NonNullable<typeof state> {
    if (!state) throw new Error(`${method}: this ObjectBvh has been disposed`);
    if (isPartlyUpdated && method !== 'update')
      throw new Error(`${method}: the last update() threw; remove its cause, and call it again`);
    return state;
  }

  function cast(method: string, raycaster: Raycaster, wantsOnlyFirst: boolean): Intersection[] {
    const { graph, standIn } = stateFor(method);
    if (!raycaster?.ray?.origin || !raycaster.layers)
      throw new TypeError(mustBe(`${method}: raycaster`, raycaster, 'a three.js Raycaster'));
    return new Cast(graph, standIn, raycaster, wantsOnlyFirst).run();
  }

  return {
    intersect: (raycaster) => cast('intersect', raycaster, false),
    intersectFirst: (raycaster) => cast('intersectFirst', raycaster, true)[0] ?? null,
    update(): void {
      const { graph, standIn } = stateFor('update');
      standIn.release();
      isPartlyUpdated = true;
      graph.update();
      isPartlyUpdated = false;
    },
    bvh: slots.bvh,
    get generation(): number {
      return slots.generation;
    },
    sourceOf: (instance, index) => sourceIn(stateFor('sourceOf').graph, instance, index),
    dispose(): void {
      state?.graph.destroy();
      state = undefined;
    },
  };
}

function start(root: Object3D): { graph: Graph; standIn: StandIn } {
  const graph = new Graph(root);
  graph.update();
  return { graph, standIn: new StandIn(graph.slots) };
}
