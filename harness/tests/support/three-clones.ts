// What a crowd stands for: a clone of the model and a mixer for each character. It runs in Node and in a page.

import { clone } from 'three/addons/utils/SkeletonUtils.js';
import type * as Three from 'three/webgpu';
import type { CrowdPlayOptions } from 'twinmath/three';
import type { ThreeModule } from './three-field.ts';

export class Clones {
  readonly group: Three.Group;
  private readonly three: ThreeModule;
  private readonly clips: readonly Three.AnimationClip[];
  private readonly mixers: Three.AnimationMixer[];
  private readonly playing: (Three.AnimationAction | undefined)[] = [];

  constructor(
    three: ThreeModule,
    model: Three.Object3D,
    clips: readonly Three.AnimationClip[],
    count: number,
  ) {
    this.three = three;
    this.clips = clips;
    this.group = new three.Group();
    this.mixers = Array.from({ length: count }, () => {
      const copy = clone(model);
      // A track names a node that has no name by its uuid.
      const uuids: string[] = [];
      model.traverse(({ uuid }) => uuids.push(uuid));
      copy.traverse((node) => Object.assign(node, { uuid: uuids.shift() }));
      this.group.add(Object.assign(new three.Group().add(copy), { matrixAutoUpdate: false }));
      return new three.AnimationMixer(copy);
    });
  }

  setMatrixAt(index: number, matrix: Three.Matrix4): void {
    const place = this.group.children[index];
    place.matrix.copy(matrix);
    place.matrixWorldNeedsUpdate = true;
  }

  /** It cannot start a fade during another, since a mixer then jumps. */
  play(
    index: number,
    clip: number,
    { time = 0, speed = 1, fade = 0, loop = true }: CrowdPlayOptions = {},
  ): void {
    const mixer = this.mixers[index];
    if (fade === 0) mixer.stopAllAction();
    const action = mixer.clipAction(this.clips[clip]).reset().play();
    Object.assign(action, { time, timeScale: speed, clampWhenFinished: true });
    action.loop = loop ? this.three.LoopRepeat : this.three.LoopOnce;
    if (fade > 0) {
      action.fadeIn(fade);
      this.playing[index]?.fadeOut(fade);
    }
    this.playing[index] = action;
  }

  update(seconds: number): void {
    for (const mixer of this.mixers) mixer.update(seconds);
  }
}

/** How many pixels differ by more than `steps` of 255 in some channel. The default allows for rounding. */
export function countUnlike(a: Uint32Array, b: Uint32Array, steps = 2): number {
  const differ = (x: number, y: number, shift: number): boolean =>
    Math.abs(((x >> shift) & 255) - ((y >> shift) & 255)) > steps;
  return a.reduce(
    (sum, pixel, i) => sum + Number([0, 8, 16, 24].some((shift) => differ(pixel, b[i], shift))),
    0,
  );
}
