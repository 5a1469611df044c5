// createObjectBvh against three-mesh-bvh's ObjectBVH, with a tree for each geometry, and against a plain Raycaster.

import * as THREE from 'three';
import { acceleratedRaycast, MeshBVH, ObjectBVH, SkinnedMeshBVH } from 'three-mesh-bvh';
import { createObjectBvh } from 'twinmath/three';
import { Random } from '../../parity/runner/random.ts';
import { createSkinned } from '../tests/support/three-skinned.ts';
import { type Cell, measure, type Measured, printMatrix } from './matrix.ts';

const RAYS = 500;
const PLAIN_RAYS = 10;
const material = new THREE.MeshBasicMaterial();

/** A scene in a cube, with a function for each of its parts that moves that part. */
class World {
  readonly scene = new THREE.Scene();
  readonly movers: ((step: number) => void)[] = [];
  readonly random = new Random(1);
  readonly reach: number;

  constructor(reach: number) {
    this.reach = reach;
  }

  point(): THREE.Vector3 {
    return new THREE.Vector3(...[0, 1, 2].map(() => this.random.between(-this.reach, this.reach)));
  }

  place<Placed extends THREE.Object3D>(object: Placed): Placed {
    object.position.copy(this.point());
    object.rotation.setFromVector3(this.point());
    object.updateMatrix();
    return object;
  }

  addMeshes(count: number, geometries: readonly THREE.BufferGeometry[]): this {
    for (let i = 0; i < count; i++) {
      const mesh = this.place(new THREE.Mesh(geometries[i % geometries.length], material));
      this.scene.add(mesh);
      this.movers.push((step) => (mesh.position.x += step));
    }
    return this;
  }

  addInstances(mesh: THREE.InstancedMesh | THREE.BatchedMesh, count: number): this {
    this.scene.add(mesh);
    for (let i = 0; i < count; i++) {
      const { matrix } = this.place(new THREE.Object3D());
      mesh.setMatrixAt(i, matrix);
      this.movers.push((step) => {
        matrix.elements[12] += step;
        mesh.setMatrixAt(i, matrix);
      });
    }
    return this;
  }

  addInstanced(count: number): this {
    return this.addInstances(new THREE.InstancedMesh(knots(1, 32)[0], material, count), count);
  }

  addBatched(count: number): this {
    const batch = new THREE.BatchedMesh(count, 10_000, 50_000, material);
    const ids = knots(10, 32).map((geometry) => batch.addGeometry(geometry));
    for (let i = 0; i < count; i++) batch.addInstance(ids[i % ids.length]);
    return this.addInstances(batch, count);
  }

  addSkinned(count: number): this {
    for (let i = 0; i < count; i++) {
      const mesh = this.place(createSkinned(THREE, material, { bones: 30, around: 32, along: 60 }));
      this.scene.add(mesh);
      this.movers.push((step) => (mesh.skeleton.bones[10].rotation.z += step));
    }
    return this;
  }
}

/** Each has `segments² / 2` triangles. */
function knots(count: number, segments: number): THREE.BufferGeometry[] {
  return Array.from(
    { length: count },
    (_, i) => new THREE.TorusKnotGeometry(0.7, 0.2 + (0.1 * i) / count, segments, segments / 4),
  );
}

const WORLDS: Readonly<Record<string, () => World>> = {
  '3,000 meshes, 10,000 instances': () => new World(50).addMeshes(3000, knots(20, 32)).addInstanced(10_000),
  '3,000 geometries': () => new World(30).addMeshes(3000, knots(3000, 12)),
  '4 large meshes': () => new World(1).addMeshes(4, knots(4, 256)),
  '30,000 instances': () => new World(70).addInstanced(30_000),
  '5,000 batched': () => new World(35).addBatched(5000),
  '10 skinned': () => new World(2).addSkinned(10),
};

/** ObjectBVH with its geometries' trees, on a scene of its own, since those reorder the indices. */
function createPeer({ scene }: World): { bvh: ObjectBVH; refit(moved: number): void } {
  const meshes = scene.children as THREE.Mesh[];
  scene.updateMatrixWorld();
  for (const { geometry } of meshes) geometry.boundsTree = undefined;
  for (const mesh of meshes) {
    if (mesh instanceof THREE.SkinnedMesh) {
      mesh.geometry.boundsTree = new SkinnedMeshBVH(mesh) as unknown as MeshBVH;
      mesh.raycast = acceleratedRaycast;
    } else if (!(mesh instanceof THREE.BatchedMesh)) mesh.geometry.boundsTree ??= new MeshBVH(mesh.geometry);
  }
  const bvh = new ObjectBVH(scene);
  const skinned = meshes.filter((mesh) => mesh instanceof THREE.SkinnedMesh);
  return {
    bvh,
    refit(moved): void {
      scene.updateMatrixWorld();
      for (const mesh of skinned.slice(0, moved)) {
        mesh.geometry.boundsTree!.refit();
        mesh.geometry.boundsTree!.getBoundingBox((mesh.boundingBox ??= new THREE.Box3()));
      }
      bvh.refit();
    },
  };
}

/** Runs work with three-mesh-bvh's `raycast` on every mesh. */
function accelerated<Result>(work: () => Result): Result {
  const { prototype } = THREE.Mesh;
  const own = Object.getOwnPropertyDescriptor(prototype, 'raycast')!;
  prototype.raycast = acceleratedRaycast;
  const result = work();
  Object.defineProperty(prototype, 'raycast', own);
  return result;
}

function cellsFor(create: () => World): Cell[] {
  const [ours, theirs] = [create(), create()];
  const picker = createObjectBvh(ours.scene);
  const peer = createPeer(theirs);
  const raysFrom = (distance: number, firstHitOnly: boolean): THREE.Raycaster[] =>
    Array.from({ length: RAYS }, () => {
      const origin = distance ? ours.point().setLength(distance * ours.reach) : ours.point();
      return Object.assign(new THREE.Raycaster(origin, ours.point().sub(origin).normalize()), {
        firstHitOnly,
      });
    });
  const sumOf = (hits: THREE.Intersection[]): number => hits.reduce((sum, hit) => sum + hit.distance, 0);
  const peerOn = (rays: THREE.Raycaster[]): Cell['peers'] => ({
    ObjectBVH: () => accelerated(() => rays.map((ray) => sumOf(peer.bvh.raycast(ray)))),
  });
  const rayCells = (['outside', 'inside'] as const).flatMap((where): Cell[] => {
    const [all, first] = [false, true].map((isFirst) => raysFrom(where === 'outside' ? 3 : 0, isFirst));
    return [
      {
        work: `intersect from ${where}`,
        count: RAYS,
        twinmath: () => all.map((ray) => sumOf(picker.intersect(ray))),
        peers: peerOn(all),
      },
      {
        work: `intersectFirst from ${where}`,
        count: RAYS,
        twinmath: () => first.map((ray) => picker.intersectFirst(ray)?.distance ?? 0),
        peers: peerOn(first),
      },
    ];
  });
  const few = raysFrom(3, false).slice(0, PLAIN_RAYS);
  const updateCell = (name: string, share: number): Cell => {
    const moved = Math.ceil(share * ours.movers.length);
    const stride = Math.floor(ours.movers.length / moved);
    const moving =
      ({ movers }: World, update: () => void, step = 0.1) =>
      () => {
        step = -step;
        for (let i = 0; i < moved; i++) movers[i * stride](step);
        update();
      };
    return {
      work: `update, ${name} moved`,
      count: 1,
      twinmath: moving(ours, () => picker.update()),
      peers: { ObjectBVH: moving(theirs, () => peer.refit(moved)) },
    };
  };
  return [
    ...rayCells,
    {
      work: 'intersect, against no tree',
      count: PLAIN_RAYS,
      twinmath: () => few.map((ray) => sumOf(picker.intersect(ray))),
      peers: { Raycaster: () => few.map((ray) => sumOf(ray.intersectObject(ours.scene))) },
    },
    updateCell('all', 1),
    updateCell('1%', 0.01),
    updateCell('nothing', 0),
    {
      work: 'build',
      count: 1,
      twinmath: () => createObjectBvh(ours.scene).dispose(),
      peers: { ObjectBVH: () => void createPeer(theirs) },
    },
  ];
}

export default async function objectBvh(filter = ''): Promise<void> {
  const cells: Measured[] = [];
  for (const [name, create] of Object.entries(WORLDS)) {
    if (!name.includes(filter)) continue;
    for (const cell of cellsFor(create)) cells.push(await measure(name, cell));
  }
  printMatrix('Ray casts on a three.js scene', cells);
}
