// What WGSL's built-in functions are made of, as nodes of a graph.

import type { Scalar } from '../../layout/types.ts';
import type { BinaryOperator, UnaryOperator } from '../../wgsl/tree/nodes.ts';
import { type Arithmetic, type Basic, Formulas } from '../built-ins/arithmetic.ts';
import { Elementary } from './elementary.ts';
import type { Graph, Lanes } from './graph.ts';
import { binary, convert, isNonNegative, unary } from './operators.ts';

/** A NaN on either side comes through, as it does in `Math.min` and `Math.max`. */
function extreme(g: Graph, which: 'min' | 'max', scalar: Scalar, a: Lanes, b: Lanes): Lanes {
  if (scalar !== 'f32') return g.op(`i32x4.${which}_${scalar === 'i32' ? 's' : 'u'}`, a, b);
  // On x86 the general instruction takes eight. Magnitudes are in the order of their bits, with NaN last.
  if (which === 'max' && isNonNegative(a) && isNonNegative(b)) return g.op('i32x4.max_s', a, b);
  if (a.bits !== undefined) [a, b] = [b, a];
  return g.op(b.bits === undefined ? `f32x4.${which}` : `f32x4.p${which}`, a, b);
}

function countOnes(g: Graph, a: Lanes): Lanes {
  return g.op(
    'i32x4.extadd_pairwise_i16x8_u',
    g.op('i16x8.extadd_pairwise_i8x16_u', g.op('i8x16.popcnt', a)),
  );
}

export class LaneArithmetic implements Arithmetic<Lanes> {
  private readonly g: Graph;
  private readonly elementary: Elementary;

  constructor(graph: Graph) {
    this.g = graph;
    this.elementary = new Elementary(graph, new Formulas(this, 'f32'));
  }

  constant(scalar: Scalar, value: number): Lanes {
    return scalar === 'f32' ? this.g.float(value) : this.g.word(scalar === 'bool' ? -value : value);
  }

  unary(operator: UnaryOperator, scalar: Scalar, a: Lanes): Lanes {
    return unary(this.g, operator, scalar, a);
  }

  binary(operator: BinaryOperator, scalar: Scalar, a: Lanes, b: Lanes): Lanes {
    return binary(this.g, operator, scalar, a, b);
  }

  convert(from: Scalar, to: Scalar, a: Lanes): Lanes {
    return convert(this.g, from, to, a);
  }

  bitcast(_from: Scalar, _to: Scalar, a: Lanes): Lanes {
    return a;
  }

  select(condition: Lanes, accepted: readonly Lanes[], rejected: readonly Lanes[]): readonly Lanes[] {
    return this.g.selectAll(condition, accepted, rejected);
  }

  /** The graph makes equal nodes once. */
  share(a: Lanes): Lanes {
    return a;
  }

  basic(name: Basic, scalar: Scalar, [a, b]: readonly Lanes[]): Lanes {
    const { g } = this;
    switch (name) {
      case 'abs':
        return g.op(scalar === 'f32' ? 'f32x4.abs' : 'i32x4.abs', a);
      case 'ceil':
      case 'floor':
      case 'sqrt':
      case 'trunc':
        return g.op(`f32x4.${name}`, a);
      case 'round':
        return g.op('f32x4.nearest', a);
      case 'min':
      case 'max':
        return extreme(g, name, scalar, a, b);
      case 'countOneBits':
        return countOnes(g, a);
      case 'bitLength':
        return countOnes(
          g,
          [1, 2, 4, 8, 16].reduce((bits, count) => g.or(bits, g.shift('i32x4.shr_u', bits, count)), a),
        );
      default:
        return this.elementary[name](a, b);
    }
  }
}
