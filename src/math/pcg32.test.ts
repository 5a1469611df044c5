import * as math from 'twinmath';
import { Random } from 'twinmath/parity';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { batchSides, differences, listOf } from '../../harness/tests/support/batches.ts';
import { compute } from '../../harness/tests/support/gpu.ts';

// What the reference pcg32-demo prints for seed 42 and stream 54.
const PUBLISHED = [0xa15c02b7, 0x7b47f409, 0xba1d3330, 0x83d2f293, 0xbfa4784b, 0xcbed606e];
const COINS = 'HHTTTHTHHHTHTTTHHHHHTTTHHHTHTHTHTTHTTTHHHHHHTTTTHHTTTTTHTTTTTTTHT';
const ROLLS = '3 4 1 1 2 2 3 2 4 3 2 4 3 3 5 2 3 1 3 1 5 1 4 1 5 6 4 6 6 2 6 3 3';
const SAVED = [0x2c2e03f8, 0x185706b8, 109, 0];

const MULTIPLIER = 6364136223846793005n;
const join = (low, high) => BigInt(low) | (BigInt(high) << 32n);
const split = (value) => [Number(value & 0xffffffffn), Number((value >> 32n) & 0xffffffffn)];

/** The closed form, a^n × state + increment × (a^n − 1) / (a − 1), with room for the division to be exact. */
function oracleAdvance(rng, steps) {
  const modulus = (MULTIPLIER - 1n) << 64n;
  let power = 1n;
  for (const bit of BigInt.asUintN(64, steps).toString(2))
    power = (power * power * (bit === '1' ? MULTIPLIER : 1n)) % modulus;
  const state =
    power * join(rng[0], rng[1]) + (join(rng[2], rng[3]) | 1n) * ((power - 1n) / (MULTIPLIER - 1n));
  return [...split(state), rng[2], rng[3]];
}

function oracleOutput([low, high]) {
  const state = join(low, high);
  const word = BigInt.asUintN(32, ((state >> 18n) ^ state) >> 27n);
  return Number(BigInt.asUintN(32, ((word << 32n) | word) >> (state >> 59n)));
}

const random = new Random(1);
const generators = listOf(1000, () =>
  listOf(4, () => random.pick([random.u32(), random.u32(), 0, 0xffffffff])),
);

describe.each(batchSides)('on the $name', ({ each }) => {
  test('a saved state gives the published stream', async () => {
    let states = [SAVED];
    for (const draw of PUBLISHED) {
      expect(await each('pcg32Output', states)).toEqual([draw]);
      states = await each('pcg32Step', states);
    }
  });

  test('a step and an output agree with bigint arithmetic', async () => {
    expect(
      differences(
        await each('pcg32Step', generators),
        generators.map((rng) => oracleAdvance(rng, 1n)),
      ),
    ).toEqual([]);
    expect(differences(await each('pcg32Output', generators), generators.map(oracleOutput))).toEqual([]);
  });

  test.each([0n, 2n, 1000n, 2n ** 31n, 2n ** 32n - 1n, 2n ** 32n, 0x9e3779b97f4a7c15n, -1n])(
    'a jump of %s agrees with the closed form',
    async (steps) => {
      const expected = generators.map((rng) => oracleAdvance(rng, steps));
      expect(differences(await each('pcg32AdvanceWide', generators, split(steps)), expected)).toEqual([]);
      if (steps === BigInt.asUintN(32, steps))
        expect(differences(await each('pcg32Advance', generators, Number(steps)), expected)).toEqual([]);
    },
  );
});

test('GPU invocation i gets draw i', async () => {
  const draw = shader.defineSnippet`fn draw(rng: vec4u, i: u32) -> u32 {
    return ${shader.pcg32Output}(${shader.pcg32Advance}(rng, i));
  }`;
  const rng = math.pcg32Create(2n ** 64n - 1n, 2n ** 62n + 7n);
  const draws = await compute.map(draw, [rng, Uint32Array.from(listOf(10_000, (i) => i))]);
  expect(
    differences(
      draws,
      listOf(10_000, () => math.pcg32Next(rng)),
    ),
  ).toEqual([]);
});

test('seeding, draws and bounded draws match the reference demo', () => {
  const rng = math.pcg32Create(42n, 54n);
  expect(rng).toEqual(SAVED);
  expect(listOf(6, () => math.pcg32Next(rng))).toEqual(PUBLISHED);
  expect(listOf(65, () => 'TH'[math.pcg32NextBounded(rng, 2)]).join('')).toBe(COINS);
  expect(listOf(33, () => math.pcg32NextBounded(rng, 6) + 1).join(' ')).toBe(ROLLS);
});

test('seeding uses all 64 bits of the seed, and 63 of the stream', () => {
  const [seed, stream] = [0xfedcba9876543210n, 0x7123456789abcdefn];
  const increment = 2n * stream + 1n;
  expect(math.pcg32Create(seed, stream)).toEqual(
    oracleAdvance([...split(seed + increment), ...split(increment)], 1n),
  );
  expect(math.pcg32Create(seed, stream + 2n ** 63n)).toEqual(math.pcg32Create(seed, stream));
  expect(math.pcg32Create(seed)).toEqual(math.pcg32Create(seed, 0n));
});

test('a generator resumes from JSON or a Uint32Array', () => {
  const rng = math.pcg32Create(42n, 54n);
  math.pcg32Next(rng);
  for (const copy of [JSON.parse(JSON.stringify(rng)), Uint32Array.from(rng)]) {
    expect(math.pcg32NextFloat(copy)).toBe(0x7b47f4 / 2 ** 24);
    expect(math.pcg32Next(copy)).toBe(PUBLISHED[2]);
  }
});

test.each([-1, -(2 ** 40) - 3, Number.MAX_SAFE_INTEGER])('a single call jumps %d steps', (steps) => {
  expect(math.pcg32Advance(SAVED, steps)).toEqual(oracleAdvance(SAVED, BigInt(steps)));
});

test('bounded draws are not biased toward small values', () => {
  const rng = math.pcg32Create(1n);
  const low = listOf(9000, () => math.pcg32NextBounded(rng, 3 * 2 ** 30)).filter((draw) => draw < 2 ** 30);
  // A plain remainder would give one half.
  expect(Math.abs(low.length / 9000 - 1 / 3)).toBeLessThan(0.02);
});

test('bounded draws work at the limits, and from a zeroed generator', () => {
  expect(math.pcg32NextBounded([...SAVED], 1)).toBe(0);
  expect(math.pcg32NextBounded([...SAVED], 2 ** 32)).toBe(PUBLISHED[0]);
  expect(math.pcg32NextBounded([0, 0, 0, 0], 6)).toBeLessThan(6);
});

test('bad arguments are named, and the generator is left alone', () => {
  const rng = [...SAVED];
  for (const bound of [0, -1, 1.5, NaN, 2 ** 32 + 1])
    expect(() => math.pcg32NextBounded(rng, bound)).toThrow(`bound is ${bound};`);
  expect(rng).toEqual(SAVED);
  expect(() => math.pcg32Create(42)).toThrow('seed has the type number; it must be a bigint');
  expect(() => math.pcg32Create(-1n)).toThrow('seed is -1;');
  expect(() => math.pcg32Create(1n, 2n ** 64n)).toThrow('stream is 18446744073709551616;');
});

test('pcg32Seed gives the published generator, and that of pcg32Create for any two words', () => {
  expect(math.pcg32Seed(42, 54)).toEqual(SAVED);
  const words = [0, 1, 42, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff];
  for (const seed of words)
    for (const stream of words)
      expect(math.pcg32Seed(seed, stream)).toEqual(math.pcg32Create(BigInt(seed), BigInt(stream)));
});
