// Finds what would make a cull drop something that three.js draws, or draw it differently.

import {
  type BufferGeometry,
  type InstancedMesh,
  LessDepth,
  LessEqualDepth,
  type Material,
  NoBlending,
  NodeMaterial,
  NormalBlending,
} from 'three/webgpu';
import { isPerInstance } from './internals.ts';

/** These move vertices within the mesh's space, so a distance can bound them. */
const DISPLACING = ['positionNode', 'castShadowPositionNode', 'geometryNode', 'displacementMap'];
/** A class of material that replaces one of these puts vertices on the screen in its own way, as a sprite does. */
const PROJECTING = ['setupVertex', 'setupPositionView', 'setupModelViewProjection'];

const NEEDS_BOUND = 'which moves vertices; give the farthest that one can move as maxDisplacement';

function replaces(material: Material, method: string): boolean {
  return method in material && Reflect.get(material, method) !== Reflect.get(NodeMaterial.prototype, method);
}

/** `bounded` is whether the caller has said how far vertices can move. */
export function obstacleInMaterial(material: Material, bounded: boolean): string | undefined {
  const projecting = Reflect.get(material, 'vertexNode')
    ? 'vertexNode'
    : PROJECTING.find((method) => replaces(material, method));
  if (projecting) return `a ${material.type} has its own ${projecting}, so no bounds can say where it draws`;
  if (bounded) return undefined;
  const displacing = replaces(material, 'setupPosition')
    ? 'setupPosition'
    : DISPLACING.find((key) => Reflect.get(material, key));
  return displacing && `a ${material.type} has a ${displacing}, ${NEEDS_BOUND}`;
}

/** Whether a hidden instance leaves no mark, its depth is within its bounds, and the order of instances is of no account. */
export function allowsOcclusion(material: Material): boolean {
  const { depthTest, depthWrite, depthFunc, blending } = material;
  return (
    depthTest &&
    depthWrite &&
    (depthFunc === LessEqualDepth || depthFunc === LessDepth) &&
    (blending === NoBlending || (blending === NormalBlending && !material.transparent)) &&
    !material.polygonOffset &&
    !material.stencilWrite &&
    // A line can cover pixels that are outside its bounds.
    !Reflect.get(material, 'wireframe')
  );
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
