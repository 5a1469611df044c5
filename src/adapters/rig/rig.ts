// What both `readRig`s share: from a loader's nodes to a skeleton and meshes, and from its channels to a clip.

import { describe } from '../../core/describe.ts';
import { buildClip, type Clip } from '../../structures/animation/clip.ts';
import { createSkeleton, rigOf, type Skeleton } from '../../structures/animation/skeleton.ts';
import type { Track } from '../../structures/animation/track.ts';
import { IDENTITY, Joints } from './joints.ts';
import { ABSENT, AMBIGUOUS, matchNodes, type Outline } from './match.ts';
import { placePrimitive, type RigMesh, type SourcePrimitive } from './mesh.ts';

/** All that moves in a file, from `readRig`. */
export interface LoadedRig<Node> {
  /**
   * It has a joint for every node. Those of the first skin come first, in that skin's order. A node that needs several
   * inverse bind matrices has a further joint for each.
   */
  readonly skeleton: Skeleton;
  /**
   * The primitives of each node that has a mesh. As glTF says, a skinned mesh follows its joints and ignores its own node's
   * transform. Any other mesh follows its node. An instanced mesh is given once, without its instances: to place those,
   * multiply its joint's matrix by theirs.
   */
  readonly meshes: Map<Node, RigMesh[]>;
  /** The joint of a node, or of the node with that name. It throws if there is none, or more than one. */
  readonly jointOf: (node: Node | string) => number;
}

export interface Transform {
  readonly rotation: readonly number[];
  readonly translation: readonly number[];
  readonly scale: readonly number[];
}

export interface SourceMesh<Node> {
  readonly primitives: readonly SourcePrimitive[];
  /** The weights at rest. Any that are missing are 0. */
  readonly morphWeights: readonly number[];
  readonly skin: readonly { readonly node: Node; readonly inverseBind: ArrayLike<number> }[] | undefined;
}

/** How to read the nodes of one library. */
export interface Library<Node> {
  parentOf(node: Node): Node | null;
  childrenOf(node: Node): readonly Node[];
  /** Its name in its file, or an empty one. */
  nameOf(node: Node): string;
  restOf(node: Node): Transform;
}

/** A file's nodes, each after its parent. If it may have several roots, a `null` comes first, as their parent. */
export type NodeTree<Node> = readonly (Node | null)[];

/** A track that names a node in place of a joint. */
export interface NodeTrack<Node> extends Omit<Track, 'joint'> {
  readonly node: Node;
}

const STILL: Transform = { rotation: [0, 0, 0, 1], translation: [0, 0, 0], scale: [1, 1, 1] };

export function labelOf(name: string): string {
  return name ? `the node ${JSON.stringify(name)}` : 'a node with no name';
}

/** The nodes from `roots` down, each after its parent. */
export function nodesUnder<Node>(library: Library<Node>, roots: readonly Node[]): Node[] {
  const nodes = new Set(roots);
  for (const node of nodes) for (const child of library.childrenOf(node)) nodes.add(child);
  return [...nodes];
}

function outlineOf<Node>(library: Library<Node>, tree: NodeTree<Node>): Outline {
  const places = new Map(tree.map((node, i) => [node, i]));
  const textOf = ({ rotation, translation, scale }: Transform): string =>
    Float32Array.of(...rotation, ...translation, ...scale).join();
  return {
    names: tree.map((node) => (node ? library.nameOf(node) : '')),
    parents: tree.map((node, i) => (i > 0 ? places.get(library.parentOf(node!))! : -1)),
    rests: tree.map((node) => (node ? textOf(library.restOf(node)) : '')),
  };
}

/** The rest pose's weights for a node's mesh: one for each target of the primitive that has the most. */
function morphWeightsOf(mesh: SourceMesh<unknown> | undefined): number[] {
  const length = mesh?.primitives.reduce((most, { targets }) => Math.max(most, targets.length), 0) ?? 0;
  return Array.from({ length }, (_, i) => mesh!.morphWeights[i] ?? 0);
}

function skeletonOf<Node>(
  library: Library<Node>,
  joints: Joints<Node>,
  sources: ReadonlyMap<Node, SourceMesh<Node>>,
): Skeleton {
  const parts = joints.list.map(({ node }, joint) => {
    const own = joints.of(node)!;
    if (own !== joint) return { parent: own, ...STILL, morphWeights: [] };
    const parent = library.parentOf(node);
    return {
      parent: parent ? joints.of(parent)! : -1,
      ...library.restOf(node),
      morphWeights: morphWeightsOf(sources.get(node)),
    };
  });
  return createSkeleton({
    parents: parts.map(({ parent }) => parent),
    rotations: parts.flatMap(({ rotation }) => rotation),
    translations: parts.flatMap(({ translation }) => translation),
    scales: parts.flatMap(({ scale }) => scale),
    inverseBinds: joints.list.flatMap(({ inverseBind }) => Array.from(inverseBind)),
    morphCounts: parts.map(({ morphWeights }) => morphWeights.length),
    morphWeights: parts.flatMap(({ morphWeights }) => morphWeights),
  });
}

export class RigReader<Node> {
  readonly skeleton: Skeleton;
  readonly meshes = new Map<Node, RigMesh[]>();
  /** The nodes that have joints. */
  readonly nodes: readonly Node[];
  readonly #library: Library<Node>;
  readonly #joints = new Joints<Node>();
  /** The nodes that another file's are matched to, and how they were when the rig was read. */
  readonly #tree: NodeTree<Node>;
  readonly #outline: Outline;

  /** Joints outside the `tree` are added, and so is every node above one that has a joint. */
  constructor(library: Library<Node>, tree: NodeTree<Node>, sources: ReadonlyMap<Node, SourceMesh<Node>>) {
    const joints = this.#joints;
    const skins = new Map(
      [...sources].map(([node, { skin }]) => [
        node,
        skin?.map((bone) => joints.bind(bone.node, bone.inverseBind)),
      ]),
    );
    const nodes = new Set([...tree.filter((node) => node !== null), ...joints.list.map(({ node }) => node)]);
    for (const node of nodes) {
      if (joints.of(node) === undefined) joints.bind(node, IDENTITY);
      nodes.add(library.parentOf(node) ?? node);
    }
    // A primitive that lacks a skin or joints follows its node. Only that needs the node's own world matrix.
    const rigid = new Map<Node, number>();
    for (const [node, { skin, primitives }] of sources)
      if (!skin || primitives.some(({ sets }) => sets.length === 0))
        rigid.set(node, joints.bind(node, IDENTITY));
    if (nodes.size === 0) throw new RangeError('readRig: the file has no nodes; it must have at least one');

    this.skeleton = skeletonOf(library, joints, sources);
    const { firstMorphs } = rigOf('readRig', this.skeleton);
    for (const [node, source] of sources) {
      const placement = {
        label: labelOf(library.nameOf(node)),
        joint: rigid.get(node) ?? 0,
        skin: skins.get(node),
        firstMorph: firstMorphs[joints.of(node)!],
        morphWeights: morphWeightsOf(source),
      };
      this.meshes.set(
        node,
        source.primitives.map((primitive) => placePrimitive(primitive, placement)),
      );
    }
    this.nodes = [...nodes];
    this.#library = library;
    this.#tree = tree;
    this.#outline = outlineOf(library, tree);
  }

  has(node: Node): boolean {
    return this.#joints.of(node) !== undefined;
  }

  /** `named` gives the nodes that a name could mean. The default is those that have it in their file. */
  jointOf(wanted: Node | string, named: readonly Node[] = []): number {
    if (typeof wanted !== 'string') {
      if (this.has(wanted)) return this.#joints.of(wanted)!;
      throw new RangeError(
        `jointOf: the argument is ${describe(wanted)}; it must be a name, or a node of this rig`,
      );
    }
    const found =
      named.length > 0 ? named : this.nodes.filter((node) => this.#library.nameOf(node) === wanted);
    if (found.length === 1) return this.#joints.of(found[0])!;
    const name = JSON.stringify(wanted);
    throw new RangeError(
      found.length === 0
        ? `jointOf: no node is named ${name}`
        : `jointOf: ${found.length} nodes are named ${name}; give the node itself`,
    );
  }

  /** The tracks of another file's nodes, for this rig's. Those of a node that the rig lacks are left out. */
  adopt(title: string, tracks: readonly NodeTrack<Node>[], tree: NodeTree<Node>): NodeTrack<Node>[] {
    const matches = matchNodes(this.#outline, outlineOf(this.#library, tree));
    const matchOf = new Map(tree.map((node, i) => [node, matches[i]]));
    return tracks.flatMap((track) => {
      const match = matchOf.get(track.node) ?? ABSENT;
      if (match === AMBIGUOUS)
        throw new RangeError(
          `readClip: ${title} moves ${labelOf(this.#library.nameOf(track.node))}, and the hierarchies do not show which of this rig's it is; give it a name that is unique in both files`,
        );
      return match === ABSENT ? [] : { ...track, node: this.#tree[match]! };
    });
  }

  /** `given` is how many tracks there were before any were left out for nodes that the rig lacks. */
  clipOf(title: string, tracks: readonly NodeTrack<Node>[], given: number, duration: number): Clip {
    if (given > 0 && tracks.length === 0)
      throw new RangeError(`readClip: ${title} moves no joint of this rig`);
    const rig = rigOf('readClip', this.skeleton);
    const hasMorphs = (joint: number): boolean => rig.firstMorphs[joint + 1] > rig.firstMorphs[joint];
    const own = tracks
      .map(({ node, ...track }) => ({ ...track, joint: this.#joints.of(node)! }))
      // Weights move nothing in a node that has no morph targets.
      .filter(({ joint, path }) => path !== 'weights' || hasMorphs(joint));
    const nameOf = (joint: number): string => labelOf(this.#library.nameOf(this.#joints.list[joint].node));
    return buildClip(
      rig,
      own,
      duration,
      (i) => `readClip: in ${title}, for the ${own[i].path} of ${nameOf(own[i].joint)}, the track`,
    );
  }
}

/** What errors call an animation. */
export function titleOf(name: string): string {
  return name ? `the animation ${JSON.stringify(name)}` : 'the animation';
}
