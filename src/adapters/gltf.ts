// Reads a glTF Transform document by the rules of glTF 2.0. Only its types are imported, so any copy of it will do.

import type {
  Accessor,
  Animation,
  Document,
  Node,
  Primitive,
  PrimitiveTarget,
  Root,
  Skin,
} from '@gltf-transform/core';
import { mustBe } from '../core/describe.ts';
import type { Clip } from '../structures/animation/clip.ts';
import { IDENTITY } from './rig/joints.ts';
import { type Attributes, decodeOnce, type Floats, type SourcePrimitive } from './rig/mesh.ts';
import {
  labelOf,
  type Library,
  type LoadedRig,
  type NodeTrack,
  type NodeTree,
  nodesUnder,
  RigReader,
  type SourceMesh,
  titleOf,
} from './rig/rig.ts';

export type { RigJointSet, RigMesh, RigMorphTarget } from './rig/mesh.ts';
export type { LoadedRig } from './rig/rig.ts';

/** All that moves in a glTF Transform document. */
export interface GltfRig extends LoadedRig<Node> {
  /**
   * A clip for the skeleton. The nodes of an animation from another document are matched by name and hierarchy. Those
   * that the rig lacks are left out, and an ambiguous match throws.
   */
  readonly readClip: (animation: Animation) => Clip;
}

type Decode = (accessor: Accessor | null | undefined) => Floats | undefined;

const PATHS: readonly unknown[] = ['rotation', 'translation', 'scale', 'weights'];

const GLTF: Library<Node> = {
  parentOf: (node) => node.getParentNode(),
  childrenOf: (node) => node.listChildren(),
  nameOf: (node) => node.getName(),
  restOf(node) {
    const scale = node.getScale();
    // A matrix that shrinks its node to a point decomposes to a rotation of NaN, and any rotation will do.
    const rotation =
      node.getRotation().some(Number.isNaN) && !scale.some(Boolean) ? [0, 0, 0, 1] : node.getRotation();
    return { rotation, translation: node.getTranslation(), scale };
  },
};

/** The library has already filled in sparse accessors and unpacked interleaved ones. This decodes normalised integers. */
function floatsOf(accessor: Accessor): Floats {
  if (!accessor.getNormalized()) return new Float32Array(accessor.getArray() ?? []);
  const size = accessor.getElementSize();
  const floats = new Float32Array(accessor.getCount() * size);
  const element: number[] = [];
  for (let i = 0; i < accessor.getCount(); i++) floats.set(accessor.getElement(i, element), i * size);
  return floats;
}

function attributesOf(source: Primitive | PrimitiveTarget, decode: Decode): Attributes {
  const [positions, normals, tangents] = ['POSITION', 'NORMAL', 'TANGENT'].map((name) =>
    decode(source.getAttribute(name)),
  );
  return { positions, normals, tangents };
}

function primitiveOf(primitive: Primitive, decode: Decode): SourcePrimitive {
  // A primitive with no positions is not drawn.
  if (!primitive.getAttribute('POSITION'))
    return { positions: undefined, normals: undefined, tangents: undefined, sets: [], targets: [] };
  const sets = [];
  for (let set = 0; ; set++) {
    const [joints, weights] = ['JOINTS', 'WEIGHTS'].map((name) =>
      decode(primitive.getAttribute(`${name}_${set}`)),
    );
    if (!joints || !weights) break;
    sets.push({ joints, weights });
  }
  const targets = primitive.listTargets().map((target) => attributesOf(target, decode));
  return { ...attributesOf(primitive, decode), sets, targets };
}

function skinOf(skin: Skin, decode: Decode): SourceMesh<Node>['skin'] {
  const matrices = decode(skin.getInverseBindMatrices());
  return skin.listJoints().map((node, i) => {
    const inverseBind = matrices?.subarray(16 * i, 16 * i + 16) ?? IDENTITY;
    if (inverseBind.length < 16)
      throw new RangeError(`readRig: a skin has no inverse bind matrix for ${labelOf(node.getName())}`);
    return { node, inverseBind };
  });
}

/** Every node, whether or not it is in a scene. */
function treeOf(root: Root): NodeTree<Node> {
  const roots = root.listNodes().filter((node) => !node.getParentNode());
  return [null, ...nodesUnder(GLTF, roots)];
}

function readClip(reader: RigReader<Node>, animation: Animation): Clip {
  if (typeof animation?.listChannels !== 'function')
    throw new TypeError(mustBe('readClip: animation', animation, "one of a document's animations"));
  const title = titleOf(animation.getName());
  const decode = decodeOnce(floatsOf);
  const tracks = animation.listChannels().flatMap((channel): NodeTrack<Node> | [] => {
    const [node, path, sampler] = [channel.getTargetNode(), channel.getTargetPath(), channel.getSampler()];
    // glTF leaves such a channel to extensions.
    if (!node || !path || !PATHS.includes(path)) return [];
    const [times, values] = [decode(sampler?.getInput()), decode(sampler?.getOutput())];
    if (!sampler || !times || !values)
      throw new TypeError(`readClip: in ${title}, the ${path} of ${labelOf(node.getName())} has no keys`);
    return { node, path, interpolation: sampler.getInterpolation(), times, values };
  });
  const duration = tracks.reduce((end, { times }) => Math.max(end, times.at(-1) ?? 0), 0);
  if (tracks.every(({ node }) => reader.has(node)))
    return reader.clipOf(title, tracks, tracks.length, duration);
  const root = animation.listParents().find(({ propertyType }) => `${propertyType}` === 'Root') as Root;
  return reader.clipOf(title, reader.adopt(title, tracks, treeOf(root)), tracks.length, duration);
}

/**
 * Reads all the skins, meshes with no skin and morph targets of a glTF Transform document, as one skeleton whose rest
 * pose is the document's. It keeps its own copy of the data.
 */
export function readRig(document: Document): GltfRig {
  if (typeof document?.getRoot !== 'function')
    throw new TypeError(mustBe('readRig: document', document, 'a Document of glTF Transform'));
  const root = document.getRoot();
  const decode = decodeOnce(floatsOf);
  const sources = new Map<Node, SourceMesh<Node>>();
  for (const node of root.listNodes()) {
    const [mesh, skin] = [node.getMesh(), node.getSkin()];
    if (!mesh) continue;
    sources.set(node, {
      primitives: mesh.listPrimitives().map((primitive) => primitiveOf(primitive, decode)),
      morphWeights: node.getWeights().length > 0 ? node.getWeights() : mesh.getWeights(),
      skin: skin ? skinOf(skin, decode) : undefined,
    });
  }
  const reader = new RigReader(GLTF, treeOf(root), sources);
  return {
    skeleton: reader.skeleton,
    meshes: reader.meshes,
    jointOf: (node) => reader.jointOf(node),
    readClip: (animation) => readClip(reader, animation),
  };
}
