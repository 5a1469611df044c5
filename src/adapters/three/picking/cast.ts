// One ray's way through a scene. The tree finds the triangles that it may hit, and three.js decides each.

import type { FrontSide, Intersection, LOD, Material, Mesh, Raycaster } from 'three';
import { queryOn } from '../../../structures/bvh/cpu/search.ts';
import { treeOf } from '../../../structures/bvh/tree.ts';
import { CandidateQuery, type Judge } from './candidates.ts';
import type { Graph, Member } from './graph.ts';
import type { Run } from './shape.ts';
import type { StandIn } from './stand-in.ts';

/** A hit, and where a `Raycaster` would have listed it before sorting by distance. */
interface Found {
  readonly hit: Intersection;
  readonly place: number;
  readonly id: number;
  readonly triangle: number;
}

const FRONT_SIDE: typeof FrontSide = 0;

const inOrder = (a: Found, b: Found): number =>
  a.hit.distance - b.hit.distance || a.place - b.place || a.id - b.id || a.triangle - b.triangle;

export class Cast implements Judge {
  limit: number;
  readonly #graph: Graph;
  readonly #standIn: StandIn;
  readonly #raycaster: Raycaster;
  readonly #wantsOnlyFirst: boolean;
  readonly #found: Found[] = [];
  /** The members whose `raycast` has returned false, which hides their descendants. They are in order. */
  readonly #stops: Member[] = [];

  constructor(graph: Graph, standIn: StandIn, raycaster: Raycaster, wantsOnlyFirst: boolean) {
    this.#graph = graph;
    this.#standIn = standIn;
    this.#raycaster = raycaster;
    this.#wantsOnlyFirst = wantsOnlyFirst;
    this.limit = raycaster.far < Infinity ? raycaster.far : Infinity;
  }

  /** The hits in order. If only the first is wanted, any of the others may be missing. */
  run(): Intersection[] {
    const { selfCasting, slots } = this.#graph;
    if (selfCasting.length > 0) this.#castAtSelfCasting();
    for (const slot of slots.projective) {
      if ((slots.masks[slot] & this.#raycaster.layers.mask) === 0) continue;
      for (const run of slots.shapes[slot]!.runs) this.#castAt(slot, run, run.first, run.triangles);
    }
    queryOn(treeOf('intersect', slots.bvh), CandidateQuery).find(this.#raycaster, this);
    return this.#found.sort(inOrder).map(({ hit }) => hit);
  }

  isOneSided(slot: number): boolean {
    const { material } = this.#graph.slots.owners[slot]!.object as Mesh;
    return (material as Material | undefined)?.side === FRONT_SIDE;
  }

  decide(slot: number, triangle: number): void {
    this.#castAt(slot, this.#graph.slots.shapes[slot]!.runOf(triangle)!, triangle, 1);
  }

  /** They share one array, as they would under a `Raycaster`. */
  #castAtSelfCasting(): void {
    const hits: Intersection[] = [];
    const placeOf = new Map<Intersection, number>();
    for (const member of this.#graph.selfCasting) {
      if (!this.#reaches(member)) continue;
      const known = hits.length;
      if ((member.object.raycast(this.#raycaster, hits) as unknown) === false) this.#stops.push(member);
      for (let i = known; i < hits.length; i++) placeOf.set(hits[i], member.place);
    }
    for (const hit of hits) this.#keep(hit, placeOf.get(hit) ?? 0, 0, 0);
  }

  /** Whether a `Raycaster` would call a member's `raycast`. */
  #reaches({ object, place }: Member): boolean {
    if (!object.layers.test(this.#raycaster.layers)) return false;
    const stops = this.#stops;
    let after = 0;
    for (let end = stops.length; after < end;) {
      const middle = (after + end) >> 1;
      if (stops[middle].place < place) after = middle + 1;
      else end = middle;
    }
    return after === 0 || stops[after - 1].end <= place;
  }

  /** Casts at `count` of a run's triangles, from the tree's triangle `first` on. */
  #castAt(slot: number, run: Run, first: number, count: number): void {
    const { owners, ids } = this.#graph.slots;
    const member = owners[slot]!;
    const { lod } = member;
    // A level is hit once for itself, and once more if its `LOD` chooses it.
    for (const caller of lod && this.#chooses(lod.object as LOD, member) ? [lod, member] : [member]) {
      if (!this.#reaches(caller)) continue;
      for (const hit of this.#standIn.cast(this.#raycaster, slot, run, first, count))
        this.#keep(hit, caller.place, ids[slot], first);
    }
  }

  #chooses(lod: LOD, { object }: Member): boolean {
    const { origin } = this.#raycaster.ray;
    const distance = origin.distanceTo(origin.clone().setFromMatrixPosition(lod.matrixWorld));
    return lod.getObjectForDistance(distance) === object;
  }

  #keep(hit: Intersection, place: number, id: number, triangle: number): void {
    // Under a matrix that has no inverse, some releases report every triangle at a distance of NaN.
    if (Number.isNaN(hit.distance)) return;
    this.#found.push({ hit, place, id, triangle });
    if (this.#wantsOnlyFirst && hit.distance < this.limit) this.limit = hit.distance;
  }
}
