// Compiles a typed function for one simulated GPU. Calls are inlined, as a GPU's compiler inlines them, so
// that a product in one function can be fused with a sum in another.

import { WgslError } from '../../../src/layout/source/cursor.ts';
import { fieldsOf, type StructSchema } from '../../../src/layout/types.ts';
import {
  type Call,
  type Expression,
  isPlace,
  type Statement,
  type TypedFunction,
  type Variable,
} from '../../../src/wgsl/tree/nodes.ts';
import { scalarCount } from '../../../src/wgsl/tree/types.ts';
import type { SimulatedGpu } from './gpus.ts';
import { binary, bitcast, builtin, convert, product, unary, type Value } from './operations.ts';
import { type Permit, Program, type Register, type Step, ZERO } from './program.ts';

/** The most turns of all loops together, in one call. */
const MAX_TURNS = 1 << 20;

/** Registers, and for an index that is not constant, a register that says how far on from them the value is. */
interface Place {
  readonly registers: Value;
  readonly offset?: Register;
}

class Compiler {
  turns = 0;
  private readonly program: Program;
  /** No function calls itself, so the latest inlining of each is the only one in scope. */
  private readonly variables = new Map<Variable, Place>();
  private result: Value = [];

  constructor(program: Program) {
    this.program = program;
  }

  inline(callee: TypedFunction, args: readonly Place[]): Value {
    const { program, result: outer } = this;
    callee.parameters.forEach((parameter, i) => this.variables.set(parameter, args[i]));
    const result = (this.result = program.registers(callee.result ? scalarCount(callee.result) : 0));
    const body = this.block(callee.body);
    program.emit(() => void body());
    this.result = outer;
    return result;
  }

  private call({ callee, args }: Call): Value {
    const places = args.map((arg, i) =>
      callee.parameters[i].kind === 'pointer' ? this.place(arg) : { registers: this.value(arg) },
    );
    return this.inline(callee, places);
  }

  /** A copy in new registers, which are in a row. */
  private copyOf(value: Value): Value {
    const copy = this.program.registers(value.length);
    this.program.copy(value, copy);
    return copy;
  }

  private place(node: Expression): Place {
    if (node.kind === 'variable') return this.variables.get(node.variable)!;
    if (node.kind !== 'index' && node.kind !== 'member') return { registers: this.value(node) };
    const { registers, offset } = this.place(node.base);
    const width = scalarCount(node.type);
    const partAt = (start: number): Place => ({ registers: registers.slice(start, start + width), offset });
    if (node.kind === 'member') {
      const before = fieldsOf(node.base.type as StructSchema).slice(0, node.field);
      return partAt(before.reduce((sum, { type }) => sum + scalarCount(type), 0));
    }
    if (node.index.kind === 'constant') return partAt(node.index.values[0] * width);

    const { program } = this;
    const inRow = registers.every((register, i) => register === registers[0] + i);
    const last = registers.length / width - 1;
    // "Out-of-Bounds Access": an index that is out of range may reach any element.
    const site = { operation: 'an index', line: node.line };
    const strays = program.gpu.backwards && program.permit('indeterminate', site);
    const clamped = (i: number): number =>
      i >= 0 && i <= last ? i : i > last === Boolean(strays) ? 0 : last;
    return {
      registers: (inRow ? registers : this.copyOf(registers)).slice(0, width),
      offset: program.compute(
        (index, before) => before + width * clamped(index),
        this.value(node.index)[0],
        offset ?? ZERO,
      ),
    };
  }

  /** Copies between places, of which either may have an offset. */
  private move(from: Place, to: Place): void {
    const { program } = this;
    if (from.offset === undefined && to.offset === undefined)
      return program.copy(from.registers, to.registers);
    const { values, residues } = program;
    const [fromOffset, toOffset] = [from.offset ?? ZERO, to.offset ?? ZERO];
    program.emit(() => {
      for (let i = 0; i < from.registers.length; i++) {
        const source = from.registers[i] + values[fromOffset];
        const target = to.registers[i] + values[toOffset];
        values[target] = values[source];
        residues[target] = residues[source];
      }
    });
  }

  private value(node: Expression): Value {
    const { program } = this;
    const all = (nodes: readonly Expression[]): Value[] => nodes.map((next) => this.value(next));
    switch (node.kind) {
      case 'constant':
        return node.values.map((value) => program.register(value));
      case 'variable':
      case 'index':
      case 'member': {
        const place = this.place(node);
        if (place.offset === undefined && !isPlace(node)) return place.registers;
        // The variable may change while this value is still in use.
        const registers = program.registers(place.registers.length);
        this.move(place, { registers });
        return registers;
      }
      case 'swizzle': {
        const base = this.value(node.base);
        return node.components.map((component) => base[component]);
      }
      case 'construct':
        return all(node.parts).flat();
      case 'convert':
        return convert(program, node, this.value(node.operand));
      case 'bitcast':
        return bitcast(program, node, this.value(node.operand));
      case 'unary':
        return unary(program, node, this.value(node.operand));
      case 'binary':
        return binary(program, node, all([node.left, node.right]));
      case 'product':
        return product(program, node, this.value(node.left), this.value(node.right));
      case 'logical': {
        const { values } = program;
        const [out] = this.copyOf(this.value(node.left));
        const right = program.block(() => program.copy(this.value(node.right), [out]));
        const undecided = node.operator === '&&' ? 1 : 0;
        program.emit(() => (values[out] === undecided ? right() : undefined));
        return [out];
      }
      case 'builtin':
        return builtin(program, node, all(node.args));
      case 'call':
        return this.call(node);
    }
  }

  private block(statements: readonly Statement[]): Step {
    return this.program.block(() => statements.forEach((statement) => this.statement(statement)));
  }

  private statement(node: Statement): void {
    const { program } = this;
    const { values } = program;
    switch (node.kind) {
      case 'declare': {
        const { variable, value } = node;
        if (variable.kind === 'pointer') return void this.variables.set(variable, this.place(value));
        const registers = variable.kind === 'var' ? this.copyOf(this.value(value)) : this.value(value);
        return void this.variables.set(variable, { registers });
      }
      case 'assign': {
        const target = this.place(node.target);
        return this.move({ registers: this.value(node.value) }, target);
      }
      case 'call':
        return void this.call(node);
      case 'if': {
        const [condition] = this.value(node.condition);
        const [accept, reject] = [this.block(node.accept), this.block(node.reject)];
        return program.emit(() => (values[condition] ? accept() : reject()));
      }
      case 'switch': {
        const [selector] = this.value(node.selector);
        const cases = node.cases.map((next) => ({ ...next, run: this.block(next.body) }));
        const otherwise = cases.find(({ isDefault }) => isDefault)!;
        return program.emit(() => {
          const jump = (cases.find((next) => next.values.includes(values[selector])) ?? otherwise).run();
          return jump === 'break' ? undefined : jump;
        });
      }
      case 'loop':
        return program.emit(this.loop(this.block(node.body), this.block(node.continuing), node.line));
      case 'return':
        if (node.value) program.copy(this.value(node.value), this.result);
        return program.emit(() => 'return');
      default: {
        const { kind } = node;
        return program.emit(() => kind);
      }
    }
  }

  private loop(body: Step, continuing: Step, line: number): Step {
    return () => {
      while (++this.turns <= MAX_TURNS) {
        const jump = body();
        if (jump === 'return') return jump;
        if (jump === 'break' || continuing() === 'break') return undefined;
      }
      throw new WgslError(undefined, line, `its loops take more than the limit of ${MAX_TURNS} turns`);
    };
  }
}

/** Takes the scalars of all the arguments, in order, and gives those of the result in an array that it reuses. */
export type Simulation = (inputs: readonly number[]) => readonly number[];

export function compile(typed: TypedFunction, gpu: SimulatedGpu, permit: Permit = () => true): Simulation {
  const program = new Program(gpu, permit);
  const compiler = new Compiler(program);
  const args = typed.parameters.map(({ type }) => ({ registers: program.registers(scalarCount(type)) }));
  const parameters = args.flatMap(({ registers }) => registers);
  let result: Value = [];
  const run = program.block(() => (result = compiler.inline(typed, args)));
  const { values } = program;
  const outputs = result.map(() => 0.5);
  return (inputs) => {
    for (let i = 0; i < parameters.length; i++) values[parameters[i]] = inputs[i];
    compiler.turns = 0;
    run();
    for (let i = 0; i < result.length; i++) outputs[i] = values[result[i]];
    return outputs;
  };
}
