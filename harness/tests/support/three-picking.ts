// Holds an ObjectBvh to a Raycaster's answers, on any release of three.js.

import { isDeepStrictEqual } from 'node:util';
import type * as three from 'three';
import { createObjectBvh, type ObjectBvh } from '../../../src/adapters/three/picking/index.ts';
import { RandomScene } from './three-random-scene.ts';

/**
 * What a Raycaster gives once it cannot be misled: stored bounds may be out of date, and under a matrix with no inverse
 * it may list hits at NaN, which also upset its sort.
 */
function raycasterHits(
  THREE: typeof three,
  root: three.Object3D,
  raycaster: three.Raycaster,
): three.Intersection[] {
  const everywhere = new THREE.Sphere(new THREE.Vector3(), 1e12);
  root.traverse((object) => {
    if (!(object instanceof THREE.Mesh)) return;
    for (const bounded of [object, object.geometry])
      Object.assign(bounded, { boundingSphere: everywhere.clone(), boundingBox: null });
    Object.assign(object, { getBoundingSphereAt: (_: number, out: three.Sphere) => out.copy(everywhere) });
  });
  const hits: three.Intersection[] = [];
  hits.push = (hit) => (Number.isNaN(hit.distance) ? hits.length : Array.prototype.push.call(hits, hit));
  return [...raycaster.intersectObject(root, true, hits)];
}

/** Throws unless both queries give the Raycaster's answer, to the last digit. It gives that answer. */
export function checkRay(
  THREE: typeof three,
  root: three.Object3D,
  picker: ObjectBvh,
  raycaster: three.Raycaster,
): three.Intersection[] {
  function compare(method: string, ...lists: three.Intersection[][]): void {
    // With an id for each object, a difference is short to print.
    const [ours, theirs] = lists.map((hits) => hits.map((hit) => ({ ...hit, object: hit.object.id })));
    if (!isDeepStrictEqual(ours, theirs))
      throw new Error(`${method} gives\n${JSON.stringify(ours)}\nand a Raycaster\n${JSON.stringify(theirs)}`);
  }
  const expected = raycasterHits(THREE, root, raycaster);
  compare('intersect', picker.intersect(raycaster), expected);
  compare('intersectFirst', [picker.intersectFirst(raycaster) ?? []].flat(), expected.slice(0, 1));
  return expected;
}

export function kindOfHit({ object, instanceId, batchId }: three.Intersection): string {
  if (instanceId !== undefined) return 'instanced';
  if (batchId !== undefined) return 'batched';
  if (object.parent?.type === 'LOD') return 'level';
  return (object as three.Mesh).morphTargetInfluences?.some((x) => x !== 0) ? 'morphed' : object.type;
}

/** Casts rays after each of that many edits, and counts the hits on each kind of object. */
export function checkEdits(
  THREE: typeof three,
  seed: number,
  edits: number,
  rays: number,
): Record<string, number> {
  const scene = new RandomScene(THREE, seed);
  const picker = createObjectBvh(scene.root);
  const counts: Record<string, number> = {};
  for (let edit = 0; edit <= edits; edit++) {
    for (let ray = 0; ray < rays; ray++)
      for (const kind of checkRay(THREE, scene.root, picker, scene.raycaster()).map(kindOfHit))
        counts[kind] = (counts[kind] ?? 0) + 1;
    scene.edit();
    picker.update();
  }
  picker.dispose();
  return counts;
}
