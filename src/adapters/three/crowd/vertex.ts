// What a crowd's vertex shaders do before their material's own work: morph, skin and place a vertex.

import {
  attribute,
  If,
  instanceIndex,
  Loop,
  mat3,
  normalGeometry,
  normalLocal,
  positionGeometry,
  positionLocal,
  positionPrevious,
  select,
  tangentGeometry,
  tangentLocal,
  uint,
  uniform,
  uvec4,
  vec3,
  vec4,
  vertexIndex,
} from 'three/tsl';
import type { BufferGeometry, Node } from 'three/webgpu';
import type { Skeleton } from '../../../structures/animation/skeleton.ts';
import { mat4Blend4, mat4Determinant, mat4TransformNormal, mat4Transpose } from '../nodes.generated.ts';
import type { MorphOffsets } from './geometry.ts';
import type { ModelPart } from './model.ts';
import type { Frame, Poses } from './poses.ts';

/** Reads an element of a storage buffer in a shader. */
export type Load = <Type extends 'float' | 'vec4' | 'mat4'>(
  buffer: GPUBuffer,
  type: Type,
  index: Node<'uint'>,
) => Node<Type>;

/** All that the shader of one geometry depends on. */
export interface Surface {
  readonly skeleton: Skeleton;
  readonly part: ModelPart;
  readonly geometry: BufferGeometry;
  readonly morphs: (Omit<MorphOffsets, 'floats'> & { readonly buffer: GPUBuffer }) | undefined;
  /** Whether the geometry is wound for the characters in which the mesh is mirrored, or for the others. */
  readonly mirrored: boolean;
  readonly poses: Poses;
  readonly load: Load;
}

/** Vertices that are put here make no triangle, even if a material then moves them a little. */
const NOWHERE = 2 ** 50;

/** What differs from mesh to mesh is not in the shader's text, so that meshes with like materials share a pipeline. */
const uintOf = (value: number): Node<'uint'> => uniform(value, 'uint');

/** Adds the morph targets' offsets to a position and, if one is given, a normal. */
function morph({ skeleton, morphs, load }: Surface, frame: Frame, vectors: readonly Node<'vec3'>[]): void {
  if (!morphs) return;
  const { buffer, targetCount, vertexCount, hasNormals, firstMorph } = morphs;
  const width = hasNormals ? 2 : 1;
  Loop(targetCount, ({ i }) => {
    const index = instanceIndex.mul(uintOf(skeleton.morphCount)).add(uintOf(firstMorph)).add(uint(i));
    const weight = load(frame.morphWeights, 'float', index).toVar();
    If(weight.notEqual(0), () => {
      const first = uint(i).mul(uintOf(vertexCount)).add(vertexIndex).mul(width);
      vectors
        .slice(0, width)
        .forEach((vector, k) => vector.addAssign(load(buffer, 'vec4', first.add(k)).xyz.mul(weight)));
    });
  });
}

/** `own` is the mesh's matrix in the model, and `skin` the vertex's. They are the same unless the mesh is skinned. */
function matricesOf(
  { skeleton, part, load }: Surface,
  frame: Frame,
): Record<'transform' | 'own' | 'skin', Node<'mat4'>> {
  const jointCount = uintOf(skeleton.jointCount);
  const matrixOf = (joint: Node<'uint'>): Node<'mat4'> =>
    load(frame.matrices, 'mat4', instanceIndex.mul(jointCount).add(joint));
  const transform = load(frame.transforms, 'mat4', instanceIndex).toVar();
  const own = matrixOf(uintOf(part.joint)).toVar();
  if (!part.skinned) return { transform, own, skin: own };
  const { x, y, z, w } = uvec4(attribute<'vec4'>('skinIndex', 'vec4')).toVar();
  const weights = attribute<'vec4'>('skinWeight', 'vec4');
  return {
    transform,
    own,
    skin: mat4Blend4(matrixOf(x), matrixOf(y), matrixOf(z), matrixOf(w), weights).toVar(),
  };
}

/** It stores to `positionLocal` once, as the matrix of an instance does. */
export function poseVertex(surface: Surface, withPrevious: boolean): void {
  const { part, geometry, mirrored, poses } = surface;
  const position = positionGeometry.toVar();
  const normal = geometry.hasAttribute('normal') ? normalGeometry.toVar() : undefined;
  morph(surface, poses.current, normal ? [position, normal] : [position]);
  const { transform, own, skin } = matricesOf(surface, poses.current);
  const placed = transform.mul(own).toVar();

  // three.js winds a mesh by the sign of its own matrix, and shows no skinned mesh whose matrix it cannot invert.
  const volume = mat4Determinant(placed).toVar();
  const unmirrored = part.skinned ? volume.greaterThan(0) : volume.greaterThanEqual(0);
  const posed = transform.mul(skin.mul(vec4(position, 1))).xyz.toVar();
  const isTwin = uintOf(Number(mirrored)).equal(1);
  const shown = isTwin.and(volume.lessThan(0)).or(isTwin.not().and(unmirrored));
  positionLocal.assign(select(shown, posed, vec3(NOWHERE)));

  if (normal) {
    // As in three.js, the skin moves a normal like a direction in the mesh's own space. The transpose leads back there.
    const inMesh = part.skinned ? mat4TransformNormal(mat4Transpose(own), mat3(skin).mul(normal)) : normal;
    normalLocal.assign(mat4TransformNormal(placed, inMesh));
  }
  if (geometry.hasAttribute('tangent'))
    tangentLocal.assign(mat3(transform).mul(mat3(skin).mul(tangentGeometry.xyz)));

  if (!withPrevious) return;
  const earlier = positionGeometry.toVar();
  morph(surface, poses.previous, [earlier]);
  const before = matricesOf(surface, poses.previous);
  positionPrevious.assign(before.transform.mul(before.skin.mul(vec4(earlier, 1))).xyz);
}
