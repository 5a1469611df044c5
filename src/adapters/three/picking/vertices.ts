// Where a mesh's vertices are in its own space, as its `getVertexPosition` has them. That method multiplies matrices
// afresh for each weight of each vertex, which is too slow for every frame.

import type { BufferGeometry, Float16BufferAttribute, Matrix4, Mesh, SkinnedMesh } from 'three';
import { type Attribute, copyIfChanged, MATRIX, type Stamp } from './changes.ts';

/** The vertices from `first` up to `end`. */
export interface Span {
  readonly first: number;
  readonly end: number;
}

const WEIGHTS = 4;

/** Three or four numbers for each vertex. It may be a view of the attribute's own array. */
export function numbersOf(attribute: Attribute, width: number, { first, end }: Span): ArrayLike<number> {
  const isPlain =
    attribute.itemSize === width &&
    !attribute.normalized &&
    !('isInterleavedBufferAttribute' in attribute) &&
    !(attribute as Float16BufferAttribute & { isFloat16BufferAttribute?: true }).isFloat16BufferAttribute;
  if (isPlain) return attribute.array.subarray(width * first, width * end);
  const numbers = new Float64Array(width * (end - first));
  for (let vertex = first, at = 0; vertex < end; vertex++, at += width) {
    numbers[at] = attribute.getX(vertex);
    numbers[at + 1] = attribute.getY(vertex);
    numbers[at + 2] = attribute.getZ(vertex);
    if (width > 3) numbers[at + 3] = attribute.getW(vertex);
  }
  return numbers;
}

const isSkinned = (mesh: Mesh): mesh is SkinnedMesh => (mesh as SkinnedMesh).isSkinnedMesh === true;

/** Whether a mesh's vertices may be elsewhere than its geometry has them. */
export function isDeformed(mesh: Mesh): boolean {
  if (isSkinned(mesh)) return true;
  const influences = mesh.morphTargetInfluences;
  return !!influences && !!mesh.geometry.morphAttributes.position && influences.some((x) => x !== 0);
}

/** The morphs and bones of one mesh. */
export class Deformation {
  readonly #mesh: Mesh;
  /** The bind matrix and its inverse, and then each bone's world matrix and inverse, as they were last noted. */
  #matrices = new Float64Array(0);

  constructor(mesh: Mesh) {
    this.#mesh = mesh;
  }

  /** Notes all that moves the vertices, apart from their positions. */
  note({ attributes, morphAttributes, morphTargetsRelative }: BufferGeometry, stamp: Stamp): void {
    const mesh = this.#mesh;
    const influences = mesh.morphTargetInfluences;
    const targets = (influences && morphAttributes.position) ?? [];
    stamp.note(morphTargetsRelative);
    stamp.note(targets.length);
    for (let i = 0; i < targets.length; i++) {
      stamp.note(influences![i]);
      if (influences![i] !== 0) stamp.noteAttribute(targets[i]);
    }
    if (!isSkinned(mesh)) return;
    stamp.noteAttribute(attributes.skinIndex);
    stamp.noteAttribute(attributes.skinWeight);
    stamp.note(mesh.skeleton?.bones.length);
    if (mesh.skeleton && this.#haveBonesMoved(mesh)) stamp.hasChanged = true;
  }

  #haveBonesMoved({
    bindMatrix,
    bindMatrixInverse,
    skeleton: { bones, boneInverses },
  }: SkinnedMesh): boolean {
    const length = 2 * MATRIX * (1 + bones.length);
    if (this.#matrices.length !== length) this.#matrices = new Float64Array(length);
    let haveMoved = false;
    const see = (matrix: Matrix4 | undefined, place: number): void => {
      if (matrix && copyIfChanged(matrix.elements, this.#matrices, MATRIX * place)) haveMoved = true;
    };
    see(bindMatrix, 0);
    see(bindMatrixInverse, 1);
    for (let bone = 0; bone < bones.length; bone++) {
      see(bones[bone]?.matrixWorld, 2 + 2 * bone);
      see(boneInverses[bone], 3 + 2 * bone);
    }
    return haveMoved;
  }

  /** The deformed positions of those vertices. */
  apply(geometry: BufferGeometry, rest: ArrayLike<number>, span: Span): Float64Array {
    const mesh = this.#mesh;
    const positions = new Float64Array(rest);
    const influences = mesh.morphTargetInfluences;
    const restShare = geometry.morphTargetsRelative ? 0 : 1;
    for (const [i, target] of ((influences && geometry.morphAttributes.position) ?? []).entries()) {
      const influence = influences![i];
      if (influence === 0) continue;
      const moved = numbersOf(target, 3, span);
      for (let k = 0; k < positions.length; k++) positions[k] += influence * (moved[k] - restShare * rest[k]);
    }
    if (!isSkinned(mesh)) return positions;
    const { skinIndex, skinWeight } = geometry.attributes;
    // Such a mesh cannot be drawn yet, so it is nowhere.
    if (!mesh.skeleton || !skinIndex?.array || !skinWeight?.array) return positions.fill(NaN);
    skin(positions, mesh, numbersOf(skinIndex, WEIGHTS, span), numbersOf(skinWeight, WEIGHTS, span));
    return positions;
  }
}

/**
 * Each bone's whole transform, but for the translation of `bindMatrixInverse`. three.js adds that once, whatever a
 * vertex's weights sum to.
 */
function paletteOf({ bindMatrix, bindMatrixInverse, skeleton }: SkinnedMesh): Float64Array {
  const { bones, boneInverses } = skeleton;
  const palette = new Float64Array(MATRIX * bones.length).fill(NaN);
  const unbind = bindMatrixInverse.clone().setPosition(0, 0, 0);
  const product = unbind.clone();
  bones.forEach((bone, i) => {
    if (!bone || !boneInverses[i]) return;
    product.multiplyMatrices(bone.matrixWorld, boneInverses[i]).multiply(bindMatrix).premultiply(unbind);
    palette.set(product.elements, MATRIX * i);
  });
  return palette;
}

function skin(
  positions: Float64Array,
  mesh: SkinnedMesh,
  joints: ArrayLike<number>,
  weights: ArrayLike<number>,
): void {
  const m = paletteOf(mesh);
  const [shiftX, shiftY, shiftZ] = mesh.bindMatrixInverse.elements.slice(12);
  for (let at = 0, k = 0; at < positions.length; at += 3) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    let sumX = shiftX;
    let sumY = shiftY;
    let sumZ = shiftZ;
    for (const end = k + WEIGHTS; k < end; k++) {
      const weight = weights[k];
      if (weight === 0) continue;
      const bone = MATRIX * joints[k];
      sumX += weight * (m[bone] * x + m[bone + 4] * y + m[bone + 8] * z + m[bone + 12]);
      sumY += weight * (m[bone + 1] * x + m[bone + 5] * y + m[bone + 9] * z + m[bone + 13]);
      sumZ += weight * (m[bone + 2] * x + m[bone + 6] * y + m[bone + 10] * z + m[bone + 14]);
    }
    positions[at] = sumX;
    positions[at + 1] = sumY;
    positions[at + 2] = sumZ;
  }
}
