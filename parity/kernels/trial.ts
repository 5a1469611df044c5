// Holds one kernel to its reference.

import { packingOf } from '../../src/arrays/packing.ts';
import { explainCompileError } from '../../src/operations/map/gpu/diagnose.ts';
import { formatValue, messageOf, scalarNames } from '../report/text.ts';
import { inCase } from '../runner/cases.ts';
import type { Mismatch } from '../runner/results.ts';
import { Tally } from '../runner/tally.ts';
import { SHOWN_MISMATCHES, type Trial, type TrialOptions } from '../runner/trial.ts';
import { compare, type Finding } from './compare.ts';
import { KernelRunner } from './device.ts';
import { Dispatch, randomDispatches } from './dispatch.ts';
import { checkKernelGates } from './gates.ts';
import { type KernelMirror, tolerancesOf } from './mirror.ts';
import { type Output, outputsOf } from './outputs.ts';
import { Plan } from './plan.ts';
import type { Part, Scalars, Store } from './store.ts';

/** A run's number of cases gives one random dispatch for each of this many. */
const CASES_PER_DISPATCH = 128;
const SIDES = ['compute'];
const NO_DEVICE =
  'It did not run: a whole kernel needs a device, since the worst-case side does not simulate one.';

const dispatchCount = (cases: number): number => Math.ceil(cases / CASES_PER_DISPATCH);

/** An element as text, with `gap` for each scalar that is missing. */
function formatElement({ type }: Part, row: Scalars, gap: string): string {
  if (row.every((value) => value === undefined)) return gap;
  const text = formatValue(type, row, gap);
  return text.length > 400 ? `${text.slice(0, 400)}…` : text;
}

function sizeOf({ image }: Store, { length }: Part): string {
  return image ? `${image.size.join(' × ')} texels` : `${length} ${length === 1 ? 'element' : 'elements'}`;
}

/**
 * The output's size, which shows whether the element is at an edge. Then the small bindings in full, and of each array
 * that is as long as the output, the element at the same index.
 */
function inputsOf({ dispatch, filled, part: failed }: Output, slot: number): Record<string, string> {
  const rows = [...dispatch.filled.values()].flatMap(({ store, before, isGiven }) =>
    (isGiven ? store.parts : []).map((part, p) => {
      const { width } = packingOf(part.type);
      const isBeside =
        part.length === failed.length && (part === failed || !dispatch.plan.isUnordered(failed.path));
      if (part.isList && !isBeside) return [part.path, sizeOf(store, part)];
      const index = part.isList ? slot : 0;
      return [
        part.nameOf(index),
        formatElement(part, before[p].slice(index * width, (index + 1) * width), 'poison'),
      ];
    }),
  );
  const workgroups = dispatch.workgroups.map((counts) => counts.join(' × ')).join(', then ');
  const size = failed.isList ? [[failed.path, sizeOf(filled.store, failed)]] : [];
  return Object.fromEntries([['(workgroups)', workgroups], ...size, ...rows]);
}

function mismatchOf(output: Output, { slot, index, actual, verdict, fault }: Finding): Mismatch {
  const { dispatch, part } = output;
  const element = part.nameOf(slot);
  const at = scalarNames(part.type, element)[verdict.index];
  const unpaired = dispatch.plan.isUnordered(part.path) && !fault;
  const notes = {
    unwritten: `${at} still holds poison: it was never written, or was computed from what it held`,
    overwritten: `${at} was written, but the reference leaves it alone`,
  };
  return {
    side: SIDES[0],
    label: dispatch.label,
    input: inputsOf(output, slot),
    expected: formatElement(part, output.expectedAt(index), 'left alone'),
    actual: formatElement(part, actual, 'never written'),
    at,
    error: verdict.error,
    bound: verdict.bound,
    note: unpaired
      ? `in any order, ${part.path} lacks the reference's element ${index}, and ${element} is left over; they differ in ${at}`
      : fault && notes[fault],
  };
}

function termsOf(mirror: KernelMirror): { rule: string; reason: string } {
  const tolerances = tolerancesOf(mirror);
  const unchecked = Object.entries(mirror.unchecked ?? {});
  const rules = [
    ...tolerances.map(([name, { rule }]) => (name ? `${name}: ${rule}` : rule)),
    ...(mirror.unordered ?? []).map((name) => `${name}: in any order`),
    ...unchecked.map(([name]) => `${name}: not checked`),
  ];
  const reasons = [...tolerances.map(([, { reason }]) => reason), ...unchecked.map(([, reason]) => reason)];
  return { rule: rules.join('; '), reason: [...new Set(reasons)].join(' ') };
}

/** The named cases and then the random ones, each with the fewest cases that a run needs to reach it. */
function* dispatchesOf(plan: Plan, seed: number, cases: number): Generator<[Dispatch, number]> {
  for (const [label, given] of Object.entries(plan.mirror.cases ?? {}))
    yield [inCase(label, () => new Dispatch(plan, label, given)), 1];
  let n = 0;
  for (const dispatch of randomDispatches(plan, seed, dispatchCount(cases)))
    yield [dispatch, n++ * CASES_PER_DISPATCH + 1];
}

export async function tryKernel(
  device: GPUDevice | undefined,
  mirror: KernelMirror,
  { seed, cases, signal }: TrialOptions,
): Promise<Trial> {
  const { name, code, definedAt } = mirror;
  const tally = new Tally();
  const mismatches: Mismatch[] = [];
  const problems: string[] = [];
  const shown = new Set<string>();
  let needs = cases;
  try {
    if (!device) throw new Error(NO_DEVICE);
    const fault = await explainCompileError(device, { name, code, dependencies: [] });
    if (fault) throw new Error(fault);
    const plan = new Plan(mirror);
    const runner = new KernelRunner(device, plan);
    for (const [dispatch, reachedBy] of dispatchesOf(plan, seed, cases)) {
      const after = await runner.run(dispatch);
      signal.throwIfAborted();
      for (const output of outputsOf(dispatch)) {
        const { resource, bytes } = output.filled;
        const { path } = output.part;
        for (const finding of inCase(dispatch.label, () =>
          compare(output, after.get(resource.name) ?? bytes),
        )) {
          tally.add(`${output.part.nameOf(finding.slot)} of ${dispatch.label}`, SIDES, [finding.verdict]);
          // Each output that fails is shown, however many elements of another have.
          if (finding.verdict.accepted || (shown.has(path) && mismatches.length >= SHOWN_MISMATCHES))
            continue;
          if (mismatches.length === 0) needs = reachedBy;
          shown.add(path);
          mismatches.push(mismatchOf(output, finding));
        }
      }
    }
    problems.push(...checkKernelGates(plan));
  } catch (error) {
    problems.push(messageOf(error));
  }
  const passed = mismatches.length + problems.length === 0;
  return {
    result: {
      name,
      passed,
      ...termsOf(mirror),
      definedAt,
      counts: 'elements',
      dispatches: dispatchCount(cases),
      ...tally.summary(),
      mismatches,
      problems,
    },
    needs,
  };
}
