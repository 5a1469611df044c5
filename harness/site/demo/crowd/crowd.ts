// Where the characters stand, and how far each is through its stride. None of this depends on the count of joints.

import { hashU32, scalarClamp, scalarLerp, u32ToUnitFloat } from 'twinmath';
import { mat4FromRotationTranslationScale, quatFromAxisAngle } from 'twinmath/bulk';
import type { AnimationLayer } from 'twinmath/compute';
import { upload } from '../shared/gpu.ts';
import { run, skeleton, walk } from './character.ts';

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

export interface Crowd {
  readonly layers: readonly AnimationLayer[];
  readonly transforms: GPUBuffer;
  readonly output: { readonly matrices: GPUBuffer; readonly bounds: GPUBuffer };
  /** Moves each stride on by `seconds`. At a `pace` of 0 all walk, at 1 all run, and between them waves of running spread. */
  advance(time: number, seconds: number, pace: number): void;
}

export function createCrowd(device: GPUDevice, count: number): Crowd {
  const { STORAGE } = GPUBufferUsage;
  const listOf = (value: (i: number) => number): Float32Array =>
    Float32Array.from({ length: count }, (_, i) => value(i));
  // A sunflower's spiral spaces any count evenly.
  const radii = listOf((i) => 0.9 * Math.sqrt(i));
  const angles = listOf((i) => (i * GOLDEN_ANGLE) % (2 * Math.PI));
  const places = [...radii].flatMap((radius, i) => [
    radius * Math.cos(angles[i]),
    0,
    -radius * Math.sin(angles[i]),
  ]);
  const transforms = mat4FromRotationTranslationScale(
    quatFromAxisAngle([0, 1, 0], angles),
    places,
    [1, 1, 1],
  );
  const phases = listOf((i) => u32ToUnitFloat(hashU32(i)));

  // Each character has its time in the walk, its time in the run, and the run's weight.
  const state = new Float32Array(3 * count);
  const buffer = upload(device, state, STORAGE);
  const [walkTimes, runTimes, weights] = [0, 4, 8].map((offset) => ({ buffer, offset, stride: 12 }));

  return {
    layers: [
      { clips: 0, times: walkTimes },
      { clips: 1, times: runTimes, weights },
    ],
    transforms: upload(device, transforms, STORAGE),
    output: {
      matrices: device.createBuffer({ size: 64 * skeleton.jointCount * count, usage: STORAGE }),
      bounds: device.createBuffer({ size: 24 * count, usage: STORAGE }),
    },
    advance(time, seconds, pace) {
      for (let i = 0; i < count; i++) {
        const weight = scalarClamp(3 * pace - 1 + Math.sin(0.6 * time - 0.4 * radii[i]), 0, 1);
        // Both clips are at the same point of the stride, or a blend would put the feet in neither place.
        phases[i] = (phases[i] + seconds / scalarLerp(walk.duration, run.duration, weight)) % 1;
        state[3 * i] = phases[i] * walk.duration;
        state[3 * i + 1] = phases[i] * run.duration;
        state[3 * i + 2] = weight;
      }
      device.queue.writeBuffer(buffer, 0, state);
    },
  };
}
