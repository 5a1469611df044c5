// Follows a typed function on four elements at once, and records the graph of what it does. Every call is inlined.
// The function must have no f16, which the JavaScript back end refuses first.

import { packingOf } from '../../arrays/packing.ts';
import { fieldsOf, type Primitive, type StructSchema } from '../../layout/types.ts';
import {
  type Call,
  type Expression,
  scalarOf,
  type Statement,
  type SwitchCase,
  type TypedFunction,
  type Variable,
} from '../../wgsl/tree/nodes.ts';
import { scalarCount } from '../../wgsl/tree/types.ts';
import { builtin, product } from '../built-ins/index.ts';
import { LaneArithmetic } from './arithmetic.ts';
import type { Graph, Lanes } from './graph.ts';
import { checkLimit, MOST_LEVELS, MOST_PLACES } from './limits.ts';
import { Paths, type Value } from './paths.ts';

/** Some scalars of a variable, or of a value that is in none. */
interface Place {
  readonly whole: Variable | Value;
  /** Where they start, for each set of lanes. There is more than one after an index that is not a constant. */
  readonly starts: readonly { readonly mask: Lanes; readonly start: number }[];
}

const isValue = (whole: Place['whole']): whole is Value => Array.isArray(whole);

export class Tracer {
  private readonly g: Graph;
  private readonly arithmetic: LaneArithmetic;
  private readonly paths: Paths;
  /** What each `let` and pointer stands for. That is the same on every path from its declaration. */
  private readonly fixed = new Map<Variable, Place>();
  private levels = 0;

  constructor(graph: Graph) {
    this.g = graph;
    this.arithmetic = new LaneArithmetic(graph);
    this.paths = new Paths(graph);
  }

  /** The function's result, for arguments that are values. */
  apply(callee: TypedFunction, args: readonly Value[]): Value {
    return this.enter(
      callee,
      args.map((arg) => this.placeIn(arg)),
    );
  }

  private placeIn(whole: Place['whole']): Place {
    return { whole, starts: [{ mask: this.g.all, start: 0 }] };
  }

  private enter(callee: TypedFunction, args: readonly Place[]): Value {
    const { paths, g } = this;
    callee.parameters.forEach((parameter, i) => this.fixed.set(parameter, args[i]));
    let result: Value = [];
    paths.scoped(() => {
      paths.values.set(callee, Array<Lanes>(callee.result ? scalarCount(callee.result) : 0).fill(g.none));
      paths.call(() => this.run(callee, callee.body));
      result = paths.values.get(callee)!;
    });
    return result;
  }

  private bind(variable: Variable, value: Expression): Place {
    return variable.kind === 'pointer' ? this.locate(value) : this.placeIn(this.evaluate(value));
  }

  private call({ callee, args }: Call): Value {
    return this.enter(
      callee,
      args.map((arg, i) => this.bind(callee.parameters[i], arg)),
    );
  }

  private locate(node: Expression): Place {
    const { g } = this;
    if (node.kind === 'variable') return this.fixed.get(node.variable) ?? this.placeIn(node.variable);
    if (node.kind !== 'member' && node.kind !== 'index') return this.placeIn(this.evaluate(node));
    const { whole, starts } = this.locate(node.base);
    let offsets: Place['starts'];
    if (node.kind === 'member') {
      const before = fieldsOf(node.base.type as StructSchema).slice(0, node.field);
      offsets = [{ mask: g.all, start: before.reduce((sum, { type }) => sum + scalarCount(type), 0) }];
    } else {
      const size = scalarCount(node.type);
      const count = scalarCount(node.base.type) / size;
      // WGSL lets an index that is out of range reach any element. It reaches the last, as in the JavaScript.
      const last = count - 1;
      const [index] = this.evaluate(node.index);
      const maskOf = (i: number): Lanes =>
        i < last ? g.op('i32x4.eq', index, g.word(i)) : g.not(g.op('i32x4.lt_u', index, g.word(last)));
      if (index.bits === undefined) {
        checkLimit(count * starts.length, MOST_PLACES, 'elements under a computed index');
        offsets = Array.from({ length: count }, (_, i) => ({ mask: maskOf(i), start: i * size }));
      } else offsets = [{ mask: g.all, start: Math.min(index.bits, last) * size }];
    }
    return {
      whole,
      starts: starts.flatMap((outer) =>
        offsets.map(({ mask, start }) => ({ mask: g.and(outer.mask, mask), start: outer.start + start })),
      ),
    };
  }

  private load({ whole, starts }: Place, size: number): Value {
    const all = isValue(whole) ? whole : this.paths.values.get(whole)!;
    const at = (start: number): Value => all.slice(start, start + size);
    return starts
      .slice(0, -1)
      .reduce((rest, { mask, start }) => this.g.selectAll(mask, at(start), rest), at(starts.at(-1)!.start));
  }

  private store({ whole, starts }: Place, value: Value): void {
    const all = [...this.paths.values.get(whole)!];
    this.g.spend(all.length);
    for (const { mask, start } of starts)
      all.splice(
        start,
        value.length,
        ...this.g.selectAll(mask, value, all.slice(start, start + value.length)),
      );
    this.paths.values.set(whole, all);
  }

  private evaluate(node: Expression): Value {
    const { arithmetic, g, paths } = this;
    g.spend(1);
    switch (node.kind) {
      case 'constant':
        return packingOf(node.type).scalars.map((scalar, i) => arithmetic.constant(scalar, node.values[i]));
      case 'variable':
      case 'index':
      case 'member':
        return this.load(this.locate(node), scalarCount(node.type));
      case 'swizzle': {
        const base = this.evaluate(node.base);
        return node.components.map((component) => base[component]);
      }
      case 'construct':
        return node.parts.flatMap((part) => this.evaluate(part));
      case 'convert':
        return this.evaluate(node.operand).map((a) =>
          arithmetic.convert(scalarOf(node.operand), scalarOf(node), a),
        );
      case 'bitcast':
        return this.evaluate(node.operand);
      case 'unary':
        return this.evaluate(node.operand).map((a) => arithmetic.unary(node.operator, scalarOf(node), a));
      case 'binary': {
        const [a, b] = [this.evaluate(node.left), this.evaluate(node.right)];
        return a.map((x, i) => arithmetic.binary(node.operator, scalarOf(node.left), x, b[i]));
      }
      case 'product': {
        const [a, b] = [this.evaluate(node.left), this.evaluate(node.right)];
        return product(arithmetic, a, b, (node.right.type as Primitive).rows);
      }
      case 'logical': {
        const [left] = this.evaluate(node.left);
        const rest = (): void => this.keep(node, this.evaluate(node.right));
        const decided = (): void => this.keep(node, [node.operator === '&&' ? g.none : g.all]);
        paths.branch(node.operator === '&&' ? left : g.not(left), rest, decided);
        const result = paths.values.get(node)!;
        paths.values.delete(node);
        return result;
      }
      case 'builtin': {
        const args = node.args.map((arg) => this.evaluate(arg));
        return builtin(arithmetic, node.name, node.args[0].type as Primitive, args);
      }
      case 'call':
        return this.call(node);
    }
  }

  private run(owner: TypedFunction, statements: readonly Statement[]): void {
    this.g.spend(1);
    checkLimit(++this.levels, MOST_LEVELS, 'levels of calls and blocks');
    for (const statement of statements) if (this.paths.isReachable) this.execute(owner, statement);
    this.levels--;
  }

  private execute(owner: TypedFunction, node: Statement): void {
    const { paths } = this;
    const running = (statements: readonly Statement[]) => (): void => this.run(owner, statements);
    switch (node.kind) {
      case 'declare':
        if (node.variable.kind === 'var') this.keep(node.variable, this.evaluate(node.value));
        else this.fixed.set(node.variable, this.bind(node.variable, node.value));
        return;
      case 'assign':
        return this.store(this.locate(node.target), this.evaluate(node.value));
      case 'call':
        this.call(node);
        return;
      case 'if':
        return paths.branch(this.evaluate(node.condition)[0], running(node.accept), running(node.reject));
      case 'switch': {
        const [selector] = this.evaluate(node.selector);
        checkLimit(this.levels + node.cases.length, MOST_LEVELS, 'levels of calls, blocks and cases');
        const choose = ([first, ...rest]: readonly SwitchCase[]): void => {
          if (rest.length === 0) return this.run(owner, first.body);
          const matches = first.values.map((value) => this.g.op('i32x4.eq', selector, this.g.word(value)));
          paths.branch(
            matches.reduce((a, b) => this.g.or(a, b)),
            running(first.body),
            () => choose(rest),
          );
        };
        return paths.until('break', () => choose(node.cases.toSorted((a, b) => +a.isDefault - +b.isDefault)));
      }
      case 'loop':
        return paths.loop(() => {
          paths.until('continue', running(node.body));
          this.run(owner, node.continuing);
        });
      case 'return':
        if (node.value) this.keep(owner, this.evaluate(node.value));
        return paths.exit('return');
      default:
        return paths.exit(node.kind);
    }
  }

  /** Sets a value on the current path, which is known only once the value has been evaluated. */
  private keep(key: object, value: Value): void {
    this.paths.values.set(key, value);
  }
}
