// What has no SIMD form. Past these limits a kernel would take long to compile or would lose to the JavaScript, so
// that runs in its place.

/** The most steps of tracing a function, with its calls inlined and its short loops unrolled. */
export const MOST_STEPS = 1_000_000;
/** The most instructions in a kernel. */
export const MOST_INSTRUCTIONS = 30_000;
/** How deep calls and blocks may nest, and so may the sides of selects. Both are followed by recursion. */
export const MOST_LEVELS = 256;
/** The most places that a computed index may reach. Wasm cannot gather, so each takes a comparison and a select. */
export const MOST_PLACES = 64;
/** The most arrays in a call, and words in one element of them all. Four elements must fit in the window. */
export const MOST_STREAMS = 64;
export const MOST_WORDS = 1024;

/** Valid WGSL that is past one of the limits. */
export class NoSimdError extends RangeError {}

export function checkLimit(count: number, limit: number, what: string): void {
  if (count > limit) throw new NoSimdError(`it has more than the limit of ${limit} ${what}`);
}
