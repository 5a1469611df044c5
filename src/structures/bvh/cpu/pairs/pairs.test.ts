import * as math from 'twinmath';
import { describe, expect, test } from 'vitest';
import { SCENES } from '../../../../../harness/bench/pairs/scenes.ts';
import { boxesAround } from '../../../../../harness/tests/support/data.ts';
import { bothWays } from '../../../../../harness/tests/support/trees.ts';
import { Random } from '../../../../../parity/runner/random.ts';
import { packed } from '../../../../../parity/runner/twin.ts';
import { readItems } from '../../items.ts';
import { findPairs } from './pairs.ts';

const WAYS = await bothWays();

const random = new Random(30);
const { F32_MAX } = math;

function bruteForce({ spheres, aabbs }) {
  const [data, width] = spheres ? [spheres, 4] : [aabbs, 6];
  const items = Array.from({ length: data.length / width }, (_, i) => {
    const item = [...data.subarray(width * i, width * (i + 1))];
    if (aabbs) return { min: item.slice(0, 3), max: item.slice(3) };
    return item.slice(0, 3).every(Number.isFinite) ? item : [0, 0, 0, -1];
  });
  const touch = spheres ? math.sphereIntersectsSphere : math.aabbIntersectsAabb;
  const pairs = [];
  for (let i = 0; i < items.length; i++)
    for (let j = i + 1; j < items.length; j++) if (touch(items[i], items[j])) pairs.push(i, j);
  return pairs;
}

function expectBruteForce(items) {
  const expected = bruteForce(items);
  for (const [way, bulk] of WAYS) expect(bulk.overlapPairs(items).join(), way).toBe(expected.join());
  return expected.length / 2;
}

const spoiled = (data, values) => data.map((x) => (random.between(0, 1) < 0.03 ? random.pick(values) : x));
const lattice = (count, step, radius) =>
  packed(count, () => [...[0, 1, 2].map(() => step * random.integer(-4, 4)), radius()]);

const HARD = {
  'that just touch': () => lattice(300, 1, () => random.pick([0, 0.5, 1])),
  'that touch or not by a rounding': () => lattice(300, 0.1, () => 0.05),
  'whose squares underflow': () => lattice(200, 1e-23, () => 0.6e-23),
  'that are subnormal': () => lattice(200, 2 ** -148, () => 2 ** -149),
  'whose squares overflow': () => lattice(200, F32_MAX / 4, () => F32_MAX * random.pick([0.01, 0.125, 1])),
  'far from the origin': () => SCENES.equal(400).map((x, at) => (at % 4 < 3 ? x + 1e6 : x)),
  'at one point': () => lattice(200, 0, () => 0),
  'in a deep tree': () =>
    packed(240, (_, i) => [2 ** (i / 2 - 70), 0, 0, 2 ** (i / 2 - 70) * random.pick([0.2, 2])]),
  'of any bits': () => spoiled(SCENES.dense(400), [NaN, Infinity, -Infinity, -1, 0, F32_MAX]),
};

describe('the pairs are those of brute force', () => {
  test.each([...Object.entries(SCENES), ...Object.entries(HARD)])('for items %s', (_, make) => {
    const spheres = make(600);
    expect(expectBruteForce({ spheres })).toBeGreaterThan(0);
    expect(expectBruteForce({ aabbs: boxesAround(spheres) })).toBeGreaterThan(0);
  });

  test('for boxes that are empty, endless or not numbers', () => {
    const aabbs = spoiled(boxesAround(SCENES.dense(400)), [NaN, Infinity, -Infinity, 0, F32_MAX]);
    aabbs.set([-Infinity, -Infinity, -Infinity, Infinity, Infinity, Infinity]);
    aabbs.set([Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity], 6);
    expectBruteForce({ aabbs });
  });

  test('for a sphere that reaches another only once f64 has rounded', () => {
    const spheres = SCENES.equal(100);
    spheres.set([-1e7, 0, 0, 1e7, 1e-12, 0, 0, 0]);
    expect(bruteForce({ spheres }).slice(0, 2)).toEqual([0, 1]);
    expectBruteForce({ spheres });
  });

  test('for every small count', () => {
    for (let count = 0; count < 40; count++) expectBruteForce({ spheres: SCENES.dense(count) });
  });
});

describe.each(WAYS)('with %s', (_, bulk) => {
  const spheres = Float32Array.of(0, 0, 0, 1, 9, 0, 0, 1, 1, 0, 0, 1, 2, 0, 0, 1);

  test('the result is a view of the start of out, and the rest is left alone', () => {
    const out = new Uint32Array(8).fill(7);
    expect(bulk.overlapPairs({ spheres }, out).buffer).toBe(out.buffer);
    expect([...out]).toEqual([0, 2, 0, 3, 2, 3, 7, 7]);
  });

  test('too small an out is told the size that is needed', () => {
    const out = new Uint32Array(5).fill(7);
    expect(() => bulk.overlapPairs({ spheres }, out)).toThrow('room for 5 indices; it must have room for 6');
    expect([...out]).toEqual([7, 7, 7, 7, 7]);
  });

  test('a long list is whole and in order', () => {
    const count = 400;
    const expected = [];
    for (let i = 0; i < count; i++) for (let j = i + 1; j < count; j++) expected.push(i, j);
    expect(bulk.overlapPairs({ spheres: new Float32Array(4 * count) }).join()).toBe(expected.join());
  });

  test.each([
    [{}, 'must have either aabbs or spheres'],
    [{ spheres, aabbs: new Float32Array(6) }, 'has the keys { spheres, aabbs }'],
    [{ positions: new Float32Array(9) }, 'unknown key "positions"'],
    [undefined, 'overlapPairs: items'],
  ])('bad items are refused: %#', (items, message) => {
    expect(() => bulk.overlapPairs(items)).toThrow(message);
  });
});

test('100,000 items at one point are refused, and the next call is right', () => {
  const [[, bulk]] = WAYS;
  expect(() => bulk.overlapPairs({ spheres: new Float32Array(400_000) })).toThrow('more than 16777216 pairs');
  expectBruteForce({ spheres: SCENES.equal(50) });
});

test('no scene takes much more work than equal spheres do', () => {
  const count = 10_000;
  const stepsFor = (items) => findPairs(readItems('', items), { addAll() {} });
  const equal = SCENES.equal(count);
  const floored = boxesAround(equal);
  floored.set([-1e4, -99, -1e4, 1e4, -16, 1e4]);
  const scenes = [
    ...['mixed', 'clustered', 'outlier', 'ground'].map((name) => ({ spheres: SCENES[name](count) })),
    { aabbs: floored },
    { spheres: equal.map((x, at) => (at % 8 === 0 ? NaN : x)) },
    { spheres: equal.map((x, at) => (at % 8 === 3 ? -1 : x)) },
    { aabbs: boxesAround(equal).map((x, at) => (at % 12 === 0 ? Infinity : x)) },
  ];
  const usual = stepsFor({ spheres: equal });
  expect(usual).toBeLessThan(count / 3);
  for (const items of scenes) expect(stepsFor(items)).toBeLessThan(1.5 * usual);
});
