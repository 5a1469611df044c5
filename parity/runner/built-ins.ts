// Measures the built-ins that WGSL leaves loose, beside twinmath's replacements for them.

import { type Compute, createCompute } from '../../src/entries/compute.ts';
import * as math from '../../src/math/f64.ts';
import * as shader from '../../src/wgsl/index.ts';
import { formatSize } from '../report/terminal.ts';

export interface Finding {
  readonly subject: string;
  readonly builtIn: string;
  readonly twinmath: string;
}

interface Probe {
  readonly subject: string;
  readonly inputs: Float32Array;
  readonly type: 'f32' | 'u32';
  /** WGSL expressions of `x`. */
  readonly builtIn: string;
  readonly ours?: [code: string, uses: shader.Snippet];
  readonly describe: (inputs: Float32Array, answers: ArrayLike<number>) => string;
}

function sweep(low: number, high: number): Float32Array {
  return Float32Array.from({ length: 4097 }, (_, i) => low + ((high - low) * i) / 4096);
}

function curve(
  subject: string,
  inputs: Float32Array,
  call: string,
  ours: shader.Snippet,
  exact: (x: number) => number,
): Probe {
  return {
    subject,
    inputs,
    type: 'f32',
    builtIn: call,
    ours: [call.replace(/^\w+/, ours.name), ours],
    describe: (xs, ys) =>
      `error up to ${formatSize(Math.max(...Array.from(xs, (x, i) => Math.abs(ys[i] - exact(x)))))}`,
  };
}

function countWrong(right: (x: number) => number, what: string): Probe['describe'] {
  return (xs, codes) => {
    const wrong = xs.filter((x, i) => codes[i] !== right(x)).length;
    return wrong === 0 ? `all ${what}` : `${wrong} of ${xs.length} not ${what}`;
  };
}

const PROBES: readonly Probe[] = [
  curve('sin, within ±π', sweep(-Math.PI, Math.PI), 'sin(x)', shader.scalarSin, Math.sin),
  curve('sin, up to 100,000', sweep(1, 1e5), 'sin(x)', shader.scalarSin, Math.sin),
  curve('cos, within ±π', sweep(-Math.PI, Math.PI), 'cos(x)', shader.scalarCos, Math.cos),
  curve('acos', sweep(-1, 1), 'acos(x)', shader.scalarAcos, Math.acos),
  curve('atan2', sweep(-8, 8), 'atan2(x, -1.0)', shader.scalarAtan2, (x) => Math.atan2(x, -1)),
  {
    subject: 'subnormal floats',
    inputs: Float32Array.of(2 ** -125),
    type: 'f32',
    builtIn: 'x * 0.125',
    describe: (_, ys) => (ys[0] === 0 ? 'flushed to zero' : 'kept'),
  },
  {
    subject: 'pack4x8unorm, on ties',
    // Those whose product with 255 is a tie in f32.
    inputs: Float32Array.from({ length: 255 }, (_, i) => (i + 0.5) / 255).filter(
      (x) => Math.fround(255 * x) % 1 === 0.5 && (255 * x) % 1 >= 0.5,
    ),
    type: 'u32',
    builtIn: 'pack4x8unorm(vec4f(x))',
    ours: ['packUnorm4x8(vec4f(x))', shader.packUnorm4x8],
    describe: countWrong((x) => math.packUnorm4x8([x, x, x, x]), 'rounded up'),
  },
  {
    subject: 'pack2x16float',
    inputs: sweep(-12, 11).map((exponent) => 2 ** exponent),
    type: 'u32',
    builtIn: 'pack2x16float(vec2f(x, 0.0))',
    ours: ['floatToHalf(x)', shader.floatToHalf],
    describe: countWrong(math.floatToHalf, 'nearest'),
  },
];

async function measure(
  compute: Compute,
  probe: Probe,
  code: string,
  ...uses: shader.Snippet[]
): Promise<string> {
  const snippet = shader.defineSnippet(`fn probe(x: f32) -> ${probe.type} { return ${code}; }`, uses);
  try {
    return probe.describe(probe.inputs, (await compute.map(snippet, [probe.inputs])) as ArrayLike<number>);
  } catch (error) {
    // Some compilers refuse a built-in outright, which is a finding too.
    if (uses.length > 0) throw error;
    return 'does not compile';
  }
}

export async function measureBuiltIns(device: GPUDevice): Promise<Finding[]> {
  const compute = createCompute(device);
  try {
    return await Promise.all(
      PROBES.map(async (probe) => ({
        subject: probe.subject,
        builtIn: await measure(compute, probe, probe.builtIn),
        twinmath: probe.ours ? await measure(compute, probe, ...probe.ours) : 'never relied on',
      })),
    );
  } finally {
    compute.destroy();
  }
}
