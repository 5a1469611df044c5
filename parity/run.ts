import { createCompute, isSoftware } from '../src/compute/index.ts';
import { packingOf, type Shape } from '../src/layout/packed/shape.ts';
import { packNumbers } from '../src/layout/packed/values.ts';
import { checkGates } from './gates.ts';
import { judgeOf, type Mirror, samplesOf } from './mirror.ts';
import type { Operation } from './operations/operation.ts';
import {
  type AdapterSummary,
  formatValue,
  type MirrorResult,
  type Mismatch,
  type ParityReport,
} from './report.ts';
import { valueOf } from './sample.ts';
import { computeSide } from './sides/compute.ts';
import { POISON, type Side } from './sides/side.ts';
import { severity, type Verdict } from './tolerances/tolerance.ts';

export interface ParityOptions {
  /** The same seed gives the same inputs. The default is 1. */
  readonly seed?: number;
  /** Random cases for each function. The default is 4,096. */
  readonly cases?: number;
  /** Called as each function is judged. */
  readonly onResult?: (result: MirrorResult) => void;
}

const SHOWN_MISMATCHES = 3;

export function summarizeAdapter(info: GPUAdapterInfo): AdapterSummary {
  const name = info.description || [info.vendor, info.architecture, info.device].filter(Boolean).join(' ');
  return { name: name || 'an unnamed adapter', software: isSoftware(info) };
}

function decode(shape: Shape, words: Uint32Array): number[] {
  const { scalars, width } = packingOf(shape);
  const floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  return Array.from(words, (word, i) =>
    scalars[i % width] === 'f32' ? floats[i] : scalars[i % width] === 'i32' ? word | 0 : word,
  );
}

async function runMirror(
  mirror: Mirror,
  sides: readonly Side[],
  seed: number,
  cases: number,
): Promise<MirrorResult> {
  const { parameters, result } = mirror.signature;
  const { width } = packingOf(result);
  const samples = samplesOf(mirror, seed, cases);
  const judges = samples.map((sample) => judgeOf(mirror, sample));
  const columns = parameters.map(({ shape }, i) =>
    packNumbers(
      shape,
      samples.flatMap(({ inputs }) => inputs[i]),
    ),
  );
  const named = samples.length - cases;
  const problems = checkGates(mirror, samples.slice(named), judges.slice(named));
  const mismatches: Mismatch[] = [];
  let mismatchCount = 0;
  let worst = 0;

  for (const side of sides) {
    let words: Uint32Array;
    try {
      words = await side.run(mirror, columns, samples.length);
    } catch (error) {
      problems.push(
        `It does not run in ${side.name}: ${error instanceof Error ? error.message : String(error)}`,
      );
      continue;
    }
    const scalars = decode(result, words);
    samples.forEach(({ label, args, expected }, i) => {
      const actual = scalars.slice(i * width, (i + 1) * width);
      const unwritten = expected.findIndex(
        (value, k) => words[i * width + k] === POISON && actual[k] !== value,
      );
      const verdict: Verdict =
        unwritten < 0 ? judges[i].check(actual) : { accepted: false, error: NaN, bound: 0, index: unwritten };
      if (verdict.accepted) worst = Math.max(worst, severity(verdict));
      else if (mismatchCount++ < SHOWN_MISMATCHES) {
        mismatches.push({
          side: side.name,
          label,
          input: Object.fromEntries(parameters.map(({ name }, k) => [name, formatValue(args[k])])),
          expected: formatValue(valueOf(result, expected)),
          actual: unwritten < 0 ? formatValue(valueOf(result, actual)) : 'never written',
          index: verdict.index,
          error: verdict.error,
          bound: verdict.bound,
        });
      }
    });
  }
  const { rule, reason } = mirror.tolerance;
  return {
    name: mirror.name,
    passed: mismatchCount + problems.length === 0,
    cases: samples.length,
    rule,
    reason,
    worst,
    mismatchCount,
    mismatches,
    problems,
  };
}

async function runOperation(
  operation: Operation,
  device: GPUDevice,
  seed: number,
  cases: number,
): Promise<MirrorResult> {
  const { name, rule, reason } = operation;
  const problems = await operation.check(device, seed, cases).catch((error: unknown) => [String(error)]);
  return {
    name,
    passed: problems.length === 0,
    cases,
    rule,
    reason,
    worst: 0,
    mismatchCount: 0,
    mismatches: [],
    problems,
  };
}

/** Runs each mirror on the device and judges it against its reference. */
export async function runParity(
  device: GPUDevice,
  mirrors: readonly (Mirror | Operation)[],
  { seed = 1, cases = 4096, onResult }: ParityOptions = {},
): Promise<ParityReport> {
  if (mirrors.length === 0)
    throw new RangeError('runParity: mirrors is empty; it must hold at least one registration');
  if (seed !== seed >>> 0)
    throw new RangeError(`runParity: seed is ${seed}; it must be an integer from 0 to 2^32 − 1`);
  if (!Number.isInteger(cases) || cases < 1)
    throw new RangeError(`runParity: cases is ${cases}; it must be a positive integer`);
  const compute = createCompute(device);
  const results: MirrorResult[] = [];
  try {
    for (const mirror of mirrors) {
      const result =
        'check' in mirror
          ? await runOperation(mirror, device, seed, cases)
          : await runMirror(mirror, [computeSide(device, compute)], seed, cases);
      results.push(result);
      onResult?.(result);
    }
  } finally {
    compute.destroy();
  }
  return {
    passed: results.every(({ passed }) => passed),
    adapter: summarizeAdapter(device.adapterInfo),
    seed,
    results,
  };
}
