// Turns each element of a kernel's output into a case, so that the tolerances of functions can judge it.

import { packingOf } from '../../src/arrays/packing.ts';
import { F32_MAX } from '../../src/math/index.ts';
import type { Case } from '../runner/cases.ts';
import { Random } from '../runner/random.ts';
import type { Sample } from '../runner/sample.ts';
import type { WideSignature } from '../sides/f16.ts';
import { quantityOf } from '../tolerances/probe.ts';
import type { Verdict } from '../tolerances/tolerance.ts';
import type { Dispatch, Filled } from './dispatch.ts';
import type { Part, Scalars } from './store.ts';

const STEP = 2 ** -26;
/** How many times the bindings are moved, each time in both directions. */
const PROBES = 12;

/**
 * Measures the terms of a dispatch's results. A function's inputs are moved one by one, which here would run the
 * reference thousands of times. So all are moved at once, each by a random step, and the largest change over a
 * few tries is kept. Where the reference is smooth, that is at most the sum of the terms.
 */
class Probes {
  private readonly dispatch: Dispatch;
  private readonly seeds = new Map<unknown, [probe: number, sign: number]>();
  private readonly results = new Map<unknown, ReadonlyMap<string, Scalars>>();
  private pairs: object[][] | undefined;

  constructor(dispatch: Dispatch) {
    this.dispatch = dispatch;
  }

  private moved(probe: number, sign: number): object {
    const random = new Random(probe);
    return this.dispatch.values((value) =>
      Math.abs(value) < F32_MAX ? value * (1 + sign * random.sign() * random.between(0.5, 1) * STEP) : value,
    );
  }

  /** What the reference gives for one of the moved copies. It gets a copy of its own, which it may change. */
  resultsFor(bindings: unknown): ReadonlyMap<string, Scalars> {
    if (!this.results.has(bindings)) {
      const { dispatch } = this;
      let results = dispatch.expected;
      try {
        results = dispatch.flatten(dispatch.resultsFor(this.moved(...this.seeds.get(bindings)!)));
      } catch {
        // A step across a jump may change how many results there are. It then measures nothing.
      }
      this.results.set(bindings, results);
    }
    return this.results.get(bindings)!;
  }

  measure(
    index: number,
    values: readonly number[],
    compute: (args: readonly unknown[]) => readonly number[],
  ): number[] {
    this.pairs ??= Array.from({ length: PROBES }, (_, probe) =>
      [1, -1].map((sign) => {
        const bindings = this.moved(probe, sign);
        this.seeds.set(bindings, [probe, sign]);
        return bindings;
      }),
    );
    const terms = values.map(() => 0);
    for (const pair of this.pairs) {
      const [up, down] = pair.map((bindings) =>
        compute([bindings, index]).map((value, k) => value - values[k]),
      );
      // A step across a jump measures the jump, not the slope. A slope goes opposite ways on the two sides,
      // and where one side has a jump as well, the other is the smaller.
      for (let k = 0; k < terms.length; k++)
        if (up[k] * down[k] < 0)
          terms[k] = Math.max(terms[k], Math.min(Math.abs(up[k]), Math.abs(down[k])) / STEP);
    }
    return terms;
  }
}

/** One part of one dispatch that the kernel can write. */
export class Output {
  readonly dispatch: Dispatch;
  readonly filled: Filled;
  readonly part: Part;
  readonly width: number;
  readonly signature: WideSignature;
  private readonly before: Scalars;
  private readonly shared: { readonly bindings: object; readonly probes: Probes };

  constructor(dispatch: Dispatch, filled: Filled, p: number, shared: Output['shared']) {
    this.dispatch = dispatch;
    this.filled = filled;
    this.part = filled.store.parts[p];
    this.before = filled.before[p];
    this.shared = shared;
    this.width = packingOf(this.part.type).width;
    const signature = { name: this.part.path, parameters: [], result: this.part.type };
    this.signature = this.part.hasHalves ? { ...signature, declared: signature } : signature;
  }

  row<Item>(flat: readonly Item[], index: number): Item[] {
    return flat.slice(index * this.width, (index + 1) * this.width);
  }

  beforeAt(index: number): Scalars {
    return this.row(this.before, index);
  }

  expectedAt(index: number): Scalars {
    return this.row(this.dispatch.expected.get(this.part.path)!, index);
  }

  /** The elements that the reference gives, in whole or in part. */
  get written(): number[] {
    return Array.from({ length: this.part.length }, (_, i) => i).filter((i) =>
      this.expectedAt(i).some((value) => value !== undefined),
    );
  }

  /** A scalar that the reference leaves out counts as 0, and no tolerance excuses a change to it. */
  caseAt(index: number): Case {
    const { dispatch, part, signature } = this;
    const { bindings, probes } = this.shared;
    const wanted = this.expectedAt(index);
    const expected = wanted.map((value = 0) => value);
    const sample: Sample = {
      label: dispatch.label,
      random: true,
      exact: false,
      args: [bindings, index],
      inputs: [],
      expected,
      sizeOf: (name) => dispatch.sizeOf(name),
      measure: (values, compute) => probes.measure(index, values, compute),
    };
    const compute = ([moved]: readonly unknown[]): number[] =>
      this.row(probes.resultsFor(moved).get(part.path)!, index).map((value, k) => value ?? expected[k]);
    const judge = dispatch.plan
      .toleranceOf(part.path)
      .judge(quantityOf(signature, sample, part.type, expected, compute));
    const check = (actual: ArrayLike<number>): Verdict => {
      const stray = wanted.findIndex((value, k) => value === undefined && actual[k] !== 0);
      return stray < 0 ? judge.check(actual) : { accepted: false, error: NaN, bound: 0, index: stray };
    };
    return {
      sample,
      judge: {
        check,
        outcome: judge.outcome,
        get inBand() {
          return judge.inBand;
        },
      },
      reachedBy: 1,
    };
  }
}

/** The outputs of a dispatch, but for those that the user leaves unchecked. */
export function outputsOf(dispatch: Dispatch): Output[] {
  const shared = { bindings: dispatch.values(), probes: new Probes(dispatch) };
  return [...dispatch.filled.values()]
    .filter(({ resource }) => resource.writable)
    .flatMap((filled) => filled.store.parts.map((_, p) => new Output(dispatch, filled, p, shared)))
    .filter(({ part }) => !dispatch.plan.isUnchecked(part.path));
}
