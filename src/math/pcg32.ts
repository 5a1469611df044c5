// Melissa O'Neill's PCG32 (XSH-RR), on 64-bit integers held as two words. Not for cryptography.

import { newVec4 } from './internal/create.ts';
import { u32ToUnitFloat } from './random.ts';
import type { Filled } from './types.ts';

/** A generator: four u32, which are a `vec4u` in WGSL. A copy of them resumes the same sequence. */
export type Pcg32 = [stateLow: number, stateHigh: number, incrementLow: number, incrementHigh: number];
/** The typed arrays that hold a u32 exactly. A `Float32Array` does not. */
export type WritablePcg32 = Pcg32 | Uint32Array | Float64Array;
export type ReadonlyPcg32 = Readonly<Pcg32> | Readonly<Uint32Array> | Readonly<Float64Array>;
/** A 64-bit integer, which is a `vec2u` in WGSL. */
export type ReadonlyU64 = readonly [low: number, high: number] | Readonly<Uint32Array>;

// 6364136223846793005
const MULTIPLIER_LOW = 0x4c957f2d;
const MULTIPLIER_HIGH = 0x5851f42d;

/** The high word of `a × b + c`, modulo 2^64. The low word is `Math.imul(aLow, bLow) + cLow`. */
function multiplyAddHigh(
  aLow: number,
  aHigh: number,
  bLow: number,
  bHigh: number,
  cLow: number,
  cHigh: number,
): number {
  const low = (Math.imul(aLow, bLow) + cLow) >>> 0;
  // Less its low word, this is a multiple of 2^32, and f64 is within 2^13 of it, so rounding finds the carry.
  const carry = (((aLow >>> 0) * (bLow >>> 0) + ((cLow >>> 0) - low)) / 2 ** 32 + 0.5) | 0;
  return (carry + Math.imul(aLow, bHigh) + Math.imul(aHigh, bLow) + cHigh) | 0;
}

function checkU64(name: string, value: bigint): void {
  if (typeof value !== 'bigint')
    throw new TypeError(
      `pcg32Create: ${name} has the type ${typeof value}; it must be a bigint, such as 42n`,
    );
  if (value !== BigInt.asUintN(64, value))
    throw new RangeError(`pcg32Create: ${name} is ${value}; it must be from 0 to 2^64 − 1`);
}

/**
 * A seeded pseudo-random number generator (PRNG), Melissa O'Neill's PCG32. Draw from it with {@link pcg32Next} or
 * {@link pcg32NextFloat}. It is not for cryptography.
 *
 * It is seeded as the reference `pcg32_srandom_r` does it. Both arguments are from 0 to 2^64 − 1, and others throw.
 * Each of the 2^63 streams is another sequence: the top bit of `stream` has no effect.
 *
 * @cpuOnly It takes bigints. Upload the four words that it returns, or use {@link pcg32Seed}.
 */
export function pcg32Create(seed: bigint, stream: bigint = 0n): Pcg32 {
  checkU64('seed', seed);
  checkU64('stream', stream);
  const increment = 2n * stream + 1n;
  const state = increment + seed;
  const rng = newVec4<Pcg32>();
  [state, state >> 32n, increment, increment >> 32n].forEach(
    (word, i) => (rng[i] = Number(word & 0xffffffffn)),
  );
  return pcg32Step(rng, rng);
}

/**
 * {@link pcg32Create} for a seed and a stream that are each a u32, so that a shader can seed a generator
 * for each invocation.
 */
export function pcg32Seed<Out extends WritablePcg32 = Pcg32>(
  seed: number,
  stream: number,
  out: Out = newVec4(),
): Filled<Out> {
  const increment = 2 * (stream >>> 0) + 1;
  const state = increment + (seed >>> 0);
  out[0] = state >>> 0;
  out[1] = Math.floor(state / 2 ** 32);
  out[2] = increment >>> 0;
  out[3] = stream >>> 31;
  return pcg32Step(out, out);
}

/**
 * Draws a random u32, and moves `rng` on.
 *
 * @cpuOnly It mutates. In a shader, use {@link pcg32Output} and then {@link pcg32Step}.
 */
export function pcg32Next(rng: WritablePcg32): number {
  const output = pcg32Output(rng);
  pcg32Step(rng, rng);
  return output;
}

/**
 * Draws a uniform random float in [0, 1) from one u32, by {@link u32ToUnitFloat}, and moves `rng` on.
 *
 * @cpuOnly It mutates.
 */
export function pcg32NextFloat(rng: WritablePcg32): number {
  return u32ToUnitFloat(pcg32Next(rng));
}

/**
 * Draws a random integer in [0, bound) with no bias, and moves `rng` on. Like the reference `pcg32_boundedrand_r`,
 * it rejects some draws, so it may use several. `bound` is an integer from 1 to 2^32, and others throw.
 *
 * @cpuOnly It mutates, and its loop has no bound.
 */
export function pcg32NextBounded(rng: WritablePcg32, bound: number): number {
  if (!(Number.isInteger(bound) && bound >= 1 && bound <= 2 ** 32))
    throw new RangeError(`pcg32NextBounded: bound is ${bound}; it must be an integer from 1 to 2^32`);
  if (bound === 2 ** 32) return pcg32Next(rng);
  const threshold = (-bound >>> 0) % (bound >>> 0);
  let draw = pcg32Next(rng);
  while (draw < threshold) draw = pcg32Next(rng);
  return draw % (bound >>> 0);
}

/**
 * The generator one draw later. In a shader, call it after each {@link pcg32Output}. The increment's lowest bit is
 * read as 1, so any four words, even zeros, are a working generator.
 */
export function pcg32Step<Out extends WritablePcg32 = Pcg32>(
  rng: ReadonlyPcg32,
  out: Out = newVec4(),
): Filled<Out> {
  const low = rng[0] | 0;
  const increment = rng[2] | 1;
  out[1] = multiplyAddHigh(low, rng[1] | 0, MULTIPLIER_LOW, MULTIPLIER_HIGH, increment, rng[3] | 0) >>> 0;
  out[0] = (Math.imul(low, MULTIPLIER_LOW) + increment) >>> 0;
  out[2] = rng[2];
  out[3] = rng[3];
  return out;
}

/** The u32 that {@link pcg32Next} would draw now. `rng` stays as it is. */
export function pcg32Output(rng: ReadonlyPcg32): number {
  const { 0: low, 1: high } = rng;
  const mixedLow = low ^ ((low >>> 18) | (high << 14));
  const mixedHigh = high ^ (high >>> 18);
  const word = (mixedLow >>> 27) | (mixedHigh << 5);
  const rotation = high >>> 27;
  return ((word >>> rotation) | (word << -rotation)) >>> 0;
}

/** Forrest Brown's jump: the map of 2^i steps is squared for each bit of the count. */
function jump<Out extends WritablePcg32>(
  rng: ReadonlyPcg32,
  stepsLow: number,
  stepsHigh: number,
  out: Out,
): Out {
  let low = rng[0] | 0;
  let high = rng[1] | 0;
  let timesLow = MULTIPLIER_LOW;
  let timesHigh = MULTIPLIER_HIGH;
  let plusLow = rng[2] | 1;
  let plusHigh = rng[3] | 0;
  while (stepsLow | stepsHigh) {
    if (stepsLow & 1) {
      high = multiplyAddHigh(low, high, timesLow, timesHigh, plusLow, plusHigh);
      low = (Math.imul(low, timesLow) + plusLow) | 0;
    }
    plusHigh = multiplyAddHigh(plusLow, plusHigh, timesLow, timesHigh, plusLow, plusHigh);
    plusLow = (Math.imul(plusLow, timesLow) + plusLow) | 0;
    timesHigh = multiplyAddHigh(timesLow, timesHigh, timesLow, timesHigh, 0, 0);
    timesLow = Math.imul(timesLow, timesLow);
    stepsLow = (stepsLow >>> 1) | (stepsHigh << 31);
    stepsHigh >>>= 1;
  }
  out[0] = low >>> 0;
  out[1] = high >>> 0;
  out[2] = rng[2];
  out[3] = rng[3];
  return out;
}

/**
 * Skips ahead: the generator `steps` draws later, in logarithmic time, so `pcg32Output(pcg32Advance(rng, i))` gives
 * invocation i draw i. In WGSL and over arrays, `steps` is a u32. In a single call it may be any safe integer, and
 * a negative one goes back. See {@link pcg32AdvanceWide}.
 */
export function pcg32Advance<Out extends WritablePcg32 = Pcg32>(
  rng: ReadonlyPcg32,
  steps: number,
  out: Out = newVec4(),
): Filled<Out> {
  return jump(rng, steps | 0, Math.floor(steps / 2 ** 32) | 0, out);
}

/** {@link pcg32Advance} by a 64-bit count, as `[low, high]`. The period is 2^64, so 2^64 − n steps go back by n. */
export function pcg32AdvanceWide<Out extends WritablePcg32 = Pcg32>(
  rng: ReadonlyPcg32,
  steps: ReadonlyU64,
  out: Out = newVec4(),
): Filled<Out> {
  return jump(rng, steps[0] | 0, steps[1] | 0, out);
}
