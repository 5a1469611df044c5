// A crowd's own copies of a model's geometries, which it can free without harm to the model.

import { BufferAttribute, BufferGeometry, InterleavedBuffer, InterleavedBufferAttribute } from 'three/webgpu';
import type { RigMesh } from '../../rig/mesh.ts';
import { floatsOf } from '../rig.ts';
import type { Shape } from './model.ts';

/** The glTF loader's names for the joints and weights after the first four. */
const LATER_SETS = /^(joints|weights)_\d+$/;

function withLayoutOf({ groups, drawRange }: BufferGeometry): BufferGeometry {
  const geometry = new BufferGeometry();
  for (const { start, count, materialIndex } of groups) geometry.addGroup(start, count, materialIndex);
  geometry.setDrawRange(drawRange.start, drawRange.count);
  return geometry;
}

/**
 * All the attributes are floats in one buffer, which leaves room for the list of characters however many a file has.
 * `skinIndex` counts the skeleton's joints. There are no morph attributes, so three.js adds no morphing of its own.
 */
export function copyGeometry({ geometry: source, drawn, vertices }: Shape, skinned: boolean): BufferGeometry {
  const { count } = source.attributes.position;
  const own: Record<string, ArrayLike<number>> = skinned
    ? { skinIndex: vertices.joints, skinWeight: vertices.weights }
    : {};
  const columns = Object.entries(source.attributes)
    .filter(([name]) => !LATER_SETS.test(name))
    .map(([name, attribute]) => {
      const size = name in own ? 4 : attribute.itemSize;
      return { name, size, values: own[name] ?? floatsOf(attribute, size) };
    });
  const stride = columns.reduce((sum, { size }) => sum + size, 0);
  const buffer = new InterleavedBuffer(new Float32Array(count * stride), stride);
  const geometry = withLayoutOf(source);
  let offset = 0;
  for (const { name, size, values } of columns) {
    for (let i = 0; i < count; i++)
      for (let k = 0; k < size; k++) buffer.array[i * stride + offset + k] = values[i * size + k];
    geometry.setAttribute(name, new InterleavedBufferAttribute(buffer, size, offset));
    offset += size;
  }
  if (!drawn) geometry.setDrawRange(0, 0);
  return geometry.setIndex(source.index?.clone() ?? null);
}

/** The same vertices, with each triangle wound the other way, as a mirrored character needs. */
export function reverseWinding(source: BufferGeometry): BufferGeometry {
  const { index, attributes } = source;
  const geometry = withLayoutOf(source);
  for (const [name, attribute] of Object.entries(attributes)) geometry.setAttribute(name, attribute);
  const order = Uint32Array.from(
    { length: (index ?? attributes.position).count },
    (_, i) => index?.getX(i) ?? i,
  );
  for (let i = 0; i + 2 < order.length; i += 3) [order[i + 1], order[i + 2]] = [order[i + 2], order[i + 1]];
  return geometry.setIndex(new BufferAttribute(order, 1));
}

/** For each morph target and each vertex, a vec4f to add to its position and, if any target has them, one for its normal. */
export interface MorphOffsets {
  readonly floats: Float32Array<ArrayBuffer>;
  readonly targetCount: number;
  readonly vertexCount: number;
  readonly hasNormals: boolean;
  /** The index, among a character's morph weights, of the first target's. */
  readonly firstMorph: number;
}

export function packMorphs({ positions, morphTargets, firstMorph }: RigMesh): MorphOffsets | undefined {
  if (!morphTargets) return undefined;
  const vertexCount = positions.length / 3;
  const hasNormals = morphTargets.some(({ normals }) => normals);
  const stride = hasNormals ? 8 : 4;
  const floats = new Float32Array(morphTargets.length * vertexCount * stride);
  morphTargets.forEach((target, t) =>
    [target.positions, target.normals].forEach((offsets, part) => {
      for (let i = 0; offsets && i < vertexCount; i++)
        for (let k = 0; k < 3; k++)
          floats[(t * vertexCount + i) * stride + 4 * part + k] = offsets[3 * i + k];
    }),
  );
  return { floats, targetCount: morphTargets.length, vertexCount, hasNormals, firstMorph: firstMorph! };
}
