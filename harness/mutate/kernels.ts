// Runs the mutants of a kernel's declaration until an operation's parity check catches them.

import { operations } from '../../parity/index.ts';
import { DEFAULT_SEED } from '../../parity/runner/defaults.ts';
import type { Operation } from '../../parity/runner/operation.ts';
import type { Snippet } from '../../src/wgsl/snippet.ts';
import { minify } from '../build/generate/minify.ts';
import { deviceFor } from '../tests/support/settings.ts';
import type { Hunt } from './hunt.ts';
import type { Mutant } from './mutants.ts';

/** Between them, these two reach every line of the kernels. */
const SETTINGS = [
  { hardware: true, subgroups: true },
  { hardware: false, subgroups: false },
];
/** Two rounds, of which the second has a countBuffer. */
const CASES = 1024;
/** Under each setting, a declaration is judged by this many of the checks that reach it, the quickest first. */
const MOST_JUDGES = 3;
/** The turns that one loop may make, so that no mutant runs for ever. */
const FUEL = 512;
/** A wrong count can make an operation try a piece again for ever. No check makes this many encoders. */
const MOST_ENCODERS = 2000;

interface Judge {
  readonly device: GPUDevice;
  readonly operation: Operation;
  /** The modules that its check compiles. */
  readonly sources: readonly string[];
  /** The stand-in that ran the check. While it lives, the pipelines that a mutant leaves alone need no compiling. */
  readonly held: GPUDevice;
}

/** A stand-in for the device, on which the runtime compiles everything afresh, from edited source. */
function editing(device: GPUDevice, edit: (source: string) => string): GPUDevice {
  let encoders = 0;
  const get = (_: object, name: string): unknown => {
    if (name === 'createCommandEncoder' && ++encoders > MOST_ENCODERS) throw new Error('it never finishes');
    if (name === 'createShaderModule')
      return (descriptor: GPUShaderModuleDescriptor) =>
        device.createShaderModule({ ...descriptor, code: edit(descriptor.code) });
    // A promise of the real device would keep each stand-in's pipelines for as long as that lives.
    if (name === 'lost') return new Promise(() => {});
    const member: unknown = Reflect.get(device, name);
    return typeof member === 'function' ? member.bind(device) : member;
  };
  return new Proxy<GPUDevice>({} as GPUDevice, { get });
}

/** Each loop counts its own turns, since a shared counter would make those with a barrier non-uniform. */
function withFuel(source: string): string {
  return source.replace(
    /\b(?:for|while|loop)\b[^{]*\{/g,
    (head, at: number) => `var _fuel${at} = 0u; ${head} _fuel${at}++; if _fuel${at} > ${FUEL}u { break; }`,
  );
}

/** The declaration as the runtime puts it in a module. */
const shipped = (code: string): string => minify(code).replace('InSubgroups(', '(');

/** What the check finds wrong once `code` takes the target's place, or undefined if that does not compile. */
async function problemsWith(
  { device, operation, sources }: Judge,
  target: Snippet,
  code: string,
): Promise<readonly string[] | undefined> {
  const original = shipped(target.code);
  const edit = (source: string): string =>
    source.includes(original) ? withFuel(source.replace(original, () => shipped(code))) : source;
  device.pushErrorScope('validation');
  device.createShaderModule({ code: edit(sources.find((source) => source.includes(original))!) });
  if (await device.popErrorScope()) return undefined;
  return operation
    .check(editing(device, edit), DEFAULT_SEED, CASES)
    .catch((error: unknown) => [String(error)]);
}

/** For each setting, every check, with those that compile the least first. */
async function findJudges(): Promise<Judge[][]> {
  const bySetting: Judge[][] = [];
  for (const setting of SETTINGS) {
    const device = await deviceFor(setting);
    const judges: Judge[] = [];
    for (const operation of operations) {
      const sources: string[] = [];
      const held = editing(device, (source) => sources[sources.push(source) - 1]);
      await operation.check(held, DEFAULT_SEED, CASES);
      judges.push({ device, operation, sources, held });
    }
    bySetting.push(judges.sort((a, b) => a.sources.join().length - b.sources.join().length));
  }
  return bySetting;
}

let found: Promise<Judge[][]> | undefined;

/** A declaration that no check reaches has no judge, so all its mutants survive. */
export async function huntInKernels(target: Snippet, mutants: readonly Mutant[]): Promise<Hunt<Mutant>> {
  if (mutants.length === 0) return { total: 0, survivors: [] };
  const original = shipped(target.code);
  const judges = (await (found ??= findJudges())).flatMap((all) =>
    all.filter(({ sources }) => sources.some((source) => source.includes(original))).slice(0, MOST_JUDGES),
  );
  let survivors = mutants;
  let total = mutants.length;
  for (const judge of judges) {
    if (survivors.length === 0) break;
    if ((await problemsWith(judge, target, target.code))?.length !== 0)
      throw new Error(`${judge.operation.name} fails with no mutation of ${target.name}, or needs more fuel`);
    const alive: Mutant[] = [];
    for (const mutant of survivors) {
      const problems = await problemsWith(judge, target, mutant.code);
      if (!problems) total--;
      else if (problems.length === 0) alive.push(mutant);
    }
    survivors = alive;
  }
  return { total, survivors };
}

export async function destroyKernelJudges(): Promise<void> {
  for (const [{ device }] of (await found) ?? []) device.destroy();
}
