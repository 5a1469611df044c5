/** A seeded source of test inputs: Chris Doty-Humphrey's sfc32, which shares no code with what it tests. */
export class Random {
  private a = 0x9e3779b9;
  private b = 0;
  private c: number;
  private counter = 1;

  /** `stream` keeps one function's inputs the same whichever other functions run. */
  constructor(seed: number, stream = '') {
    this.c = seed;
    for (let i = 0; i < stream.length; i++) this.b = Math.imul(this.b ^ stream.charCodeAt(i), 0x01000193);
    for (let i = 0; i < 16; i++) this.u32();
  }

  /** The next 32 random bits, as an unsigned integer. */
  u32(): number {
    const result = (this.a + this.b + this.counter++) | 0;
    this.a = this.b ^ (this.b >>> 9);
    this.b = (this.c + (this.c << 3)) | 0;
    this.c = (((this.c << 21) | (this.c >>> 11)) + result) | 0;
    return result >>> 0;
  }

  /** Uniform in [low, high). */
  between(low: number, high: number): number {
    return low + (high - low) * (this.u32() / 2 ** 32);
  }

  /** Uniform in its logarithm, so that every order of magnitude is as likely. */
  magnitude(low: number, high: number): number {
    const value = low * (high / low) ** this.between(0, 1);
    if (!Number.isNaN(value)) return value;
    throw new RangeError(
      `magnitude: the range is ${low} to ${high}; it must lie above 0, or else use between`,
    );
  }

  /** A whole number from `low` to `high`, both included. */
  integer(low: number, high: number): number {
    return Math.floor(this.between(low, high + 1));
  }

  /** True with that probability, from 0 to 1. */
  chance(probability: number): boolean {
    return this.between(0, 1) < probability;
  }

  /** 1 or −1, each as likely. */
  sign(): number {
    return this.chance(0.5) ? -1 : 1;
  }

  /** One of the choices, each as likely. */
  pick<T>(choices: readonly T[]): T {
    return choices[this.integer(0, choices.length - 1)];
  }

  /** Standard normal, by Box and Muller's transform. */
  gaussian(): number {
    return Math.sqrt(-2 * Math.log(1 - this.between(0, 1))) * Math.cos(this.between(0, 2 * Math.PI));
  }
}
