// A function, compiled for one simulated GPU to closures over numbered registers. Each register holds one
// scalar. No source text is made, so it runs under any content security policy.

import type { SimulatedGpu, Liberty } from './gpus.ts';

export type Register = number;

/** How a step leaves the block that holds it, if it does. */
type Jump = 'break' | 'continue' | 'return';
export type Step = () => Jump | void;

/** An operator or a built-in, on a line of the linked source. */
export interface Site {
  readonly operation: string;
  readonly line: number;
}

/** Whether the GPU may take a liberty at a site. Withholding them shows which one caused a failure. */
export type Permit = (liberty: Liberty, site: Site) => boolean;

/** The most steps and registers together. Every call is inlined, so a short source could ask for any number. */
const MAX_SIZE = 1 << 19;

/** A register that no step writes to. */
export const ZERO: Register = 0;

export class Program {
  readonly gpu: SimulatedGpu;
  readonly permit: Permit;
  /** Both arrays start with a fraction after `ZERO`, so that V8 holds them as doubles from the start. */
  readonly values: number[] = [0, 0.5];
  /** For a product, or a copy of one, what rounding took from it. A fused sum puts that back. */
  readonly residues: number[] = [0, 0.5];
  private steps: Step[] = [];
  private size = 0;

  constructor(gpu: SimulatedGpu, permit: Permit) {
    this.gpu = gpu;
    this.permit = permit;
  }

  /** A new register, which holds `value` until a step writes to it. */
  register(value = 0): Register {
    this.grow();
    this.residues.push(0);
    return this.values.push(value) - 1;
  }

  /** Registers in a row. */
  registers(count: number): Register[] {
    return Array.from({ length: count }, () => this.register());
  }

  emit(step: Step): void {
    this.grow();
    this.steps.push(step);
  }

  /** One step that runs all those that `build` emits. */
  block(build: () => void): Step {
    const outer = this.steps;
    const steps: Step[] = (this.steps = []);
    build();
    this.steps = outer;
    return () => {
      for (let i = 0; i < steps.length; i++) {
        const jump = steps[i]();
        if (jump) return jump;
      }
      return undefined;
    };
  }

  /** A register for what `operate` makes of one to four others. It gets 0 for each of the rest. */
  compute(
    operate: (a: number, b: number, c: number, d: number) => number,
    ...args: readonly Register[]
  ): Register {
    const { values } = this;
    const [a, b, c = ZERO, d = ZERO] = args;
    const out = this.register();
    // V8 boxes each fraction that goes to a function that it does not inline, so none is passed in vain.
    if (args.length === 1) this.emit(() => void (values[out] = operate(values[a], 0, 0, 0)));
    else if (args.length === 2) this.emit(() => void (values[out] = operate(values[a], values[b], 0, 0)));
    else this.emit(() => void (values[out] = operate(values[a], values[b], values[c], values[d])));
    return out;
  }

  select(ifFalse: Register, ifTrue: Register, condition: Register): Register {
    const { values } = this;
    const out = this.register();
    this.emit(() => {
      values[out] = values[values[condition] ? ifTrue : ifFalse];
    });
    return out;
  }

  copy(from: readonly Register[], to: readonly Register[]): void {
    const { values, residues } = this;
    this.emit(() => {
      for (let i = 0; i < from.length; i++) {
        values[to[i]] = values[from[i]];
        residues[to[i]] = residues[from[i]];
      }
    });
  }

  private grow(): void {
    if (++this.size > MAX_SIZE)
      throw new RangeError(
        `with its calls inlined, it has more than the limit of ${MAX_SIZE} steps and values`,
      );
  }
}
