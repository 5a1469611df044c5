// What a run gives back. It is plain data, and is what `--json` prints.

/** An input and the two answers to it, each as text that can be pasted into a test. */
export interface Example {
  /** Each argument, by name. */
  readonly input: Readonly<Record<string, string>>;
  /** The reference's answer. */
  readonly expected: string;
  /** The answer of the side under test. */
  readonly actual: string;
  /** The scalar that is furthest out, such as `result.min[2]`. */
  readonly at: string;
  /** How far that scalar is from the reference. */
  readonly error: number;
  /** How far the tolerance lets it be. */
  readonly bound: number;
  /** What is wrong, where that is not the size of an error. */
  readonly note?: string;
  /** On the worst-case side, the liberties that it takes to get this answer, each with its place. */
  readonly causes?: readonly string[];
}

/** An answer that the tolerance rejects. */
export interface Mismatch extends Example {
  /** Where the answer was computed, such as `compute` or `fragment`. */
  readonly side: string;
  /** The name of the edge case, or the number of the random one. */
  readonly label: string;
  /** A simpler input that fails too. It may lie outside the domain. */
  readonly reduced?: Example;
}

/** How one function did on one side, which is a place where it runs, such as a shader stage. */
export interface SideResult {
  /** `compute`, `vertex`, `fragment`, `bulk` or `worst case`. */
  readonly name: string;
  /** The largest error among its accepted answers, as a share of the bound. */
  readonly worst: number;
  /** The cases that failed on this side. */
  readonly mismatchCount: number;
}

/** The cases, by the error of their worst side as a share of its bound. */
export interface Spread {
  /** No error, or a tolerance that allows none. */
  readonly exact: number;
  /** Bin i ends at 2^((i + 1 − length) / 2) of the bound. The first holds everything smaller too. */
  readonly bins: readonly number[];
  /** The sides differ within rounding of a boundary. */
  readonly excused: number;
  /** The cases that failed. */
  readonly rejected: number;
}

/** The outcome of the parity test of one function, kernel or operation. */
export interface MirrorResult {
  /** The name of what was tested. */
  readonly name: string;
  /** Whether it has no mismatch and no problem. */
  readonly passed: boolean;
  /** How many cases were judged. */
  readonly cases: number;
  /** For a whole kernel, whose cases are the elements of its outputs. */
  readonly counts?: 'elements';
  /** For a whole kernel, how many random dispatches the run asks for. */
  readonly dispatches?: number;
  /** Its tolerance, in words. */
  readonly rule: string;
  /** Why the tolerance allows that much. */
  readonly reason: string;
  /** For a mirror with no reference, what its result shows and what it does not. */
  readonly caveat?: string;
  /** Where a user's snippet is defined. */
  readonly definedAt?: string;
  /** The largest error among the accepted answers, as a share of its bound. */
  readonly worst: number;
  /** That error, if there is any. */
  readonly worstCase?: Pick<Mismatch, 'side' | 'label' | 'error' | 'bound'>;
  /** Empty for a whole operation, which has no spread either. */
  readonly sides: readonly SideResult[];
  /** A histogram of its errors. */
  readonly spread?: Spread;
  /** The cases that failed on any side. */
  readonly mismatchCount: number;
  /** The first few. */
  readonly mismatches: readonly Mismatch[];
  /** Compile errors, ways in which the registration could not fail, and loose built-ins that may be at fault. */
  readonly problems: readonly string[];
  /**
   * For a failure that is due to rounding alone, the code of a tolerance that passes the gates and this run's cases. Its
   * `k` is at least twice what those cases and 4,096 more needed. There is none for a function that is too unstable for
   * the usual scales or cannot run on the CPU, for a kernel, or for a tolerance with a `margin` or with quantised codes.
   */
  readonly suggestion?: string;
  /** Where it was left out: on the adapter, which lacks `shader-f16`, or on the worst-case side, as a whole operation or kernel. */
  readonly notRunOn?: 'adapter' | 'worst case';
  /** For a failure, the command or call that shows it again. */
  readonly replay?: string;
}

/** The GPU that a run used. */
export interface AdapterSummary {
  /** The adapter's description, or else its vendor, architecture and device. */
  readonly name: string;
  /** Whether it runs on the CPU, as SwiftShader and lavapipe do. */
  readonly software: boolean;
}

/**
 * The outcome of `runParity`. It is plain data, which `formatReport` and `reportPage` make readable. `--json` prints it,
 * with `null` for an error that is NaN or infinite.
 */
export interface ParityReport {
  /** Whether every result passed. */
  readonly passed: boolean;
  /** In a run with no device, it names the simulation. */
  readonly adapter: AdapterSummary;
  /** Whether the worst-case side ran beside the adapter, or alone. */
  readonly worstCase?: 'beside' | 'alone';
  /** The seed of the random cases, which gives the same ones again. */
  readonly seed: number;
  /** Random cases for each function. */
  readonly cases: number;
  /** One for each check, in the order that they were given. */
  readonly results: readonly MirrorResult[];
}
