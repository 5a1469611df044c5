// The children of a crowd, as three.js and a program that traverses a scene find them.

import {
  Box3,
  type BufferGeometry,
  Matrix4,
  Mesh,
  type StorageInstancedBufferAttribute,
  type Vector3,
} from 'three/webgpu';
import { MATRIX_WORDS } from '../../../structures/animation/offsets.ts';

/** A twin always has its part's values of these. */
const FOLLOWED = [
  'material',
  'castShadow',
  'receiveShadow',
  'renderOrder',
  'layers',
  'onBeforeRender',
  'onAfterRender',
] as const;

/** Assignments to the property are ignored. */
function fix(object: object, key: string, get: () => unknown): void {
  Object.defineProperty(object, key, { get, set() {} });
}

/** It is not an `InstancedMesh`, since its shader places each character by itself. It only has what the culling reads of one. */
export class PartMesh extends Mesh {
  readonly instanceMatrix: StorageInstancedBufferAttribute;
  /** In the model's space. */
  private readonly restBox: Box3;
  /** What `getVertexPosition` gives the corners of. */
  private readonly measured = new Box3();

  constructor(geometry: BufferGeometry, instanceMatrix: StorageInstancedBufferAttribute, restBox: Box3) {
    super(geometry);
    this.instanceMatrix = instanceMatrix;
    this.restBox = restBox;
    fix(this, 'frustumCulled', () => false);
  }

  /** What `Box3.setFromObject` reads. The poses are only on the GPU, so it takes each character to be at rest. */
  get boundingBox(): Box3 {
    const [all, one, matrix] = [new Box3(), new Box3(), new Matrix4()];
    for (let i = 0; i < this.count; i++) {
      matrix.fromArray(this.instanceMatrix.array, MATRIX_WORDS * i);
      all.union(one.copy(this.restBox).applyMatrix4(matrix));
    }
    return all;
  }

  /** A precise `Box3.setFromObject` asks for each vertex in turn, and gets the box's corners, opposite ones in pairs. */
  override getVertexPosition(index: number, target: Vector3): Vector3 {
    if (index === 0) this.measured.copy(this.boundingBox);
    if (this.measured.isEmpty()) return target.setScalar(0);
    const { min, max } = this.measured;
    const end = (flip: number): Vector3 => ((index ^ flip) & 1 ? max : min);
    return target.set(end(0).x, end(index >> 1).y, end(index >> 2).z);
  }

  /** Its geometry is in no character's pose or place. */
  override raycast(): void {}

  /** Whatever `onBeforeRender` it is given, `last` runs after that. */
  alwaysBeforeRender(last: Mesh['onBeforeRender']): void {
    let hook = last;
    Object.defineProperty(this, 'onBeforeRender', {
      get: () => hook,
      set: (given: Mesh['onBeforeRender']) => {
        hook = (...call) => {
          given.apply(this, call);
          last(...call);
        };
      },
    });
  }

  /** Makes this the part's twin. A traversal comes to both, and what it sets on the twin must not undo the part's. */
  follow(part: PartMesh): void {
    for (const key of FOLLOWED) fix(this, key, () => Reflect.get(part, key));
    part.add(this);
  }
}
