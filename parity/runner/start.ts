// Chooses the sides that each check runs on, and starts its trial.

import type { Compute } from '../../src/entries/compute.ts';
import type { Signature } from '../../src/layout/types.ts';
import { signatureOf } from '../../src/wgsl/signature.ts';
import { isKernelMirror, type KernelMirror } from '../kernels/mirror.ts';
import { tryKernel } from '../kernels/trial.ts';
import { messageOf } from '../report/text.ts';
import { bulkSide } from '../sides/bulk.ts';
import { computeSide } from '../sides/compute.ts';
import { wrapInF32 } from '../sides/f16.ts';
import { renderSides } from '../sides/render.ts';
import { type Side, WORST_CASE } from '../sides/side.ts';
import { isMirror, isOwn, type Mirror } from './mirror.ts';
import type { Operation } from './operation.ts';
import type { MirrorResult } from './results.ts';
import { type Trial, type TrialOptions, tryMirror } from './trial.ts';

/** What the mirrors run on. */
interface Machines {
  readonly gpu?: { readonly device: GPUDevice; readonly compute: Compute };
  readonly worstCaseSide?: (mirror: Mirror) => Side;
}

const NO_F16 =
  'It did not run: it uses f16, and the device lacks the feature shader-f16. The worst-case side runs it anywhere (--worst-case, or worstCase in runParity).';

async function tryOperation(
  device: GPUDevice | undefined,
  operation: Operation,
  { seed, cases }: TrialOptions,
): Promise<Trial> {
  const { name, rule, reason } = operation;
  let problems: readonly string[];
  try {
    problems = device
      ? await operation.check(device, seed, cases)
      : [
          'It did not run: a whole operation needs a device, since the worst-case side simulates only functions.',
        ];
  } catch (error) {
    problems = [messageOf(error)];
  }
  const nothing = { worst: 0, sides: [], mismatchCount: 0, mismatches: [] };
  return {
    result: { name, passed: problems.length === 0, cases, rule, reason, ...nothing, problems },
    needs: cases,
  };
}

/** The sides on a device of a mirror that uses f16. It shares no pipeline, since its code must come first. */
function f16Sides(
  { device, compute }: Required<Machines>['gpu'],
  mirror: Mirror,
  declared: Signature,
): Side[] {
  const snippet = wrapInF32(mirror.snippet, declared);
  const wrapped = { ...mirror, name: snippet.name, snippet, signature: signatureOf(snippet) };
  return [computeSide(device, compute, wrapped), ...renderSides(device, [wrapped])];
}

async function amend(trial: Promise<Trial>, changes: Partial<MirrorResult>): Promise<Trial> {
  const { result, needs } = await trial;
  return { result: { ...result, ...changes }, needs };
}

/** Starts a group's mirrors at once. An operation or a kernel starts when its turn comes, since it may be large. */
export function startTrials(
  { gpu, worstCaseSide }: Machines,
  group: readonly (Mirror | KernelMirror | Operation)[],
  options: TrialOptions,
): (() => Promise<Trial>)[] {
  const mirrors = group.filter(isMirror).filter(({ signature }) => !signature.declared);
  const render = gpu ? renderSides(gpu.device, mirrors) : [];
  return group.map((check) => {
    if (!isMirror(check))
      return () =>
        amend(
          isKernelMirror(check)
            ? tryKernel(gpu?.device, check, options)
            : tryOperation(gpu?.device, check, options),
          worstCaseSide ? { notRunOn: WORST_CASE } : {},
        );
    const { declared } = check.signature;
    const able = !declared || gpu?.device.features.has('shader-f16') ? gpu : undefined;
    const sides: Side[] = [];
    if (able && declared) sides.push(...f16Sides(able, check, declared));
    else if (able) sides.push(computeSide(able.device, able.compute, check), render[mirrors.indexOf(check)]);
    if (able && isOwn(check)) sides.push(bulkSide(check));
    if (worstCaseSide) sides.push(worstCaseSide(check));
    const trial = amend(tryMirror(able?.device ?? null, check, sides, options), {
      ...(able !== gpu && { notRunOn: 'adapter' }),
      ...(sides.length === 0 && { passed: false, problems: [NO_F16] }),
    });
    return () => trial;
  });
}
