// A function as a graph of Wasm vector instructions. Each node holds one WGSL scalar for each of four elements, and a
// bool is a mask of all ones or all zeros. Equal nodes are made once, and constants are folded as nodes are made.

import { bitsOf, floatOf, wordsOfDouble } from '../built-ins/float-bits.ts';
import { checkLimit, MOST_STEPS } from './limits.ts';

/** A loop that was not unrolled. Each array has an entry for each value that a turn may change. */
export interface Loop {
  /** The values at the start of a turn. The first is the mask of the lanes that are still in the loop. */
  readonly carried: readonly Lanes[];
  readonly initial: readonly Lanes[];
  readonly next: readonly Lanes[];
}

export interface Lanes {
  /** Greater than that of any node that it depends on. */
  readonly id: number;
  /** A Wasm instruction with its immediates, or `select`, `leaf`, `variable`, `carried`, `loop` or `after`. */
  readonly op: string;
  readonly args: readonly Lanes[];
  /** How many loops deep it must be, to see the carried values that it depends on. */
  readonly depth: number;
  /** For a constant that is the same in each lane: its 32 bits, unsigned. */
  readonly bits?: number;
  /** For a leaf or a variable: its code. For a shift: that of its count. */
  readonly text?: string;
  /** For a select: a number that it shares with the others that join the same two paths. */
  readonly join?: number;
  readonly loop?: Loop;
}

type Fold = (a: number, b: number) => number;
const onFloats =
  (fold: Fold): Fold =>
  (a, b) =>
    bitsOf(fold(floatOf(a), floatOf(b)));

/** What instructions do to the bits of a lane. One that is missing is left for run time. */
const FOLDS: Readonly<Record<string, Fold>> = {
  'v128.and': (a, b) => a & b,
  'v128.or': (a, b) => a | b,
  'v128.xor': (a, b) => a ^ b,
  'v128.not': (a) => ~a,
  'i32x4.add': (a, b) => a + b,
  'i32x4.sub': (a, b) => a - b,
  'i32x4.mul': Math.imul,
  'i32x4.neg': (a) => -a,
  'i32x4.shl': (a, b) => a << b,
  'i32x4.shr_u': (a, b) => a >>> b,
  'i32x4.shr_s': (a, b) => a >> b,
  'i32x4.min_u': Math.min,
  'i32x4.max_u': Math.max,
  'i32x4.min_s': (a, b) => Math.min(a | 0, b | 0),
  'i32x4.max_s': (a, b) => Math.max(a | 0, b | 0),
  'i32x4.eq': (a, b) => -Number(a === b),
  'i32x4.lt_u': (a, b) => -Number(a < b),
  'i32x4.lt_s': (a, b) => -Number((a | 0) < (b | 0)),
  'f32x4.eq': (a, b) => -Number(floatOf(a) === floatOf(b)),
  'f32x4.lt': (a, b) => -Number(floatOf(a) < floatOf(b)),
  'f32x4.le': (a, b) => -Number(floatOf(a) <= floatOf(b)),
  'f32x4.add': onFloats((a, b) => a + b),
  'f32x4.sub': onFloats((a, b) => a - b),
  'f32x4.mul': onFloats((a, b) => a * b),
  'f32x4.div': onFloats((a, b) => a / b),
  'f32x4.sqrt': onFloats(Math.sqrt),
  'f32x4.floor': onFloats(Math.floor),
  'f32x4.pmin': onFloats(Math.min),
  'f32x4.pmax': onFloats(Math.max),
  'f32x4.neg': (a) => a ^ 0x80000000,
  'f32x4.abs': (a) => a & 0x7fffffff,
  'f32x4.convert_i32x4_s': (a) => bitsOf(a | 0),
  'f32x4.convert_i32x4_u': bitsOf,
};

const ONES = 0xffffffff;
const ONE = 0x3f800000;
const NEGATIVE_ZERO = 0x80000000;

/**
 * The right operands that leave the left as it is, and those that are the result. WGSL lets a compiler ignore
 * infinities and the sign of zero, and a matrix that starts as the identity costs far less for it.
 */
const IDENTITIES: Readonly<Record<string, readonly [neutral: number[], absorbing: number[]]>> = {
  'v128.and': [[ONES], [0]],
  'v128.or': [[0], [ONES]],
  'v128.xor': [[0], []],
  'i32x4.add': [[0], []],
  'i32x4.sub': [[0], []],
  'i32x4.mul': [[1], [0]],
  'f32x4.add': [[0, NEGATIVE_ZERO], []],
  'f32x4.sub': [[0], []],
  'f32x4.mul': [[ONE], [0, NEGATIVE_ZERO]],
  'f32x4.div': [[ONE], []],
};

const COMMUTATIVE = /\.(and|or|xor|add|mul|eq|min|max|m(in|ax)_[su])$/;

export class Graph {
  private readonly known = new Map<string, Lanes>();
  private count = 0;
  private spent = 0;
  readonly none: Lanes = this.word(0);
  readonly all: Lanes = this.word(ONES);

  /** How many nodes have been made. */
  get size(): number {
    return this.count;
  }

  /** The work of tracing so far. Unlike `size`, it also grows with what is folded or known already. */
  get steps(): number {
    return this.spent;
  }

  spend(steps: number): void {
    checkLimit(
      (this.spent += steps),
      MOST_STEPS,
      'steps, with its calls inlined and its short loops unrolled',
    );
  }

  /** A node that is equal to no other. */
  unique(op: string, args: readonly Lanes[], rest: Partial<Lanes> = {}): Lanes {
    return { id: this.count++, op, args, depth: Math.max(0, ...args.map(({ depth }) => depth)), ...rest };
  }

  private shared(op: string, args: readonly Lanes[], rest: Partial<Lanes> = {}): Lanes {
    this.spend(1);
    const key = `${op} ${rest.text} ${args.map(({ id }) => id).join()}`;
    let node = this.known.get(key);
    if (!node) this.known.set(key, (node = this.unique(op, args, rest)));
    return node;
  }

  /** The value of some code that depends on no node. */
  leaf(text: string): Lanes {
    return this.shared('leaf', [], { text });
  }

  /** The value of a Wasm variable that is set before the graph's code runs. */
  variable(name: string): Lanes {
    return this.shared('variable', [], { text: `(local.get ${name})` });
  }

  words(lanes: readonly number[], bits?: number): Lanes {
    return this.shared(`v128.const i32x4 ${lanes.map((lane) => `0x${lane.toString(16)}`).join(' ')}`, [], {
      bits,
    });
  }

  word(value: number): Lanes {
    return this.words(Array<number>(4).fill(value >>> 0), value >>> 0);
  }

  float(value: number): Lanes {
    return this.word(bitsOf(value));
  }

  double(value: number): Lanes {
    const { high, low } = wordsOfDouble(value);
    return this.words([low, high, low, high]);
  }

  op(op: string, a: Lanes, b?: Lanes): Lanes {
    if (a.bits !== undefined && (!b || b.bits !== undefined) && op in FOLDS)
      return this.word(FOLDS[op](a.bits, b?.bits ?? 0));
    if (!b) {
      if (a.op === op && /\.(not|neg)$/.test(op)) return a.args[0];
      if (op === 'f32x4.abs' && /^f32x4\.(abs|neg)$/.test(a.op)) return this.op(op, a.args[0]);
      return this.shared(op, [a]);
    }
    // A constant goes on the right, and other operands in a fixed order.
    if (COMMUTATIVE.test(op) && b.bits === undefined && (a.bits !== undefined || a.id > b.id))
      [a, b] = [b, a];
    if (b.bits !== undefined) {
      if (IDENTITIES[op]?.[0].includes(b.bits)) return a;
      if (IDENTITIES[op]?.[1].includes(b.bits)) return b;
      // Neighbouring entries of a table then share their comparisons.
      if (op === 'i32x4.eq' && a.op === 'i32x4.add' && a.args[1].bits !== undefined)
        return this.op(op, a.args[0], this.word(b.bits - a.args[1].bits));
    }
    if (a === b && /^v128\.(and|or)$/.test(op)) return a;
    if (op === 'v128.and' && b.op === 'v128.not') return this.shared('v128.andnot', [a, b.args[0]]);
    if (op === 'v128.and' && a.op === 'v128.not') return this.shared('v128.andnot', [b, a.args[0]]);
    return this.shared(op, [a, b]);
  }

  /** Each lane, shifted by the same count. */
  shift(op: string, a: Lanes, count: number): Lanes {
    if (count === 0) return a;
    if (a.bits !== undefined && op in FOLDS) return this.word(FOLDS[op](a.bits, count));
    return this.shared(op, [a], { text: `(i32.const ${count})` });
  }

  /** Four of the eight lanes of `a` and `b`. */
  shuffle(a: Lanes, b: Lanes, lanes: readonly number[]): Lanes {
    if (a === b && a.bits !== undefined) return a;
    const bytes = lanes.flatMap((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte));
    return this.shared(`i8x16.shuffle ${bytes.join(' ')}`, [a, b]);
  }

  and(a: Lanes, b: Lanes): Lanes {
    return this.op('v128.and', a, b);
  }

  or(a: Lanes, b: Lanes): Lanes {
    return this.op('v128.or', a, b);
  }

  not(a: Lanes): Lanes {
    return this.op('v128.not', a);
  }

  /** Joins two paths: each of `accepted` in the lanes of `mask`, and each of `rejected` in the others. */
  selectAll(mask: Lanes, accepted: readonly Lanes[], rejected: readonly Lanes[]): readonly Lanes[] {
    if (mask.bits !== undefined) return mask.bits ? accepted : rejected;
    if (mask.op === 'v128.not') return this.selectAll(mask.args[0], rejected, accepted);
    this.spend(accepted.length);
    const join = this.count;
    return accepted.map((a, i) => {
      if (a === rejected[i]) return a;
      return a === this.all && rejected[i] === this.none
        ? mask
        : this.shared('select', [mask, a, rejected[i]], { join });
    });
  }

  select(mask: Lanes, accepted: Lanes, rejected: Lanes): Lanes {
    return this.selectAll(mask, [accepted], [rejected])[0];
  }
}
