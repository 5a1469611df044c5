// A seeded three.js scene with every kind of object, and edits to it.

import type * as three from 'three';
import type {
  BatchedMesh,
  BufferAttribute,
  BufferGeometry,
  InstancedMesh,
  Material,
  Mesh,
  Object3D,
  SkinnedMesh,
  Vector3,
} from 'three';
import { Random } from '../../../parity/runner/random.ts';
import { createSkinned } from './three-skinned.ts';

type Storage = (
  THREE: typeof three,
  position: BufferAttribute,
) => BufferAttribute | three.InterleavedBufferAttribute;

/** About the same positions, stored in another way. */
const STORAGES: readonly Storage[] = [
  (_, position) => position,
  (THREE, { array }) =>
    new THREE.BufferAttribute(
      Float64Array.from(array, (x) => 1.1 * x),
      3,
    ),
  (THREE, { array }) =>
    new THREE.BufferAttribute(
      Int16Array.from(array, (x) => 32_000 * x),
      3,
      true,
    ),
  (THREE, { array, count }) => {
    const half = new THREE.Float16BufferAttribute(new Uint16Array(array.length), 3);
    for (let i = 0; i < count; i++) half.setXYZ(i, array[3 * i], array[3 * i + 1], array[3 * i + 2]);
    return half;
  },
  (THREE, { array, count }) => {
    const data = new Float32Array(5 * count).map((_, k) => array[3 * Math.floor(k / 5) + (k % 5) - 1] ?? 0);
    return new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(data, 5), 3, 1);
  },
];

const DRAW_RANGES: readonly (readonly [number, number])[] = [
  [0, 0],
  [1, 11],
  [6, 21],
  [6, Infinity],
  [0, Infinity],
];

export class RandomScene {
  readonly root: three.Scene;
  readonly #THREE: typeof three;
  readonly #random: Random;
  readonly #geometries: BufferGeometry[];
  /** The instances that each batch has. */
  readonly #idsOf = new Map<Object3D, number[]>();

  constructor(THREE: typeof three, seed: number) {
    this.#THREE = THREE;
    this.#random = new Random(seed);
    this.root = new THREE.Scene();
    this.#geometries = Array.from({ length: 4 }, () => this.#newGeometry());
    for (const make of this.#makers()) this.#add(make());
  }

  /** Changes one thing. Objects come and go, so that there are about twenty. */
  edit(): void {
    const random = this.#random;
    const objects = this.#objects();
    if (random.chance(0.85)) random.pick(this.#editsOf(objects))();
    else if (objects.length > random.integer(12, 28)) random.pick(objects).removeFromParent();
    else this.#add(random.pick(this.#makers())());
  }

  /** It starts inside or outside the scene, and passes through it. */
  raycaster(): three.Raycaster {
    const random = this.#random;
    const origin = this.#point(random.pick([2, 8]));
    const raycaster = new this.#THREE.Raycaster(origin, this.#point(2).sub(origin).normalize());
    if (random.chance(0.3)) raycaster.near = random.between(0, 4);
    if (random.chance(0.3)) raycaster.far = raycaster.near + random.between(0, 8);
    raycaster.layers.mask = random.pick([1, 1, 2, 1 << 31, -1, -1, -1]);
    raycaster.params.Line.threshold = raycaster.params.Points.threshold = 0.3;
    const camera = (raycaster.camera = new this.#THREE.PerspectiveCamera());
    camera.position.copy(origin);
    camera.lookAt(0, 0, 0);
    camera.updateMatrixWorld();
    return raycaster;
  }

  #point(reach: number): Vector3 {
    return new this.#THREE.Vector3(...[0, 1, 2].map(() => this.#random.between(-reach, reach)));
  }

  /** Some are mirrored, and a few meshes have no size. */
  #place<Placed extends Object3D>(object: Placed, reach = 2): Placed {
    const random = this.#random;
    object.position.copy(this.#point(reach));
    object.rotation.setFromVector3(this.#point(3));
    object.scale.copy(this.#point(0.3).addScalar(1));
    if (random.chance(0.25)) object.scale.x *= -1;
    if ('isMesh' in object && object.children.length === 0 && random.chance(0.05)) object.scale.setScalar(0);
    object.updateMatrix();
    return object;
  }

  #matrix(): three.Matrix4 {
    return this.#place(this.#mesh()).matrix;
  }

  #newGeometry(): BufferGeometry {
    const [THREE, random] = [this.#THREE, this.#random];
    let geometry = random.pick<() => BufferGeometry>([
      () => new THREE.BoxGeometry(1.5, 1.5, 1.5),
      () => new THREE.SphereGeometry(0.9, random.integer(3, 7), random.integer(2, 5)),
      () => new THREE.CylinderGeometry(0.4, 0.9, 1.8, random.integer(3, 8)),
    ])();
    if (random.chance(0.3)) geometry = geometry.toNonIndexed();
    if (random.chance(0.3)) geometry.setAttribute('uv1', geometry.attributes.uv.clone());
    if (random.chance(0.2)) geometry.deleteAttribute('normal');
    const position = geometry.attributes.position as BufferAttribute;
    if (random.chance(0.5)) {
      geometry.morphTargetsRelative = random.chance(0.5);
      geometry.morphAttributes.position = [0, 1].map(() =>
        position.clone().applyMatrix4(new THREE.Matrix4().setPosition(this.#point(1)).scale(this.#point(1))),
      );
    }
    return geometry.setAttribute('position', random.pick(STORAGES)(THREE, position));
  }

  #material(): Material | Material[] {
    const { MeshBasicMaterial, FrontSide, BackSide, DoubleSide } = this.#THREE;
    const one = (): Material =>
      new MeshBasicMaterial({ side: this.#random.pick([FrontSide, BackSide, DoubleSide]) });
    return this.#random.chance(0.3) ? Array.from({ length: 6 }, one) : one();
  }

  #mesh(): Mesh {
    return new this.#THREE.Mesh(this.#random.pick(this.#geometries), this.#material());
  }

  #makers(): (() => Object3D)[] {
    const THREE = this.#THREE;
    const path = (): BufferGeometry =>
      new THREE.BufferGeometry().setFromPoints([0, 1, 2, 3].map(() => this.#point(2)));
    return [
      () => this.#mesh(),
      () => new THREE.Mesh(this.#newGeometry(), this.#material()),
      () => new THREE.Group().add(this.#place(this.#mesh(), 1)),
      () => createSkinned(THREE, this.#material()),
      () => {
        const mesh = new THREE.InstancedMesh(this.#random.pick(this.#geometries), this.#material(), 5);
        for (let i = 0; i < 5; i++) mesh.setMatrixAt(i, this.#matrix());
        return mesh;
      },
      () => {
        const batch = new THREE.BatchedMesh(8, 200, 400, [this.#material()].flat()[0]);
        this.#idsOf.set(batch, []);
        for (const geometry of [new THREE.BoxGeometry(), new THREE.ConeGeometry(1, 1, 4)])
          batch.addGeometry(geometry, 40, 60);
        for (let i = 0; i < 4; i++) this.#addInstance(batch);
        return batch;
      },
      () => new THREE.LOD().addLevel(this.#mesh(), 0).addLevel(this.#place(this.#mesh(), 0.5), 6),
      () => new THREE.Line(path()),
      () => new THREE.Points(path()),
      () => new THREE.Sprite(),
    ];
  }

  #addInstance(batch: BatchedMesh): void {
    const ids = this.#idsOf.get(batch)!;
    if (ids.length === batch.maxInstanceCount) return;
    ids.push(batch.addInstance(this.#random.integer(0, 1)));
    batch.setMatrixAt(ids.at(-1)!, this.#matrix());
  }

  #objects(): Object3D[] {
    const found: Object3D[] = [];
    this.root.traverse((object) => object !== this.root && object.type !== 'Bone' && found.push(object));
    return found;
  }

  #add(object: Object3D): void {
    const parents = this.root.children.filter(({ scale }) => scale.x !== 0);
    const isNested = parents.length > 0 && this.#random.chance(0.3);
    (isNested ? this.#random.pick(parents) : this.root).add(this.#place(object));
  }

  /** Gives an object a `raycast` that may hide its descendants or, more often, takes that away. */
  #override(object: Object3D): void {
    const hadOne = Object.hasOwn(object, 'raycast');
    Reflect.deleteProperty(object, 'raycast');
    if (hadOne || this.#random.chance(0.7)) return;
    const inherited = object.raycast.bind(object);
    const stopsWithin = this.#random.pick([0, 6, Infinity]);
    object.raycast = (raycaster, hits) => {
      if (stopsWithin < Infinity) inherited(raycaster, hits);
      return raycaster.ray.origin.length() > stopsWithin;
    };
  }

  /** Every edit that suits one of the objects. */
  #editsOf(objects: Object3D[]): (() => unknown)[] {
    const [THREE, random] = [this.#THREE, this.#random];
    const on = <Of>(suited: Of[], ...edits: ((object: Of) => unknown)[]): (() => unknown)[] =>
      suited.length === 0 ? [] : edits.map((edit) => () => edit(random.pick(suited)));
    const meshes = objects.filter((object) => 'isMesh' in object && !this.#idsOf.has(object)) as Mesh[];
    const batches = objects.filter((object) => this.#idsOf.has(object)) as BatchedMesh[];
    const idsOf = (batch: BatchedMesh): number[] => this.#idsOf.get(batch)!;
    return [
      ...on(
        objects,
        (object) => this.#place(object),
        (object) => this.root.add(object),
        (object) => (object.visible = !object.visible),
        (object) => (object.layers.mask = random.pick([1, 1, 2, 3, 1 << 31, -1])),
        (object) => object.parent!.children.reverse(),
        (object) => this.#override(object),
      ),
      ...on(
        meshes,
        (mesh) => Object.assign(mesh, { material: random.chance(0.1) ? undefined : this.#material() }),
        ({ geometry }) => geometry.setDrawRange(...random.pick(DRAW_RANGES)),
        ({ geometry }) => {
          if (geometry.groups.length > 6) geometry.clearGroups();
          geometry.addGroup(3 * random.integer(0, 6), 3 * random.integer(0, 9), random.integer(0, 5));
        },
        ({ geometry }) => {
          const { position } = geometry.attributes;
          position.setXYZ(random.integer(0, position.count - 1), ...this.#point(1).toArray());
          position.needsUpdate = true;
        },
        ({ geometry: { index } }) => index?.array.reverse() && (index.needsUpdate = true),
      ),
      ...on(
        meshes.filter((mesh) => !('isSkinnedMesh' in mesh)),
        (mesh) => {
          mesh.geometry = random.chance(0.5) ? random.pick(this.#geometries) : this.#newGeometry();
          mesh.updateMorphTargets();
        },
      ),
      ...on(
        meshes.filter((mesh) => mesh.morphTargetInfluences),
        (mesh) => (mesh.morphTargetInfluences![random.integer(0, 1)] = random.pick([0, 0.4, 1, -1.5])),
      ),
      ...on(
        meshes.filter((mesh) => 'isSkinnedMesh' in mesh) as SkinnedMesh[],
        ({ skeleton }) => this.#place(random.pick(skeleton.bones), 0.7),
        (mesh) => (mesh.bindMode = random.pick(['attached', 'detached'] as const)),
      ),
      ...on(
        meshes.filter((mesh) => 'isInstancedMesh' in mesh) as InstancedMesh[],
        (mesh) => mesh.setMatrixAt(random.integer(0, 4), this.#matrix()),
        (mesh) => (mesh.count = random.integer(0, 5)),
        (mesh) =>
          (mesh.instanceMatrix = new THREE.InstancedBufferAttribute(mesh.instanceMatrix.array.slice(), 16)),
      ),
      ...on(
        batches,
        (batch) => this.#addInstance(batch),
        (batch) => Object.assign(batch, { material: this.#material() }),
        (batch) =>
          batch.setGeometryAt(random.integer(0, 1), new THREE.ConeGeometry(1, 1.5, random.integer(3, 6))),
      ),
      ...on(
        batches.filter((batch) => idsOf(batch).length > 0),
        (batch) =>
          batch.deleteInstance(idsOf(batch).splice(random.integer(0, idsOf(batch).length - 1), 1)[0]),
        (batch) => batch.setMatrixAt(random.pick(idsOf(batch)), this.#matrix()),
        (batch) => batch.setVisibleAt(random.pick(idsOf(batch)), random.chance(0.5)),
        (batch) => batch.setGeometryIdAt(random.pick(idsOf(batch)), random.integer(0, 1)),
      ),
    ];
  }
}
