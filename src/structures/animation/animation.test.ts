import * as math from 'twinmath';
import { blendPoses, createClip, createSkeleton, sampleClip, skinMatrices } from 'twinmath/bulk';
import * as bulk from 'twinmath/bulk';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../../harness/tests/support/close.ts';
import { drawSkeleton, drawTracks } from '../../../parity/operations/animation.ts';
import { Random } from '../../../parity/runner/random.ts';

const single = createSkeleton({ parents: [-1], translations: [7, 8, 9] });
const clipOf = (track) => createClip(single, [{ joint: 0, ...track }]);
const aboutY = (degrees) => math.quatFromAxisAngle([0, 1, 0], (degrees * Math.PI) / 180);
const xs = ({ translations }) => [...translations].filter((_, i) => i % 3 === 0);

const random = new Random(1, 'animation');
const JOINTS = 13;
const data = drawSkeleton(random, JOINTS);
const skeleton = createSkeleton(data);
const clips = [0, 1].map(() => createClip(skeleton, drawTracks(random, JOINTS)));
const timesOf = (Floats, count) => Floats.from({ length: count }, () => Math.fround(random.between(-1, 4)));

describe.each([Float32Array, Float64Array])('in a $name', (Floats) => {
  const at = (track, ...times) => sampleClip(clipOf(track), Floats.from(times));
  const uneven = { path: 'translation', times: [0.1, 0.7, 4], values: [1, 0, 0, 3, 0, 0, -8, 0, 0] };

  test('STEP holds each key from its own time on, and both ends are clamped', () => {
    const pose = at({ ...uneven, interpolation: 'STEP' }, -Infinity, 0.1, 0.6999, 0.7, 3.9, 4, Infinity);
    expect(pose.translations).toBeInstanceOf(Floats);
    expect(xs(pose)).toEqual([1, 1, 1, 3, 3, -8, -8]);
  });

  test('LINEAR follows uneven times, and what has no track is at rest', () => {
    expectClose(xs(at(uneven, -Infinity, 0.4, 0.7, 1, Infinity)), [1, 2, 3, 2, -8]);
    expectClose(at({ path: 'scale', times: [2], values: [2, 3, 4] }, 0), [0, 0, 0, 1, 7, 8, 9, 2, 3, 4], 0);
  });

  test('a LINEAR rotation turns at a constant rate, the short way round', () => {
    const values = [...aboutY(0), ...math.vec4Negate(aboutY(160))];
    expectClose(at({ path: 'rotation', times: [0, 4], values }, 1).rotations, aboutY(40));
  });

  test('cubic tangents are scaled by the time between the keys', () => {
    const values = [9, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 9, 0, 0];
    const track = { path: 'translation', interpolation: 'CUBICSPLINE', times: [1, 5], values };
    expectClose(xs(at(track, 0, 2, 3, 6)), [0, 0.75, 1, 0]);
  });

  test('a cubic rotation is normalised', () => {
    const values = [aboutY(0), aboutY(120)].flatMap((q) => [0, 0, 0, 0, ...q, 0, 0, 0, 0]);
    const track = { path: 'rotation', interpolation: 'CUBICSPLINE', times: [0, 1], values };
    expectClose(at(track, 0.5).rotations, [0, 0.5, 0, 0.866025]);
  });

  test.each([
    [Int8Array.of(0, -128, 0, 127), -90],
    [Uint8Array.of(0, 255, 0, 255), 90],
    [Int16Array.of(0, -32_768, 0, 32_767), -90],
    [Uint16Array.of(0, 46_341, 0, 46_341), 90],
  ])('quantised rotations are decoded: %s', (values, degrees) => {
    expectClose(at({ path: 'rotation', times: [0], values }, 0).rotations, aboutY(degrees));
  });

  test('skin matrices are the world matrices of composeHierarchy, times the inverse binds', () => {
    const pose = sampleClip(clips[0], timesOf(Floats, 101));
    const parents = Int32Array.from({ length: 101 * JOINTS }, (_, i) => {
      const parent = data.parents[i % JOINTS];
      return parent < 0 ? -1 : i - (i % JOINTS) + parent;
    });
    const worlds = bulk.composeHierarchy(pose.rotations, pose.translations, pose.scales, parents);
    const expected = bulk.mat4Multiply(worlds, { data: data.inverseBinds, repeat: true });
    expectClose(skinMatrices(skeleton, pose), expected, 1e-5);
  });

  test('a blend takes a weight for all, for each character, or for each joint', () => {
    const [a, b] = clips.map((clip) => sampleClip(clip, timesOf(Floats, 330)));
    const listOf = (length) => Floats.from({ length }, () => random.between(0, 1));
    const [each, all, mask] = [330, 330 * JOINTS, JOINTS].map(listOf);
    for (const [weights, spread] of [
      [0.25, 0.25],
      [each, { data: each, each: JOINTS }],
      [all, all],
      [{ data: mask, repeat: true }, all.map((_, i) => mask[i % JOINTS])],
    ]) {
      expect(blendPoses(a, b, weights)).toEqual({
        rotations: bulk.quatSlerpShortest(a.rotations, b.rotations, spread),
        translations: bulk.vec3Lerp(a.translations, b.translations, spread),
        scales: bulk.vec3Lerp(a.scales, b.scales, spread),
      });
    }
    expect(() => blendPoses(a, b, mask)).toThrow(/weights has 13 elements.*repeat: true/);
    const expected = blendPoses(a, b, each);
    expect(blendPoses(a, b, each, a)).toBe(a);
    expect(a).toEqual(expected);
  });

  test('a character does not depend on the rest of the crowd, even on one whose time is NaN', () => {
    const times = timesOf(Floats, 203).fill(NaN, 99, 100);
    const crowd = skinMatrices(skeleton, sampleClip(clips[1], times));
    for (const i of [0, 79, 80, 98, 100, 202]) {
      const alone = skinMatrices(skeleton, sampleClip(clips[1], times.subarray(i, i + 1)));
      expect(crowd.subarray(16 * JOINTS * i, 16 * JOINTS * (i + 1))).toEqual(alone);
    }
    expect(skinMatrices(skeleton, sampleClip(clips[1], new Floats(0)))).toHaveLength(0);
  });

  test('a skeleton too large for one piece gives each joint its own track', () => {
    const count = 2600;
    const large = createSkeleton({ parents: Array(count).fill(-1), translations: [-1, 0, 0] });
    const tracks = Array.from({ length: count / 2 }, (_, i) => {
      return { joint: 2 * i + 1, path: 'translation', times: [0, 1], values: [i, 0, 0, i + 4, 0, 0] };
    });
    const pose = sampleClip(createClip(large, tracks), Floats.of(0, 0.25, 0.5));
    const expected = [0, 1, 2].flatMap((moved) => tracks.flatMap((_, i) => [-1, i + moved]));
    expect(xs(pose)).toEqual(expected);
  });

  test('an out with fewer parts gets only those', () => {
    const times = timesOf(Floats, 5);
    const [a, b] = clips.map((clip) => sampleClip(clip, times));
    const out = { translations: new Floats(a.translations.length) };
    expect(sampleClip(clips[0], times, out)).toEqual({ translations: a.translations });
    expect(blendPoses(a, b, 0.5, out)).toEqual({ translations: blendPoses(a, b, 0.5).translations });
  });

  test('a pose may be interleaved, and its gaps are left alone', () => {
    const times = timesOf(Floats, 5);
    const all = new Floats(11 * 5 * JOINTS).fill(42);
    const [rotations, translations, scales] = [0, 4, 7].map((offset) => ({ data: all, stride: 11, offset }));
    const pose = sampleClip(clips[0], times, { rotations, translations, scales });
    expect(skinMatrices(skeleton, pose)).toEqual(skinMatrices(skeleton, sampleClip(clips[0], times)));
    expect(new Set(all.filter((_, i) => i % 11 === 10))).toEqual(new Set([42]));
  });
});

test('a clip is a copy, and lasts until its last key', () => {
  const track = {
    path: 'translation',
    times: Float32Array.of(0, 2),
    values: Float32Array.of(0, 0, 0, 4, 0, 0),
  };
  const clip = clipOf(track);
  track.values.fill(9);
  expect([clip.duration, ...xs(sampleClip(clip, 1))]).toEqual([2, 2]);
});

test.each([
  [{ times: [1, 0] }, 'tracks[1].times[1] is 0; it must be no earlier than 1'],
  [{ times: [] }, 'tracks[1].times is an Array of length 0'],
  [{ values: [1, 1, 1] }, 'tracks[1].values has length 3; it must be 6'],
  [{ values: [1, 1, 1, 1, NaN, 1] }, 'tracks[1].values[4] is NaN'],
  [{ values: new Int16Array(6) }, 'tracks[1].values is an Int16Array'],
  [{ interpolation: 'CUBICSPLINE' }, 'tracks[1].values has length 6; it must be 18'],
  [{ interpolation: 'linear' }, 'tracks[1].interpolation is "linear"'],
  [{ joint: 13 }, 'tracks[1].joint is 13'],
  [{ joint: 0 }, 'tracks[1] is a second track for the scale of joint 0'],
  [{ path: 'position' }, 'tracks[1].path is "position"'],
  [{ path: 'rotation', values: new Float32Array(8) }, 'tracks[1].values has the zero quaternion'],
])('a bad track is named: %j', (fault, message) => {
  const track = { joint: 0, path: 'scale', times: [0, 1], values: [1, 1, 1, 2, 2, 2] };
  expect(() => createClip(skeleton, [track, { ...track, joint: 1, ...fault }])).toThrow(message);
});

test('bad skeletons and poses are refused', () => {
  const pose = sampleClip(clips[0], Float32Array.of(0, 1));
  const rowMajor = math.mat4Transpose(math.mat4FromTranslation([1, 2, 3]));
  expect(() => createSkeleton()).toThrow('the argument is null');
  expect(() => createSkeleton({ parents: [1, 0] })).toThrow('has a cycle');
  expect(() => createSkeleton({ ...data, scales: new Float32Array(6) })).toThrow('scales has 2 elements');
  expect(() => createSkeleton({ ...data, inverseBinds: rowMajor })).toThrow('inverseBinds[3] is 1');
  expect(() => sampleClip({ ...clips[0] }, 0)).toThrow('a result of createClip');
  expect(() => sampleClip(clips[0], [0, 1, 2], pose)).toThrow('out.rotations has room for 26');
  expect(() => skinMatrices(createSkeleton({ parents: [-1, 0, 1] }), pose)).toThrow('a multiple of 3');
  expect(() => skinMatrices(skeleton, { ...pose, scales: undefined })).toThrow('pose.scales is undefined');
});

test('a list of weights that would drift across the characters is refused', () => {
  const pose = sampleClip(clips[0], Float32Array.of(0, 1));
  const short = { data: new Float32Array(JOINTS - 1), repeat: true };
  expect(() => blendPoses(pose, pose, short)).toThrow('weights repeats 12 elements; it must repeat 13');
});

test('a pose of another hierarchy is refused, even if its length fits', () => {
  const poseOf = (parents, count) =>
    sampleClip(createClip(createSkeleton({ parents }), []), new Float32Array(count));
  const chain = createSkeleton({ parents: [-1, 0, 1, 2], translations: [1, 0, 0] });
  const [same, pairs, fan] = [poseOf([-1, 0, 1, 2], 1), poseOf([-1, 0], 2), poseOf([-1, 0, 0, 0], 1)];
  expect(() => skinMatrices(chain, pairs)).toThrow('pose is for a skeleton of 2 joints');
  expect(() => skinMatrices(chain, poseOf([-1], 1))).toThrow('pose is for a skeleton of 1 joints');
  expect(() => skinMatrices(chain, blendPoses(fan, fan, 0.5))).toThrow('with other parents');
  expect(() => blendPoses(same, pairs, 0.5)).toThrow('b is for a skeleton of 2 joints');
  expect(() => blendPoses(same, fan, 0.5)).toThrow('b is for a skeleton with other parents');
  // A copy is of no skeleton, and so is what two copies are blended into.
  const copy = structuredClone(same);
  expect(skinMatrices(chain, blendPoses(copy, copy, 0.5, fan))).toEqual(skinMatrices(chain, same));
});

test('a pose names its skeleton, and a copy that names it too is checked in the same way', () => {
  const pose = sampleClip(clips[0], Float32Array.of(0, 1));
  expect(pose.skeleton).toBe(skeleton);
  expect(Object.keys(pose)).toEqual(['rotations', 'translations', 'scales']);
  const copy = { ...structuredClone(pose), skeleton };
  expect(() => blendPoses(copy, copy, new Float32Array(JOINTS))).toThrow('13 to a character');
  expect(blendPoses(copy, copy, 0, copy).skeleton).toBe(skeleton);
  expect(() => skinMatrices(single, copy)).toThrow('pose is for a skeleton of 13 joints');
  expect(() => skinMatrices(skeleton, { ...pose, skeleton: {} })).toThrow('pose.skeleton is');
  // Arrays may be reused for another skeleton.
  expect(sampleClip(clipOf({ path: 'scale', times: [0], values: [1, 1, 1] }), 0, pose).skeleton).toBe(single);
});

test('poses that are built by hand give the same results, and their lists may not drift either', () => {
  const [a, b] = clips.map((clip) => sampleClip(clip, Float32Array.of(0, 1)));
  const [ownA, ownB] = structuredClone([a, b]);
  const repeated = (length) => ({ data: new Float32Array(length).fill(0.5), repeat: true });
  for (const weights of [0.5, Float32Array.of(0.25, 1), repeated(JOINTS)])
    expect(blendPoses(ownA, ownB, weights)).toEqual(blendPoses(a, b, weights));
  expect(skinMatrices(skeleton, ownA)).toEqual(skinMatrices(skeleton, a));
  expect(() => blendPoses(ownA, ownB, repeated(12))).toThrow('weights repeats 12 elements');
  expect(() => blendPoses(a, { ...ownB, scales: repeated(6) }, 0)).toThrow('b.scales repeats 2 elements');
  expect(() => skinMatrices(skeleton, { ...ownA, scales: repeated(6) })).toThrow('scales repeats 2 elements');
});
