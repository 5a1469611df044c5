// Reads a model and its clips for a crowd, and refuses what a crowd would not draw as three.js does.

import {
  type AnimationClip,
  Box3,
  type BufferGeometry,
  Matrix4,
  Mesh,
  type Object3D,
  type SkinnedMesh,
  Vector3,
} from 'three/webgpu';
import { mustBe } from '../../../core/describe.ts';
import { checkKeys } from '../../../core/options.ts';
import { type Clip, createClip } from '../../../structures/animation/clip.ts';
import type { Skeleton } from '../../../structures/animation/skeleton.ts';
import type { RigMesh } from '../../rig/mesh.ts';
import { labelOf, titleOf } from '../../rig/rig.ts';
import { isPerInstance } from '../internals.ts';
import { movesVertices } from '../rig-clip.ts';
import { readModelRig } from '../rig.ts';
import { type CrowdSettings, NAME } from './options.ts';
import type { CrowdClipSource } from './types.ts';

/** One mesh at one level of detail. */
export interface Shape {
  /** It is the mesh's own if the level leaves the mesh out. */
  readonly geometry: BufferGeometry;
  readonly drawn: boolean;
  /** It has only the first four joints of each vertex, since three.js uses no more. */
  readonly vertices: RigMesh;
}

export interface ModelPart {
  readonly mesh: Mesh;
  /** Whether it and all the nodes above it are. */
  readonly visible: boolean;
  readonly skinned: boolean;
  /** The joint whose skin matrix is the mesh's own matrix in the model. */
  readonly joint: number;
  /** Around its vertices at rest, in the model's space. */
  readonly restBox: Box3;
  readonly levels: readonly Shape[];
}

export interface Model {
  readonly skeleton: Skeleton;
  readonly parts: readonly ModelPart[];
  readonly animations: readonly AnimationClip[];
  /** The rest pose, and then one for each animation. */
  readonly clips: readonly Clip[];
  /** Whether some pose may turn a mesh inside out. */
  readonly mirrors: boolean;
}

interface ClipSource {
  readonly clip: AnimationClip;
  readonly scene: Object3D | undefined;
}

/** Each of these draws something, but not as one mesh does. */
const UNDRAWABLE = {
  isInstancedMesh: 'an InstancedMesh',
  isBatchedMesh: 'a BatchedMesh',
  isLine: 'a line',
  isPoints: 'a set of points',
  isSprite: 'a sprite',
  isLOD: 'a LOD; give its geometries as levels',
};

function refuse({ name }: Object3D, fault: string): never {
  throw new TypeError(`${NAME}: ${labelOf(name)} ${fault}`);
}

/** A mesh with no vertices draws nothing. Lights and cameras are only joints. */
function meshesOf(nodes: readonly Object3D[]): Mesh[] {
  for (const node of nodes)
    for (const [flag, kind] of Object.entries(UNDRAWABLE))
      if (Reflect.get(node, flag)) refuse(node, `cannot be drawn in a crowd, since it is ${kind}`);
  const meshes = (nodes as Mesh[]).filter((node) => node.isMesh && node.geometry.attributes.position?.count);
  if (meshes.length === 0) throw new RangeError(`${NAME}: model has no mesh; it must have at least one`);
  const within = new Set(nodes);
  for (const mesh of meshes) {
    if ((mesh as SkinnedMesh).skeleton?.bones.some((bone) => !within.has(bone)))
      refuse(mesh, 'has bones outside the model; give gltf.scene, or a copy made by SkeletonUtils.clone');
    if ([mesh.material].flat().some((material) => Reflect.get(material, 'displacementMap')))
      refuse(mesh, 'has a displacementMap, which a crowd cannot apply in the units of its mesh');
  }
  return meshes;
}

const isSkinned = (mesh: Mesh, { attributes }: BufferGeometry): boolean =>
  'isSkinnedMesh' in mesh && 'skinIndex' in attributes && 'skinWeight' in attributes;

const targetCountOf = ({ morphAttributes }: BufferGeometry): number =>
  Math.max(0, ...Object.values(morphAttributes).map(({ length }) => length));

function checkGeometry(mesh: Mesh, geometry: BufferGeometry, level: number): void {
  const has = geometry === mesh.geometry ? 'has a geometry' : `has a geometry at levels[${level}]`;
  const attributes = Object.values(geometry.attributes);
  if (!geometry.attributes.position?.count) refuse(mesh, `${has} with no positions`);
  if (geometry.indirect) refuse(mesh, `${has} with an indirect draw of its own`);
  if (attributes.some((attribute) => isPerInstance('data' in attribute ? attribute.data : attribute)))
    refuse(mesh, `${has} with an instanced attribute; in a node material, use instanceIndex`);
  if (attributes.some((attribute) => 'isStorageBufferAttribute' in attribute))
    refuse(mesh, `${has} with a storage attribute, and a crowd draws its own copy of the vertices`);
  if (geometry.morphAttributes.color && [mesh.material].flat().some(({ vertexColors }) => vertexColors))
    refuse(mesh, `${has} whose morph targets change colours, which a crowd cannot do`);
  if (isSkinned(mesh, mesh.geometry) && !isSkinned(mesh, geometry))
    refuse(mesh, `is skinned, but ${has} with no skinIndex or no skinWeight`);
  const [count, own] = [geometry, mesh.geometry].map(targetCountOf);
  if (count > 0 && count !== own)
    refuse(mesh, `${has} with ${count} morph targets; it must have none, or the mesh's ${own}`);
}

/** There is a `null` for each level that leaves the mesh out. */
function geometriesOf(
  mesh: Mesh,
  meshCount: number,
  given: CrowdSettings['geometries'],
): (BufferGeometry | null)[] {
  return given.map((source = () => mesh.geometry, level) => {
    const label = `${NAME}: levels[${level}].geometry`;
    if (typeof source !== 'function' && meshCount > 1)
      throw new TypeError(
        `${label} is one geometry, and the model has ${meshCount} meshes; it must be a function that gives each its own`,
      );
    const geometry = typeof source === 'function' ? source(mesh) : source;
    if (geometry !== null && !geometry?.isBufferGeometry)
      throw new TypeError(
        mustBe(`${label}'s result for ${labelOf(mesh.name)}`, geometry, 'a BufferGeometry or null'),
      );
    checkGeometry(mesh, geometry ?? mesh.geometry, level);
    return geometry;
  });
}

export function readClipSources(clips: readonly (AnimationClip | CrowdClipSource)[]): ClipSource[] {
  if (!Array.isArray(clips))
    throw new TypeError(mustBe(`${NAME}: clips`, clips, 'an array, such as gltf.animations'));
  return Array.from(clips, (given, i) => {
    if (given?.clip) checkKeys(`${NAME}: clips[${i}]`, given, ['clip', 'scene']);
    const { clip, scene } = given?.clip ? given : { clip: given, scene: undefined };
    if (!Array.isArray(clip?.tracks) || (clip !== given && !scene?.isObject3D))
      throw new TypeError(mustBe(`${NAME}: clips[${i}]`, given, 'an AnimationClip, or { clip, scene }'));
    const other = (clip as AnimationClip).tracks.find((track) => !movesVertices(track));
    if (other)
      throw new TypeError(
        `${NAME}: ${titleOf(clip.name)} has the track ${JSON.stringify(other.name)}, and a crowd plays only positions, rotations, scales and morph weights; take that track out`,
      );
    return { clip, scene };
  });
}

const hasNegativeScale = (node: Object3D): boolean =>
  node.matrixAutoUpdate ? Math.min(...node.scale) < 0 : node.matrix.determinant() < 0;

/** A spline's tangents are among its values, so this also finds one that dips below zero between its keys. */
const scalesNegatively = ({ tracks }: AnimationClip): boolean =>
  tracks.some(
    ({ name, values }) => name.endsWith('.scale') && values.some((value) => value !== Math.abs(value)),
  );

/** The model's world matrices must be up to date. */
function restBoxOf(mesh: Mesh, root: Object3D, skinned: boolean): Box3 {
  const matrix = new Matrix4();
  for (let node: Object3D | null = mesh; node && node !== root.parent; node = node.parent)
    matrix.premultiply(node.matrix);
  const place = skinned ? mesh.getVertexPosition.bind(mesh) : Mesh.prototype.getVertexPosition.bind(mesh);
  const [box, vertex] = [new Box3(), new Vector3()];
  for (let i = 0; i < mesh.geometry.attributes.position.count; i++)
    box.expandByPoint(place(i, vertex).applyMatrix4(matrix));
  return box;
}

export function readModel(
  root: Object3D,
  sources: readonly ClipSource[],
  levels: CrowdSettings['geometries'],
): Model {
  if (!root?.isObject3D)
    throw new TypeError(mustBe(`${NAME}: model`, root, 'an Object3D, such as gltf.scene'));
  const nodes: Object3D[] = [];
  const shown = new Set<Object3D>();
  root.traverse((node) => nodes.push(node));
  root.traverseVisible((node) => shown.add(node));
  const meshes = meshesOf(nodes);
  const geometries = new Map<Object3D, (BufferGeometry | null)[]>(
    meshes.map((mesh) => [mesh, geometriesOf(mesh, meshes.length, levels)]),
  );
  // The mesh's own geometry comes last, so that it has all of its morph weights whichever the levels use.
  const rig = readModelRig(root, (mesh) => [
    ...(geometries.get(mesh) ?? []).map((geometry) => geometry ?? mesh.geometry),
    mesh.geometry,
  ]);
  root.updateMatrixWorld(true);
  const parts = meshes.map((mesh) => {
    const primitives = rig.meshes.get(mesh)!;
    const skinned = isSkinned(mesh, mesh.geometry);
    return {
      mesh,
      visible: shown.has(mesh),
      skinned,
      joint: skinned ? rig.jointOf(mesh) : primitives.at(-1)!.joints[0],
      restBox: restBoxOf(mesh, root, skinned),
      levels: geometries.get(mesh)!.map((geometry, level) => ({
        geometry: geometry ?? mesh.geometry,
        drawn: geometry !== null,
        vertices: { ...primitives[level], moreJoints: undefined },
      })),
    };
  });
  const animations = sources.map(({ clip }) => clip);
  return {
    skeleton: rig.skeleton,
    parts,
    animations,
    clips: [createClip(rig.skeleton, []), ...sources.map(({ clip, scene }) => rig.readClip(clip, scene))],
    mirrors: nodes.some(hasNegativeScale) || animations.some(scalesNegatively),
  };
}
