// Float operators, by the table "Accuracy of concrete floating point operations" of the WGSL specification:
// https://www.w3.org/TR/WGSL/#concrete-float-accuracy

import { hashBit, type Format } from './formats.ts';
import type { Liberty } from './gpus.ts';
import type { Program, Register, Site } from './program.ts';
import { Rounder } from './rounder.ts';

const DIVISION_ULPS = 2.5;
export const INVERSE_SQRT_ULPS = 2;

/** `a + b`. Where a double drops the smaller term, it is moved off the float, so that it can round either way. */
function stickySum(a: number, b: number): number {
  const sum = a + b;
  if (Math.fround(sum) !== sum) return sum;
  // Knuth's two-sum.
  const part = sum - a;
  const lost = a - (sum - part) + (b - part);
  return lost ? sum + Math.sign(lost) * Math.abs(sum) * 2 ** -40 : sum;
}

/** Emits the float arithmetic of one site. */
export class Arithmetic {
  readonly program: Program;
  readonly site: Site;
  readonly format: Format;
  readonly rounder: Rounder;

  constructor(program: Program, format: Format, site: Site) {
    this.program = program;
    this.site = site;
    this.format = format;
    this.rounder = new Rounder(format, program.gpu, (liberty) => this.takes(liberty));
  }

  takes(liberty: Liberty): boolean {
    return this.program.permit(liberty, this.site);
  }

  constant(value: number): Register {
    return this.program.register(this.format.nearest(value));
  }

  /** What `operate` makes of up to three floats, each of which may have been flushed. */
  apply(operate: (x: number, y: number, z: number) => number, ...[a, b, c]: readonly Register[]): Register {
    const { rounder, program } = this;
    const { values } = program;
    const out = program.register();
    program.emit(() => {
      values[out] = operate(
        rounder.flush(values[a]),
        b === undefined ? 0 : rounder.flush(values[b]),
        c === undefined ? 0 : rounder.flush(values[c]),
      );
    });
    return out;
  }

  /** An operation that is correctly rounded. */
  rounded(operate: (x: number, y: number, z: number) => number, ...args: readonly Register[]): Register {
    const { rounder } = this;
    return this.apply((x, y, z) => rounder.round(operate(x, y, z)), ...args);
  }

  /** `min`, `max` or `abs`, which are common enough to have a step of their own. A NaN gives way to a number. */
  pick(name: 'min' | 'max' | 'abs', a: Register, b = a): Register {
    const { rounder, program } = this;
    const { values } = program;
    const out = program.register();
    program.emit(() => {
      const x = values[a];
      const y = values[b];
      const picked = Number.isNaN(x) || (name === 'min' ? y < x : x < y) ? y : x;
      values[out] = rounder.finish(name === 'abs' ? Math.abs(x) : picked);
    });
    return out;
  }

  negate(a: Register): Register {
    const { rounder, program } = this;
    const { values, residues } = program;
    const out = program.register();
    program.emit(() => {
      values[out] = rounder.finish(-values[a]);
      residues[out] = -residues[a];
    });
    return out;
  }

  multiply(a: Register, b: Register): Register {
    const { rounder, program, format } = this;
    const { values, residues } = program;
    const out = program.register();
    program.emit(() => {
      // A double holds the product of two floats exactly.
      const exact = rounder.flush(values[a]) * rounder.flush(values[b]);
      const product = rounder.round(exact);
      values[out] = product;
      residues[out] = Math.abs(exact) <= format.max ? exact - product : 0;
    });
    return out;
  }

  /** "Reassociation and Fusion": a product may go unrounded into a sum, even through variables and calls. */
  add(a: Register, b: Register, sign = 1): Register {
    const { rounder, program } = this;
    const { values, residues, gpu } = program;
    const out = program.register();
    const isMixed = gpu.fusion === 'mixed';
    const fuses = gpu.fusion && this.takes('fusion') && !(isMixed && hashBit(a + b / 7, gpu.seed ?? 0));
    const prefersLeft = isMixed ? hashBit(b + a / 7, gpu.seed ?? 0) : gpu.fusion === 'left';
    program.emit(() => {
      let x = rounder.flush(values[a]);
      let y = rounder.flush(values[b]);
      if (fuses) {
        if (residues[a] !== 0 && (prefersLeft || residues[b] === 0)) x = values[a] + residues[a];
        else if (residues[b] !== 0) y = values[b] + residues[b];
      }
      values[out] = rounder.round(stickySum(x, sign * y));
    });
    return out;
  }

  subtract(a: Register, b: Register): Register {
    return this.add(a, b, -1);
  }

  /** 2.5 ULP, for a divisor from the smallest normal float to its reciprocal. */
  divide(a: Register, b: Register): Register {
    const { rounder, format } = this;
    if (this.program.gpu.reciprocal && this.takes('reciprocal'))
      return this.apply((x, y) => rounder.round(x * rounder.round(1 / y)), a, b);
    return this.apply(
      (x, y) => {
        const exact = x / y;
        const size = Math.abs(y);
        if (size < format.smallestNormal || size * format.smallestNormal > 1) return rounder.unbounded(exact);
        return rounder.stray(
          exact,
          rounder.ulps(exact, DIVISION_ULPS),
          rounder.errsUp(exact, x + Math.PI * y),
        );
      },
      a,
      b,
    );
  }

  /** Inherited from `x - y * trunc(x / y)`. */
  remainder(a: Register, b: Register): Register {
    return this.subtract(a, this.multiply(b, this.rounded(Math.trunc, this.divide(a, b))));
  }

  /** Inherited from `1.0 / inverseSqrt(x)`, with errors that add up. Zero has an exact root. */
  sqrt(a: Register): Register {
    const { rounder } = this;
    if (this.program.gpu.error === 'nearest' || !this.takes('error')) return this.rounded(Math.sqrt, a);
    return this.apply((x) => {
      const exact = Math.sqrt(x);
      if (!(x > 0)) return rounder.finish(exact);
      const up = rounder.errsUp(exact, x);
      const root = 1 / rounder.stray(1 / exact, rounder.ulps(1 / exact, INVERSE_SQRT_ULPS), !up);
      return rounder.stray(root, rounder.ulps(root, DIVISION_ULPS), up);
    }, a);
  }

  /** Inherited from the sum of the products, in no stated order. */
  dot(a: readonly Register[], b: readonly Register[]): Register {
    const products = a.map((x, i) => this.multiply(x, b[i]));
    if (this.program.gpu.backwards && this.takes('order')) products.reverse();
    return products.reduce((sum, product) => this.add(sum, product));
  }
}
