// Finds what would make a cull drop something that three.js draws, or draw it differently.

import * as three from 'three/webgpu';
import type { BufferGeometry, Camera, InstancedMesh, Material, Object3D, WebGPURenderer } from 'three/webgpu';
import type { InstanceDraw, InstanceInput, InstanceShader } from '../draw.ts';
import { isPerInstance } from '../internals.ts';
import { FROM_SECOND_COPY } from '../version.ts';

export type DeviceLimits = Pick<
  GPUSupportedLimits,
  'maxStorageBufferBindingSize' | 'maxVertexAttributes' | 'maxVertexBuffers'
>;

/** These move vertices within the mesh's space, so a distance can bound them. */
const DISPLACING = ['positionNode', 'castShadowPositionNode', 'geometryNode', 'displacementMap'];
/** A class of material that replaces one of these puts vertices on the screen in its own way, as a sprite does. */
const PROJECTING = ['setupVertex', 'setupPositionView', 'setupModelViewProjection'];
/** These size what they draw on the screen. A classic material has only the flag, until the renderer converts it. */
const SCREEN_SIZED = ['isSpriteMaterial', 'isPointsMaterial', 'isLine2NodeMaterial'];

/** An older three.js does not export it, and a bundler warns of any use of the name. */
const MATERIAL_BLENDING: typeof three.MaterialBlending = 6;

const MATRIX_BYTES = 64;
/** The last row of an affine matrix is off by this little after an inversion in f32. */
const AFFINE_TOLERANCE = 2 ** -22;

/** It is within the range that a view's origin may have. */
const FARTHEST_EYE = 2 ** 38;

const NEEDS_BOUND = 'which moves vertices; give the farthest that one can move as maxDisplacement';

function replaces(material: Material, method: string): boolean {
  return (
    method in material && Reflect.get(material, method) !== Reflect.get(three.NodeMaterial.prototype, method)
  );
}

/** `bounded` is whether the caller has said how far vertices can move. */
export function obstacleInMaterial(material: Material, bounded: boolean): string | undefined {
  if ('isNodeMaterial' in material && !(material instanceof three.NodeMaterial))
    return `a ${material.type} ${FROM_SECOND_COPY}`;
  const projecting = Reflect.get(material, 'vertexNode')
    ? 'vertexNode'
    : PROJECTING.find((method) => replaces(material, method));
  if (projecting) return `a ${material.type} has its own ${projecting}, so no bounds can say where it draws`;
  if (SCREEN_SIZED.some((flag) => flag in material))
    return `a ${material.type} places its vertices on the screen, so no bounds can say where it draws`;
  if (bounded) return undefined;
  const displacing = replaces(material, 'setupPosition')
    ? 'setupPosition'
    : DISPLACING.find((key) => Reflect.get(material, key));
  return displacing && `a ${material.type} has a ${displacing}, ${NEEDS_BOUND}`;
}

/** Whether the nearest fragment alone leaves a mark. */
function isOpaque({
  depthTest,
  depthWrite,
  depthFunc,
  blending,
  transparent,
  stencilWrite,
}: Material): boolean {
  return (
    depthTest &&
    depthWrite &&
    (depthFunc === three.LessEqualDepth || depthFunc === three.LessDepth) &&
    (blending === three.NoBlending || (blending === three.NormalBlending && !transparent)) &&
    !stencilWrite
  );
}

/** Whether a hidden instance leaves no mark, its depth is within its bounds, and the order of instances is of no account. */
export function allowsOcclusion({ material, hasFragmentEffect }: InstanceDraw): boolean {
  // A line can cover pixels that are outside its bounds.
  return (
    isOpaque(material) && !hasFragmentEffect && !material.polygonOffset && !Reflect.get(material, 'wireframe')
  );
}

/** Draws for which this is equal may change places. It is NaN for one that must keep its place among all the others. */
export function orderOf({ renderOrder }: Object3D, material: Material): number {
  return isOpaque(material) && material.colorWrite ? renderOrder : NaN;
}

/** Whether one of several render targets has a blending of its own, through which a hidden instance could show. */
export function blendsOutputs(renderer: WebGPURenderer): boolean {
  const mrt = renderer.getMRT();
  if (!mrt) return false;
  return (renderer.getRenderTarget()?.textures ?? []).some(({ name }) => {
    const { blending } = mrt.getBlendMode(name);
    return blending !== three.NoBlending && blending !== MATERIAL_BLENDING;
  });
}

export function obstacleInMesh(
  mesh: InstancedMesh,
  limits: DeviceLimits,
  bounded: boolean,
): string | undefined {
  const { instanceMatrix, matrixWorld } = mesh;
  if (!instanceMatrix?.isInstancedBufferAttribute || !(instanceMatrix.array instanceof Float32Array))
    return "the mesh's instanceMatrix is not an InstancedBufferAttribute of a Float32Array";
  const most = Math.floor(limits.maxStorageBufferBindingSize / MATRIX_BYTES);
  if (instanceMatrix.count > most)
    return `the mesh has room for ${instanceMatrix.count} instances, and the device's maxStorageBufferBindingSize holds ${most}`;
  if ('isBatchedMesh' in mesh) return 'the mesh is a BatchedMesh, which has draws of its own';
  if (Reflect.get(mesh, 'occlusionTest'))
    return 'the mesh has an occlusionTest, which three.js answers only for a mesh that it draws itself';
  // A matrix with a NaN passes, and shows nothing.
  const { 3: x, 7: y, 11: z, 15: w } = matrixWorld.elements;
  if (Math.hypot(x, y, z, w - 1) > AFFINE_TOLERANCE)
    return "the mesh's matrixWorld is a projection, as for a planar shadow, so it does not keep bounds";
  if ('isSkinnedMesh' in mesh && !bounded) return `the mesh has a skeleton, ${NEEDS_BOUND}`;
  return undefined;
}

export function obstacleInCamera(camera: Camera): string | undefined {
  if ('isArrayCamera' in camera) return 'an ArrayCamera draws all of its views from one list';
  return obstacleInEye(camera);
}

/** Of a camera that only chooses the levels. */
export function obstacleInEye({ matrixWorld }: Camera): string | undefined {
  const { 12: x, 13: y, 14: z } = matrixWorld.elements;
  return Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > FARTHEST_EYE
    ? `a camera is more than ${FARTHEST_EYE} units from the origin`
    : undefined;
}

export function obstacleInShader(
  shader: InstanceShader,
  limits: DeviceLimits,
  bounded: boolean,
): string | undefined {
  if (shader.vertexBufferCount > limits.maxVertexBuffers)
    return `with the list of instances, the mesh needs ${shader.vertexBufferCount} vertex buffers, and the device has ${limits.maxVertexBuffers}; interleave some attributes`;
  if (shader.attributeCount > limits.maxVertexAttributes)
    return `with the list of instances, the mesh needs ${shader.attributeCount} vertex attributes, and the device has ${limits.maxVertexAttributes}`;
  if (shader.movesVertices && !bounded) return `a node assigns to positionLocal, ${NEEDS_BOUND}`;
  return undefined;
}

export function obstacleInDraw(
  { inputs }: InstanceDraw,
  mesh: InstancedMesh,
  limits: DeviceLimits,
): string | undefined {
  const bytesOf = ({ source, width }: InstanceInput): number =>
    4 * Math.max(source?.words ?? 0, width * mesh.instanceMatrix.count);
  return inputs.some((input) => bytesOf(input) > limits.maxStorageBufferBindingSize)
    ? "an instanced attribute is larger than the device's maxStorageBufferBindingSize"
    : undefined;
}

const materialsOf = ({ groups }: BufferGeometry): Set<number | undefined> =>
  new Set(groups.map(({ materialIndex }) => materialIndex));

/** `geometry` is the mesh's own, or that of one of its levels. */
export function obstacleInGeometry(
  mesh: InstancedMesh,
  geometry: BufferGeometry,
  bounded: boolean,
): string | undefined {
  const { position } = geometry.attributes;
  if (!position) return 'a geometry has no position attribute, so it has no bounds';
  if ('isStorageBufferAttribute' in position && !bounded)
    return `a geometry has its positions in a storage buffer for a shader, ${NEEDS_BOUND}`;
  if (geometry.morphAttributes.position && !bounded) return `a geometry has a morph target, ${NEEDS_BOUND}`;
  if (geometry.indirect) return 'a geometry has an indirect draw of its own';
  if (geometry === mesh.geometry) return undefined;

  for (const [name, attribute] of Object.entries(mesh.geometry.attributes)) {
    if (isPerInstance('data' in attribute ? attribute.data : attribute) && !geometry.hasAttribute(name))
      return `a level's geometry lacks the mesh's instanced attribute "${name}"; set the same attribute on it`;
  }
  if (!Array.isArray(mesh.material)) return undefined;
  const known = materialsOf(mesh.geometry);
  if (geometry.groups.length === 0 || [...materialsOf(geometry)].some((index) => !known.has(index)))
    return "the mesh has several materials, so each level's geometry must have groups, of materials that the mesh's own uses";
  return undefined;
}
