// The simulated GPUs. Each conforms to the section "Floating Point Evaluation" of the WGSL specification,
// https://www.w3.org/TR/WGSL/#floating-point-evaluation, and between them they take its liberties each way.

/** The things that WGSL lets a GPU do differently from IEEE 754 arithmetic that is rounded to nearest. */
export const LIBERTIES = [
  'rounding',
  'order',
  'flush',
  'fusion',
  'error',
  'reciprocal',
  'indeterminate',
  'squares',
] as const;

export type Liberty = (typeof LIBERTIES)[number];

/** Which way a result errs. A `mixed` GPU decides by a hash of the numbers, so it always repeats itself. */
export type Direction = 'nearest' | 'up' | 'down' | 'inward' | 'outward' | 'mixed';

export interface SimulatedGpu {
  /** Of sums, products and conversions. */
  readonly rounding: Direction;
  /** Of division and the built-ins that have an error bound, which go to the end of that bound. */
  readonly error: Direction;
  /** Which product of `a * b + c * d` stays unrounded. A `mixed` GPU decides at each sum in the code. */
  readonly fusion?: 'left' | 'right' | 'mixed';
  /** Whether subnormal operands and results become zero. */
  readonly flush?: boolean;
  /** Whether the terms of a dot product or a matrix product are added from the last to the first. */
  readonly backwards?: boolean;
  /** Whether `x / y` is `x * (1 / y)`, as it is on AMD's GPUs. */
  readonly reciprocal?: boolean;
  /** What it gives where any value is allowed. Without one, it gives the infinities and NaNs of IEEE 754. */
  readonly indeterminate?: number;
  /** Tells the `mixed` GPUs apart. */
  readonly seed?: number;
}

export const GPUS: readonly SimulatedGpu[] = [
  { rounding: 'nearest', error: 'nearest', fusion: 'left', flush: true, reciprocal: true },
  { rounding: 'up', error: 'up', fusion: 'right', flush: true, indeterminate: 0 },
  { rounding: 'down', error: 'down', fusion: 'left', backwards: true, indeterminate: 1 },
  { rounding: 'inward', error: 'inward', flush: true, backwards: true, indeterminate: -1 },
  { rounding: 'outward', error: 'outward', indeterminate: Infinity },
  { rounding: 'mixed', error: 'mixed', flush: true, indeterminate: -Infinity, seed: 1 },
  { rounding: 'mixed', error: 'mixed', fusion: 'mixed', backwards: true, indeterminate: 0, seed: 2 },
  { rounding: 'mixed', error: 'mixed', fusion: 'mixed', flush: true, indeterminate: 1, seed: 3 },
];
