// Which key a time falls on, for the times that exporters write.

import * as THREE from 'three';
import { createClip, createSkeleton, sampleClip } from 'twinmath/bulk';
import { createAnimator } from 'twinmath/compute';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../../harness/tests/support/close.ts';
import { bufferOf, device, readBuffer, submit } from '../../../harness/tests/support/gpu.ts';
import { Random } from '../../../parity/runner/random.ts';

const skeleton = createSkeleton({ parents: [-1] });
const random = new Random(1, 'keys');

/** A clip that moves along x. A spline's tangents are zero. */
function slide(interpolation, times, xs) {
  const isCubic = interpolation === 'CUBICSPLINE';
  const values = [...xs].flatMap((x) => (isCubic ? [0, 0, 0, x, 0, 0, 0, 0, 0] : [x, 0, 0]));
  return createClip(skeleton, [{ joint: 0, path: 'translation', interpolation, times, values }]);
}

const onCpu = (Floats) => async (clip, times) =>
  [...sampleClip(clip, Floats.from(times)).translations].filter((_, i) => i % 3 === 0);

async function onGpu(clip, times) {
  const animator = createAnimator(device, skeleton, [clip]);
  const matrices = bufferOf(64 * times.length);
  const layers = [{ clips: 0, times: bufferOf(Float32Array.from(times)) }];
  await submit((encoder) => animator.animate(encoder, layers, { matrices }));
  const floats = new Float32Array(await readBuffer(matrices));
  animator.destroy();
  return [...floats].filter((_, i) => i % 16 === 12);
}

describe.each([
  ['SIMD', onCpu(Float32Array)],
  ['plain loops', onCpu(Float64Array)],
  ['the GPU', onGpu],
])('on %s', (_, play) => {
  const XS = [0, 2, 10, 12];

  test.each([[[-1, 0, 1, 2]], [[0, 1, 1, 2]], [[0, 0, 1, 1]], [[1, 1, 1, 1]], [[-4, -3, -3, -1]]])(
    'keys at %j play as in three.js',
    async (keys) => {
      // Halfway between two keys, a spline with no tangents is where a line is.
      const times = [-5, -3.5, -3, -2, -1, -0.5, 0, 0.5, 1, 1.5, 2, 3];
      for (const interpolation of ['STEP', 'LINEAR', 'CUBICSPLINE']) {
        const Interpolant = interpolation === 'STEP' ? THREE.DiscreteInterpolant : THREE.LinearInterpolant;
        const expected = times.map((time) => new Interpolant(keys, XS, 1).evaluate(time)[0]);
        expectClose(await play(slide(interpolation, keys, XS), times), expected);
      }
    },
  );

  test('a spline with one key holds its value', async () => {
    expect(await play(slide('CUBICSPLINE', [1], [5]), [0, 1, 2])).toEqual([5, 5, 5]);
  });

  test.each([
    ['even', (key) => key / 30],
    ['random', () => random.between(-3, 7)],
    ['mostly repeated', () => random.integer(0, 9) / 3],
    ['bunched at one end', (key) => 1.1 ** (key - 300)],
    ['far from zero', (key) => 1e6 + key / 24],
    ['as far apart as f32 allows', () => random.between(-3e38, 3e38)],
  ])('a time at a key, or next to one, finds its key among %s times', async (_kind, timeOf) => {
    const keys = Float32Array.from({ length: 300 }, (_zero, key) => timeOf(key)).sort();
    const times = [...keys].flatMap((time) =>
      [1 - 2 ** -23, 1, 1 + 2 ** -23].map((near) => Math.fround(time * near)),
    );
    times.push(-Infinity, Infinity);
    const expected = times.map((time) =>
      Math.max(
        0,
        keys.findLastIndex((key) => key <= time),
      ),
    );
    expect(await play(slide('STEP', keys, keys.keys()), times)).toEqual(expected);
  });
});

test('a clip lasts until its last key, and never less than no time', () => {
  expect(
    [
      [-1, 2],
      [-3, -1],
    ].map((times) => slide('LINEAR', times, [0, 1]).duration),
  ).toEqual([2, 0]);
});
