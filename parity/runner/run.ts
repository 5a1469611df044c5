import { describe, mustBe } from '../../src/core/describe.ts';
import { checkKeys } from '../../src/core/options.ts';
import { createCompute, isSoftware } from '../../src/entries/compute.ts';
import { checkKernelRegistration, isKernelMirror, type KernelMirror } from '../kernels/mirror.ts';
import { DEFAULT_CASES, DEFAULT_SEED } from './defaults.ts';
import { checkRegistration, isMirror, isOwn, type Mirror } from './mirror.ts';
import { isOperation, type Operation } from './operation.ts';
import type { AdapterSummary, MirrorResult, ParityReport } from './results.ts';
import { startTrials } from './start.ts';
import type { Trial } from './trial.ts';

/** What a run is made of. */
export type Check = Mirror | KernelMirror | Operation;

/** The options of `runParity` and `assertParity`. */
export interface ParityOptions {
  /** The same seed gives the same inputs. The default is 1. */
  readonly seed?: number;
  /** Random cases for each function. The default is 4,096. */
  readonly cases?: number;
  /** Called as each function is judged, in order. */
  readonly onResult?: (result: MirrorResult) => void;
  /** The `twinmath parity` command that loads these mirrors, to which a failure adds its flags. */
  readonly command?: string;
  /** Ends the run early. It then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Also runs each function as the least accurate GPUs that WGSL allows. The device may then be `null`. */
  readonly worstCase?: boolean;
}

const SIMULATION: AdapterSummary = { name: 'the worst-case side alone', software: true };

/** This many mirrors share a render pipeline. Much longer shaders compile more slowly for their size. */
const GROUP_SIZE = 12;

/** An adapter's name, and whether it is a software one, as a report gives them. */
export function summarizeAdapter(info: GPUAdapterInfo): AdapterSummary {
  const name = info.description || [info.vendor, info.architecture, info.device].filter(Boolean).join(' ');
  return { name: name || 'an unnamed adapter', software: isSoftware(info) };
}

function checkOptions(checks: readonly Check[], seed: number, cases: number): void {
  if (!Array.isArray(checks) || checks.length === 0)
    throw new RangeError(
      `runParity: mirrors is ${describe(checks)}; it must be a list of at least one registration`,
    );
  checks.forEach((check: unknown, i) => {
    if (isKernelMirror(check)) checkKernelRegistration(`runParity: mirrors[${i}]`, check);
    else if (!isMirror(check) && !isOperation(check))
      throw new TypeError(
        `runParity: mirrors[${i}] is ${describe(check)}; it must come from defineMirror or defineKernelMirror`,
      );
    if (isMirror(check)) checkRegistration(`runParity: mirrors[${i}]`, check);
  });
  if (seed !== seed >>> 0)
    throw new RangeError(`runParity: seed is ${describe(seed)}; it must be an integer from 0 to 2^32 − 1`);
  if (!Number.isSafeInteger(cases) || cases < 1)
    throw new RangeError(`runParity: cases is ${describe(cases)}; it must be a positive integer`);
}

function replayOf(
  check: Check,
  command: string | undefined,
  seed: number,
  cases: number,
  worstCase: boolean,
): string {
  command ??= isMirror(check) && isOwn(check) ? 'npx twinmath parity' : undefined;
  return command
    ? `${command} --filter ${check.name} --seed ${seed} --cases ${cases}${worstCase ? ' --worst-case' : ''}`
    : `runParity(device, [${check.name}], { seed: ${seed}, cases: ${cases}${worstCase ? ', worstCase: true' : ''} })`;
}

/**
 * Runs each mirror in a compute, a vertex and a fragment shader, and judges it against its reference.
 * A mismatch is in the report. It rejects only if it cannot run, as when the device is lost.
 */
export async function runParity(
  device: GPUDevice | null,
  mirrors: readonly Check[],
  options: ParityOptions = {},
): Promise<ParityReport> {
  checkKeys('runParity: options', options, ['seed', 'cases', 'onResult', 'command', 'signal', 'worstCase']);
  const {
    seed = DEFAULT_SEED,
    cases = DEFAULT_CASES,
    onResult,
    command,
    signal,
    worstCase = false,
  } = options;
  checkOptions(mirrors, seed, cases);
  if (typeof worstCase !== 'boolean')
    throw new TypeError(mustBe('runParity: worstCase', worstCase, 'a boolean'));
  if (device === null && !worstCase)
    throw new TypeError(mustBe('runParity: device', device, 'a GPUDevice, unless worstCase is true'));
  const worstCaseSide = worstCase ? (await import('../sides/worst-case/side.ts')).worstCaseSide : undefined;
  const gpu = device === null ? undefined : { device, compute: createCompute(device) };
  const stop = new AbortController();
  const stopped = signal ? AbortSignal.any([signal, stop.signal]) : stop.signal;
  void device?.lost.then(({ message }) =>
    stop.abort(new Error(`runParity: the device was lost: ${message}`)),
  );
  const trials: (() => Promise<Trial>)[] = [];
  const results: MirrorResult[] = [];
  try {
    for (const [i, check] of mirrors.entries()) {
      // The next group is under way while this one is judged, so that the compiler and the CPU are both busy.
      while (trials.length < Math.min(mirrors.length, i + GROUP_SIZE + 1)) {
        const group = mirrors.slice(trials.length, trials.length + GROUP_SIZE);
        trials.push(...startTrials({ gpu, worstCaseSide }, group, { seed, cases, signal: stopped }));
      }
      const { result, needs } = await trials[i]();
      // The loss of a device can be announced after the call that it broke.
      if (!result.passed) await new Promise((resolve) => setTimeout(resolve));
      stopped.throwIfAborted();
      results.push(
        result.passed ? result : { ...result, replay: replayOf(check, command, seed, needs, worstCase) },
      );
      onResult?.(results[i]);
    }
  } finally {
    stop.abort();
    gpu?.compute.destroy();
  }
  const passed = results.every((result) => result.passed);
  const adapter = device ? summarizeAdapter(device.adapterInfo) : SIMULATION;
  return {
    passed,
    adapter,
    ...(worstCase && { worstCase: device ? 'beside' : 'alone' }),
    seed,
    cases,
    results,
  };
}
