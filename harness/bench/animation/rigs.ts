// Made-up skeletons and clips of any shape, for twinmath and for three.js.

import * as THREE from 'three';
import * as bulk from 'twinmath/bulk';
import { randomFloats } from '../../tests/support/data.ts';

export interface RigShape {
  readonly joints: number;
  /** There are 30 keys a second. */
  readonly seconds: number;
  readonly interpolation?: bulk.Track['interpolation'];
  /** Whether each track has its own uneven times, as it has after an exporter has dropped keys. */
  readonly uneven?: boolean;
  /** Whether children come before their parents. */
  readonly unsorted?: boolean;
  /** The share of the joints that have tracks. */
  readonly moving?: number;
}

const PROPERTIES = {
  rotation: 'quaternion',
  translation: 'position',
  scale: 'scale',
  weights: 'morphTargetInfluences',
};

/** A random tree. */
export function parentsOf({ joints, unsorted }: Pick<RigShape, 'joints' | 'unsorted'>): Int32Array {
  const parents = Int32Array.from(randomFloats(joints, 0, 1), (pick, i) => (i ? Math.floor(pick * i) : -1));
  return unsorted
    ? parents.toReversed().map((parent) => (parent < 0 ? parent : joints - 1 - parent))
    : parents;
}

function valuesOf(path: bulk.Track['path'], count: number, seed: number): Float32Array {
  if (path !== 'rotation') return randomFloats(3 * count, 0.95, 1.05, seed);
  return bulk.quatNormalize(randomFloats(4 * count, -0.2, 0.2, seed).map((x, i) => (i % 4 === 3 ? 1 : x)));
}

/** A rotation, a translation and a scale for each joint that moves. */
export function tracksOf({
  joints,
  seconds,
  interpolation = 'LINEAR',
  uneven,
  moving = 1,
}: RigShape): bulk.Track[] {
  const keys = 30 * seconds;
  return Array.from({ length: 3 * Math.ceil(moving * joints) }, (_, i) => {
    const path = (['rotation', 'translation', 'scale'] as const)[i % 3];
    const times = randomFloats(keys, 0, seconds, i + 1).sort();
    return {
      joint: Math.floor(i / 3),
      path,
      interpolation,
      times: uneven ? times : times.map((_time, key) => key / 30),
      values: valuesOf(path, interpolation === 'CUBICSPLINE' ? 3 * keys : keys, i + 1),
    };
  });
}

/** glTF's spline, which three.js keeps private to its loader. */
class Spline extends THREE.Interpolant {
  override copySampleValue_(key: number): THREE.TypedArray {
    return this.interpolate_(key + 1, 0, 0, 1);
  }

  override interpolate_(next: number, start: number, time: number, end: number): THREE.TypedArray {
    const { resultBuffer: result, sampleValues: values, valueSize: size } = this;
    const span = end - start;
    const t = (time - start) / span;
    const s = 1 - t;
    for (let k = 0, a = (3 * next - 2) * size; k < size; k++, a++) {
      result[k] = s * s * ((1 + 2 * t) * values[a] + t * span * values[a + size]);
      if (t > 0) result[k] += t * t * ((1 + 2 * s) * values[a + 3 * size] - s * span * values[a + 2 * size]);
    }
    if (size === 4) {
      const length = Math.sqrt(result[0] ** 2 + result[1] ** 2 + result[2] ** 2 + result[3] ** 2);
      for (let k = 0; k < size; k++) result[k] /= length;
    }
    return result;
  }
}

export function threeClipOf(tracks: readonly bulk.Track[], seconds: number): THREE.AnimationClip {
  const converted = tracks.map(({ joint, path, interpolation, times, values }) => {
    const Track = path === 'rotation' ? THREE.QuaternionKeyframeTrack : THREE.VectorKeyframeTrack;
    const mode = interpolation === 'STEP' ? THREE.InterpolateDiscrete : THREE.InterpolateLinear;
    const track = new Track(`.bones[${joint}].${PROPERTIES[path]}`, times, values, mode);
    const size = track.getValueSize() / 3;
    const createInterpolant = (): Spline =>
      new Spline(track.times, track.values, size, new Float32Array(size));
    return interpolation === 'CUBICSPLINE' ? Object.assign(track, { createInterpolant }) : track;
  });
  return new THREE.AnimationClip('', seconds, converted);
}

/** A bone for each node, under one root. */
export function threeBonesOf(parents: Int32Array): [root: THREE.Object3D, bones: THREE.Bone[]] {
  const root = new THREE.Object3D();
  const bones = Array.from(parents, () => new THREE.Bone());
  bones.forEach((bone, i) => (bones[parents[i]] ?? root).add(bone));
  return [root, bones];
}

/** A function that gives one three.js character's skin matrices at a time. */
export function threeCharacterOf(
  parents: Int32Array,
  clip: THREE.AnimationClip,
): (time: number) => Float32Array {
  const [root, bones] = threeBonesOf(parents);
  const skeleton = new THREE.Skeleton(bones);
  const mixer = new THREE.AnimationMixer(Object.assign(root, { skeleton }));
  const action = mixer.clipAction(clip).play();
  return (time) => {
    action.time = time;
    mixer.update(0);
    root.updateMatrixWorld();
    skeleton.update();
    return skeleton.boneMatrices!;
  };
}
