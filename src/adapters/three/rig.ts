// Reads three.js's objects as a rig. Only its types are imported, so any copy of it will do.

import type {
  AnimationClip,
  BufferAttribute,
  BufferGeometry,
  InterleavedBufferAttribute,
  Line,
  Mesh,
  Object3D,
  Points,
  SkinnedMesh,
} from 'three';
import { mustBe } from '../../core/describe.ts';
import type { Clip } from '../../structures/animation/clip.ts';
import { type Attributes, decodeOnce, type Floats, type SourcePrimitive } from '../rig/mesh.ts';
import {
  labelOf,
  type Library,
  type LoadedRig,
  nodesUnder,
  RigReader,
  type SourceMesh,
  type Transform,
} from '../rig/rig.ts';
import { readClip } from './rig-clip.ts';

/** All that moves under a three.js object. */
export interface ThreeRig extends LoadedRig<Object3D> {
  /**
   * A clip for the skeleton. Its tracks find their nodes by name, and a name that several have throws. A three.js clip
   * has no hierarchy, so for one from another file give that file's scene as `source`. Its nodes are then matched by
   * name and hierarchy, even those with no name or the same name.
   *
   * Tracks for nodes that the rig lacks, and those that move no vertex, are left out. It throws if the rig lacks the nodes
   * of them all. It also throws for a smooth or Bézier track, a track of Euler angles or of one coordinate, and a clip that
   * `makeClipAdditive` has changed.
   */
  readonly readClip: (animation: AnimationClip, source?: Object3D) => Clip;
}

type Attribute = BufferAttribute | InterleavedBufferAttribute;
type Decode = (attribute: Attribute | undefined) => Floats | undefined;
type Drawn = Mesh | Line | Points;
type GeometriesOf = (object: Drawn) => readonly BufferGeometry[];

/** How far a matrix may be from its decomposition, as a fraction of its largest scale. */
const SHEAR_TOLERANCE = 1e-4;

function refuse({ name }: Object3D, fault: string): never {
  throw new TypeError(`readRig: ${labelOf(name)} ${fault}, which a skeleton cannot hold`);
}

function restOf(object: Object3D): Transform {
  const { matrix } = object;
  const [position, quaternion, scale] = [
    object.position.clone(),
    object.quaternion.clone(),
    object.scale.clone(),
  ];
  if (!object.matrixAutoUpdate) {
    matrix.decompose(position, quaternion, scale);
    const most = SHEAR_TOLERANCE * Math.max(...scale.toArray().map(Math.abs));
    const { elements } = matrix.clone().compose(position, quaternion, scale);
    if (elements.some((entry, i) => !(Math.abs(entry - matrix.elements[i]) <= most)))
      refuse(object, 'has a matrix that is not a rotation, a translation and a scale');
  } else if (object.pivot?.lengthSq()) refuse(object, 'has a pivot');
  return { rotation: quaternion.toArray(), translation: position.toArray(), scale: scale.toArray() };
}

/** The glTF loader takes some characters out of a name and numbers those that repeat, but keeps the file's own. */
function nameOf({ name, userData }: Object3D): string {
  if (typeof userData.name !== 'string') return name;
  const cleaned = userData.name.replace(/\s/g, '_').replace(/[[\].:/]/g, '');
  return name === cleaned || name.replace(/_\d+$/, '') === cleaned ? userData.name : name;
}

const THREE: Library<Object3D> = {
  parentOf: ({ parent }) => parent,
  childrenOf: ({ children }) => children,
  nameOf,
  restOf,
};

/** They decode normalised integers and skip what is interleaved. Unlike `getComponent`, they always decode half floats. */
const GETTERS = ['getX', 'getY', 'getZ', 'getW'] as const;

export function floatsOf(attribute: Attribute, size: number): Floats {
  const floats = new Float32Array(attribute.count * size);
  GETTERS.slice(0, Math.min(size, attribute.itemSize)).forEach((getter, k) => {
    for (let i = 0; i < attribute.count; i++) floats[i * size + k] = attribute[getter](i);
  });
  return floats;
}

/**
 * The glTF loader keeps the sets after the first under their names in lower case, but scales the first to sum to 1 by
 * itself. In the file they all sum to 1, so the first set's share is what the others leave.
 */
function setsOf({ attributes }: BufferGeometry, decode: Decode): SourcePrimitive['sets'] {
  const [joints, weights] = [decode(attributes.skinIndex), decode(attributes.skinWeight)];
  if (!joints || !weights) return [];
  const more = [];
  for (let set = 1; attributes[`joints_${set}`] && attributes[`weights_${set}`]; set++)
    more.push({
      joints: decode(attributes[`joints_${set}`])!,
      weights: decode(attributes[`weights_${set}`])!,
    });
  if (more.length === 0) return [{ joints, weights }];
  const sumOf = (set: Floats, at: number): number => set[at] + set[at + 1] + set[at + 2] + set[at + 3];
  const restored = weights.slice();
  for (let at = 0; at < weights.length; at += 4) {
    const left = more.reduce((share, set) => share - sumOf(set.weights, at), 1);
    for (let k = at; k < at + 4; k++) restored[k] *= Math.max(0, left) / (sumOf(weights, at) || 1);
  }
  return [{ joints, weights: restored }, ...more];
}

function targetsOf(
  { attributes, morphAttributes, morphTargetsRelative }: BufferGeometry,
  decode: Decode,
): Attributes[] {
  function offsetsOf(name: 'position' | 'normal', i: number): Floats | undefined {
    const target = morphAttributes[name]?.[i];
    // Where a target has no offsets, the glTF loader puts the attribute itself.
    if (!target || !attributes[name] || target === attributes[name]) return undefined;
    const base = decode(attributes[name])!;
    return morphTargetsRelative ? decode(target) : decode(target)!.map((value, k) => value - base[k]);
  }
  const length = Math.max(0, ...Object.values(morphAttributes).map((list) => list.length));
  return Array.from({ length }, (_, i) => ({
    positions: offsetsOf('position', i),
    normals: offsetsOf('normal', i),
    tangents: undefined,
  }));
}

function skinOf(mesh: SkinnedMesh): SourceMesh<Object3D>['skin'] {
  if (!mesh.skeleton) refuse(mesh, 'is a skinned mesh that was never bound');
  if (mesh.bindMode !== 'attached') refuse(mesh, `has the bindMode "${mesh.bindMode}"`);
  const { bones, boneInverses } = mesh.skeleton;
  return bones.map((node, i) => ({
    node,
    inverseBind: boneInverses[i].clone().multiply(mesh.bindMatrix).elements,
  }));
}

function isDrawn(object: Object3D): object is Drawn {
  return ['isMesh', 'isLine', 'isPoints'].some((flag) => flag in object);
}

/**
 * Reads all the skinned meshes, other meshes and morph targets under an object, as one skeleton. The rest pose is the
 * objects' present one, so call it before a mixer has moved them. The objects above `root` are joints too, so the
 * results are in world space. It keeps its own copy of the data. It throws for what a skeleton cannot hold: a pivot, a
 * matrix with shear, or a detached bind mode.
 *
 * Where three.js departs from glTF, this follows glTF. It uses every weight of a vertex, where three.js uses four. It
 * makes rotations unit, and a morph target that has no positions leaves them alone. three.js does not load the tangents of
 * morph targets, so only `twinmath/gltf` has those.
 */
export function readRig(root: Object3D): ThreeRig {
  if (!root?.isObject3D)
    throw new TypeError(mustBe('readRig: root', root, 'an Object3D, such as gltf.scene'));
  return readTree(root, THREE, ({ geometry }) => [geometry]);
}

/**
 * Like `readRig`, for a model that is to be copied: what is above `root` is left out. Each mesh has a primitive for each
 * geometry that `geometriesOf` gives it.
 */
export function readModelRig(root: Object3D, geometriesOf: GeometriesOf): ThreeRig {
  return readTree(root, { ...THREE, parentOf: (node) => (node === root ? null : node.parent) }, geometriesOf);
}

function readTree(root: Object3D, library: Library<Object3D>, geometriesOf: GeometriesOf): ThreeRig {
  const tree = nodesUnder(THREE, [root]);
  const [triples, fours] = [3, 4].map((size) =>
    decodeOnce((attribute: Attribute) => floatsOf(attribute, size)),
  );
  const sources = new Map<Object3D, SourceMesh<Object3D>>();
  for (const object of tree.filter(isDrawn)) {
    const skin = 'isSkinnedMesh' in object ? skinOf(object as SkinnedMesh) : undefined;
    const primitives = geometriesOf(object).map((geometry) => ({
      positions: triples(geometry.attributes.position),
      normals: triples(geometry.attributes.normal),
      tangents: fours(geometry.attributes.tangent),
      sets: skin ? setsOf(geometry, fours) : [],
      targets: targetsOf(geometry, triples),
    }));
    sources.set(object, { primitives, morphWeights: object.morphTargetInfluences ?? [], skin });
  }
  const reader = new RigReader(library, tree, sources);
  return {
    skeleton: reader.skeleton,
    meshes: reader.meshes,
    jointOf: (node) =>
      reader.jointOf(
        node,
        reader.nodes.filter(({ name }) => name === node),
      ),
    readClip(animation, source) {
      if (source !== undefined && !source?.isObject3D)
        throw new TypeError(mustBe('readClip: source', source, 'an Object3D, such as gltf.scene'));
      return readClip(reader, root, animation, source && nodesUnder(THREE, [source]));
    },
  };
}
