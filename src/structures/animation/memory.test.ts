import * as bulk from 'twinmath/bulk';
import { afterEach, expect, test, vi } from 'vitest';
import { freshBulk } from '../../../harness/tests/support/fresh-bulk.ts';

const TypedArray = Object.getPrototypeOf(Float32Array);
const skeleton = bulk.createSkeleton({ parents: [-1] });

/** A clip in which x is `start` plus the time. It takes about 28 bytes a key. */
function slide(start, keys) {
  const times = new Float32Array(keys).map((_, key) => key);
  const values = new Float32Array(3 * keys).map((_, i) => start + Math.floor(i / 3));
  return bulk.createClip(skeleton, [{ joint: 0, path: 'translation', times, values }]);
}

const xAt = (clip, time) => bulk.sampleClip(clip, Float32Array.of(time)).translations[0];

afterEach(() => vi.restoreAllMocks());

test('going round long clips copies only the times and the poses', () => {
  const clips = Array.from({ length: 12 }, (_, i) => slide(i, 25_000));
  const times = new Float32Array(100).fill(20_000.5);
  const copy = vi.spyOn(TypedArray.prototype, 'set');
  const xs = [...clips, ...clips].map((clip) => bulk.sampleClip(clip, times).translations[0]);
  const bytes = copy.mock.calls.reduce((sum, [from]) => sum + from.byteLength, 0);
  expect(xs).toEqual(xs.map((_, i) => (i % 12) + 20_000.5));
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(64 * times.length * xs.length);
});

test('a thousand clips share their Wasm memory', () => {
  const memory = vi.spyOn(WebAssembly, 'Memory');
  const clips = Array.from({ length: 1000 }, (_, i) => slide(i, 30));
  expect(clips.map((clip) => xAt(clip, 2))).toEqual(clips.map((_, i) => i + 2));
  expect(memory.mock.calls.length).toBeLessThanOrEqual(2);
});

test('a clip that is destroyed is refused, and leaves nothing in the next', () => {
  const first = slide(7, 100);
  first.destroy();
  const next = slide(1, 90);
  first.destroy();
  slide(3, 90);
  expect(xAt(next, 2.5)).toBe(3.5);
  expect(() => xAt(first, 0)).toThrow('clip cannot be used, because its destroy() was called');
});

test.each(['Module', 'Memory'])('the plain loops take over where a Wasm %s is refused', async (name) => {
  const fresh = await freshBulk();
  const refuse = vi.spyOn(WebAssembly, name).mockImplementation(function () {
    throw new RangeError('refused');
  });
  const arm = fresh.createSkeleton({ parents: [1, -1], translations: [0, 1, 0] });
  const clip = fresh.createClip(arm, [
    { joint: 1, path: 'translation', times: [0, 1], values: [0, 0, 0, 8, 0, 0] },
  ]);
  const [a, b] = [0.5, 1].map((time) => fresh.sampleClip(clip, Float32Array.of(time)));
  const pose = fresh.blendPoses(a, b, 0.5);
  const matrices = fresh.skinMatrices(arm, pose);
  const mesh = { positions: [0, 0, 2], joints: [0, 0, 0, 0], weights: [1, 0, 0, 0] };
  expect(fresh.skinVertices(mesh, matrices).positions).toEqual(Float32Array.of(6, 1, 2));
  expect(fresh.composeHierarchy(pose.rotations, pose.translations, pose.scales, [1, -1])).toEqual(matrices);
  expect(refuse).toHaveBeenCalled();
});
