// Reads the tracks of a three.js clip, whose names say which property of which object they set.

import type { AnimationClip, KeyframeTrack, Mesh, Object3D, SkinnedMesh } from 'three';
import type * as three from 'three';
import { mustBe } from '../../core/describe.ts';
import type { Clip } from '../../structures/animation/clip.ts';
import type { Track } from '../../structures/animation/track.ts';
import { type NodeTrack, type RigReader, titleOf } from '../rig/rig.ts';

const DISCRETE: typeof three.InterpolateDiscrete = 2300;
const LINEAR: typeof three.InterpolateLinear = 2301;
const ADDITIVE: typeof three.AdditiveAnimationBlendMode = 2501;

const PATHS: Readonly<Record<string, Track['path']>> = {
  quaternion: 'rotation',
  position: 'translation',
  scale: 'scale',
  morphTargetInfluences: 'weights',
};

/**
 * `folder/node.bones[bone].property[index]`, for the properties that move vertices. A node's name may have dots in it,
 * but what ends in one of the mixer's other objects is not a node.
 */
const TRACK_NAME =
  /^(?:[^[\].]*[/:])?(?<node>[^[\]]*?)(?<!\.(?:material|map))(?:\.bones\[(?<bone>.+)\])?\.(?<property>quaternion|position|scale|rotation|matrix|morphTargetInfluences)(?:\[(?<index>.+)\])?$/;
/** The glTF loader names a track by its node's UUID if the node has no name. */
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

interface Target {
  readonly track: KeyframeTrack;
  readonly node: string;
  readonly bone?: string;
  readonly property: string;
  readonly index?: string;
}

/** Whether it sets a node's transform or morph weights. A clip of ours holds no other track. */
export function movesVertices({ name }: KeyframeTrack): boolean {
  return TRACK_NAME.test(name);
}

function refuse({ name }: KeyframeTrack, fault: string): never {
  throw new TypeError(`readClip: the track ${JSON.stringify(name)} ${fault}`);
}

function interpolationOf(track: KeyframeTrack): NonNullable<Track['interpolation']> {
  if ('isInterpolantFactoryMethodGLTFCubicSpline' in Reflect.get(track, 'createInterpolant'))
    return 'CUBICSPLINE';
  const interpolation = track.getInterpolation();
  if (interpolation === DISCRETE) return 'STEP';
  return interpolation === LINEAR
    ? 'LINEAR'
    : refuse(track, "is neither discrete, linear nor one of glTF's splines");
}

function trackOf({ track, property, index }: Target, node: Object3D): NodeTrack<Object3D> {
  const path = PATHS[property];
  if (!path || (index !== undefined && path !== 'weights'))
    refuse(track, 'must set a whole position, quaternion or scale, or morph weights');
  const whole = {
    node,
    path,
    interpolation: interpolationOf(track),
    times: track.times,
    values: track.values,
  };
  if (index === undefined) return whole;
  const morph = (node as Mesh).morphTargetDictionary?.[index] ?? Number(index);
  return Number.isInteger(morph) ? { ...whole, morph } : refuse(track, 'names no morph target of its mesh');
}

/** The nodes that have each name or UUID. An empty name means the root. */
function indexNodes(root: Object3D, nodes: readonly Object3D[]): Map<string, Object3D[]> {
  const named = new Map<string, Object3D[]>([['', [root]]]);
  for (const node of nodes) {
    named.set(node.uuid, [node]);
    if (node.name && !named.get(node.name)?.push(node)) named.set(node.name, [node]);
  }
  return named;
}

function findNode(
  { track, node, bone }: Target,
  named: ReadonlyMap<string, readonly Object3D[]>,
): Object3D | undefined {
  function only(found: readonly Object3D[] = []): Object3D | undefined {
    return found.length > 1
      ? refuse(track, `could move any of ${found.length} objects; name it by the uuid of one`)
      : found[0];
  }
  const object = only(named.get(node));
  if (bone === undefined) return object;
  const bones = (object as SkinnedMesh | undefined)?.skeleton?.bones ?? [];
  return only(bones.filter(({ name }) => name === bone)) ?? bones[Number(bone)];
}

/** `source` has the nodes that the tracks name, with their root first, if they are not the rig's own. */
export function readClip(
  reader: RigReader<Object3D>,
  root: Object3D,
  animation: AnimationClip,
  source: readonly Object3D[] | undefined,
): Clip {
  if (!Array.isArray(animation?.tracks))
    throw new TypeError(mustBe('readClip: animation', animation, 'an AnimationClip'));
  const title = titleOf(animation.name);
  if (animation.blendMode === ADDITIVE)
    throw new TypeError(
      `readClip: ${title} is additive; read it before makeClipAdditive changes it, and use addPoses`,
    );
  // The tracks of materials, visibility and the like move no vertex.
  const targets = animation.tracks.flatMap((track) => {
    const groups = TRACK_NAME.exec(track.name)?.groups;
    return groups ? ({ ...groups, track } as Target) : [];
  });
  const isOwn = !source || source[0] === root;
  const named = isOwn ? indexNodes(root, reader.nodes) : indexNodes(source[0], source);
  const unnamed = targets.filter(({ node }) => UUID.test(node));
  if (
    unnamed.length > 0 &&
    !unnamed.some(({ node }) => named.has(node)) &&
    reader.nodes.some((node) => !node.name && node.parent && node !== root)
  )
    refuse(
      unnamed[0].track,
      "moves an object with no name from another file; give readClip that file's scene as well",
    );
  const tracks = targets.flatMap((target) => {
    const node = findNode(target, named);
    return node ? trackOf(target, node) : [];
  });
  return reader.clipOf(
    title,
    isOwn ? tracks : reader.adopt(title, tracks, source),
    targets.length,
    Math.max(0, animation.duration),
  );
}
