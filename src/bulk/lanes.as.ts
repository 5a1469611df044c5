// Kernels work on four elements at a time, one to a lane. Each array comes as an address and a stride in
// bytes. A count is a multiple of 4, or else 1 with every stride 0, which puts one element in all four lanes.
// A kernel reads a group before it writes it, and may read, but not write, 4 bytes past an element.
//
// An input of a function whose elements are wider than a vector may be listed. Its stride is then minus the address
// of a list, which names each element's place in the packed array at the input's address. `elementAt` reads both kinds.
//
// `constant<T>(x)` is a vector of four x. The generator makes it one load, because V8 would rebuild a
// literal vector on each turn of a loop. Helpers that repeat a shuffle cost nothing: V8 does it once.

/** Lanes 0 and 2 of `a`, then those of `b`. */
export function evens(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 2, 4, 6);
}

/** Lanes 1 and 3 of `a`, then those of `b`. */
export function odds(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 1, 3, 5, 7);
}

/** Lanes 0 and 1 of both, interleaved. */
export function zipLow(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 0, 4, 1, 5);
}

/** Lanes 2 and 3 of both, interleaved. */
export function zipHigh(a: v128, b: v128): v128 {
  return v128.shuffle<f32>(a, b, 2, 6, 3, 7);
}

/** Lanes 2 and 3, then lanes 0 and 1. */
export function swapHalves(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 2, 3, 0, 1);
}

// One component of each of four vectors. Together they are a transpose.

export function xs(a: v128, b: v128, c: v128, d: v128): v128 {
  return evens(evens(a, b), evens(c, d));
}

export function ys(a: v128, b: v128, c: v128, d: v128): v128 {
  return evens(odds(a, b), odds(c, d));
}

export function zs(a: v128, b: v128, c: v128, d: v128): v128 {
  return odds(evens(a, b), evens(c, d));
}

export function ws(a: v128, b: v128, c: v128, d: v128): v128 {
  return odds(odds(a, b), odds(c, d));
}

// `a` times one lane of `b`, which is a single instruction on ARM.

export function timesX(a: v128, b: v128): v128 {
  return f32x4.mul(a, v128.shuffle<f32>(b, b, 0, 0, 0, 0));
}

export function timesY(a: v128, b: v128): v128 {
  return f32x4.mul(a, v128.shuffle<f32>(b, b, 1, 1, 1, 1));
}

export function timesZ(a: v128, b: v128): v128 {
  return f32x4.mul(a, v128.shuffle<f32>(b, b, 2, 2, 2, 2));
}

export function timesW(a: v128, b: v128): v128 {
  return f32x4.mul(a, v128.shuffle<f32>(b, b, 3, 3, 3, 3));
}

/** a × b + c × d */
export function sumOfProducts(a: v128, b: v128, c: v128, d: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), f32x4.mul(c, d));
}

/** a × b + c, with two roundings. */
export function multiplyAdd(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c);
}

/** `value`, negated in the lanes where `mask` has its top bit set. */
export function negateWhere(mask: v128, value: v128): v128 {
  return v128.xor(value, v128.and(mask, constant<u32>(0x80000000)));
}

/** The running sums of four integers. */
export function runningSums(v: v128): v128 {
  const twos = i32x4.add(v, v128.shuffle<u32>(i32x4.splat(0), v, 3, 4, 5, 6));
  return i32x4.add(twos, v128.shuffle<u32>(i32x4.splat(0), twos, 2, 3, 4, 5));
}

/** The sums of neighbouring lanes: two from `a`, and then two from `b`. */
export function pairSums(a: v128, b: v128): v128 {
  return f32x4.add(evens(a, b), odds(a, b));
}
