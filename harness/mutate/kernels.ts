// Runs the mutants of one file of kernels until an operation's parity check catches them.

import { operations } from '../../parity/index.ts';
import type { Operation } from '../../parity/runner/operation.ts';
import { requestDevice } from '../../src/adapters/node.ts';
import type { Snippet } from '../../src/wgsl/snippet.ts';
import { minify } from '../build/generate/minify.ts';
import type { Declaration } from '../build/generate/read-shaders.ts';
import type { Hunt } from './hunt.ts';
import type { Mutant } from './mutants.ts';
import { MUTANT_UNIFORM, type Setting, type StandIn, standInFor } from './stand-in.ts';
import { repeatsEffect, withSwitches } from './switches.ts';

/** The checks that judge each file, since a survivor has to face them all. A file that is not listed gets every check. */
const CHECKS: Readonly<Record<string, RegExp | undefined>> = {
  animation: /^animate/,
  bounds: /^boundsOf|^sphereOf/,
  bvh: /^bvh/,
  'bvh-normal': /^bvh/,
  compact: /^compact|^cullSpheres/,
  cull: /^cullSpheres/,
  grid: /grid/i,
  groups: /^boundsOfGroups|^countBuffer/,
  hierarchy: /^composeHierarchy/,
  indirect: /^countBuffer|^compact|^raycastSpheres|^phase/,
  instanced: /^cullInstancedMesh/,
  occlusion: /^occluders|^phase/,
  raycast: /^raycast/,
  scan: /^prefixSum|^compact|^phase/,
  scene: /^cullScene|^scene draws/,
  'scene-edit': /^cullScene|^culler.place|^scene churn/,
  'scene-lists': /^cullScene|^scene draws|^scene churn/,
  'scene-order': /^phase/,
  slice: /^slice/,
  sort: /^sortIndices \([fi]32/,
  sphere: /^sphereOf/,
  workgroup: /^prefixSum|^compact|^slice/,
};
/** Each setting after the first judges only the modules in which it takes other paths. */
const SETTINGS = [
  { hardware: true, subgroups: true, judges: /./ },
  { hardware: false, subgroups: false, judges: /_STRIPED(?! =)|_workgroupPrefix/ },
  { hardware: true, subgroups: false, judges: /_workgroupTotal/ },
];
/** The turns that a loop may make in one call of its function. It is enough to visit every node of a check's tree. */
const FUEL = 4095;
/** The mutants that share a pipeline. With many more, the compiler's time and memory grow far faster than their number. */
const MOST_SWITCHES = 32;

interface Judge {
  readonly device: GPUDevice;
  readonly setting: Setting;
  readonly operation: Operation;
  /** The modules that its check compiles. */
  readonly sources: readonly string[];
  /** It holds the pipelines that a mutant leaves alone. */
  readonly unedited: StandIn;
}

/** Each loop counts its own turns, since a shared counter would make those with a barrier non-uniform. */
function withFuel(code: string): string {
  let counters = '';
  const counted = code.replace(/\b(?:for|while|loop)\b[^{]*\{/g, (head, at: number) => {
    counters += `var _fuel${at} = 0u;`;
    return `${head} _fuel${at}++; if _fuel${at} > ${FUEL}u { break; }`;
  });
  return counted.replace('{', `{${counters}`);
}

const asLinked = (code: string): string => code.replace('InSubgroups(', '(');
const shipped = ({ code }: Snippet): string => asLinked(minify(code));

/** Puts other code in the place of declarations. A wrong value can make any loop of their module endless. */
function replacing(codes: readonly (readonly [Snippet, string])[]): (source: string) => string {
  const pairs = codes.map(([target, code]) => [shipped(target), asLinked(code)]);
  return (source) => {
    if (!pairs.some(([original]) => source.includes(original))) return source;
    const edited = pairs.reduce((text, [original, code]) => text.replace(original, () => code), source);
    return (
      edited
        .split(/^(?=fn )/m)
        .map(withFuel)
        .join('') + MUTANT_UNIFORM
    );
  };
}

let requested: Promise<GPUDevice> | undefined;
const known = new Map<Operation, Judge[]>();

/** Runs each of the file's checks under each setting, to see what it compiles. */
async function findJudges(family: string): Promise<Judge[]> {
  const device = await (requested ??= requestDevice({ requiredFeatures: ['subgroups'] }));
  const chosen = operations.filter(({ name }) => CHECKS[family.split('/')[1]]?.test(name) ?? true);
  for (const operation of chosen.filter((each) => !known.has(each))) {
    const judges: Judge[] = [];
    for (const setting of SETTINGS) {
      if (judges[0]?.sources.every((source) => !setting.judges.test(source))) continue;
      const sources: string[] = [];
      const unedited = standInFor(device, setting, (source) => sources[sources.push(source) - 1]);
      await unedited(operation);
      judges.push({
        device,
        setting,
        operation,
        sources: sources.filter((source) => setting.judges.test(source)),
        unedited,
      });
    }
    known.set(operation, judges);
  }
  return chosen.flatMap((operation) => known.get(operation)!);
}

/** Whether the code compiles in the target's place under each setting. */
async function compiles(judges: readonly Judge[], target: Snippet, code: string): Promise<boolean> {
  const original = shipped(target);
  for (const { device, sources } of new Map(judges.map((judge) => [judge.setting, judge])).values()) {
    device.pushErrorScope('validation');
    device.createShaderModule({
      code: replacing([[target, code]])(sources.find((source) => source.includes(original))!),
    });
    if (await device.popErrorScope()) return false;
  }
  return true;
}

interface Trial {
  readonly target: Snippet;
  readonly mutant: Mutant;
  /** The trials of one declaration share this list, and reorder it. */
  readonly judges: Judge[];
}

async function survives(
  { judges }: Trial,
  problemsOf: (judge: Judge) => Promise<readonly string[]>,
): Promise<boolean> {
  for (const [i, judge] of judges.entries()) {
    if ((await problemsOf(judge)).length === 0) continue;
    // The judge that caught one mutant is the likeliest to catch the next.
    judges.unshift(...judges.splice(i, 1));
    return false;
  }
  return true;
}

/** The survivors among mutants that share their pipelines. Each one's number is its place in the batch, from 1. */
async function survivorsOf(batch: readonly Trial[]): Promise<Trial[]> {
  const numbersIn = (target: Snippet): Map<Mutant, number> =>
    new Map(batch.flatMap((trial, i) => (trial.target === target ? [[trial.mutant, i + 1] as const] : [])));
  const targets = [...new Set(batch.map(({ target }) => target))];
  const edit = replacing(targets.map((target) => [target, withSwitches(target.code, numbersIn(target))]));
  const standIns = new Map<Judge, StandIn>();
  async function problemsOf(judge: Judge, number: number): Promise<readonly string[]> {
    const { device, setting, operation } = judge;
    if (!standIns.has(judge)) {
      standIns.set(judge, standInFor(device, setting, edit));
      const [problem] = await standIns.get(judge)!(operation);
      if (problem)
        throw new Error(`${operation.name} fails with no mutation, or needs more fuel: ${problem}`);
    }
    return standIns.get(judge)!(operation, number);
  }
  const survivors: Trial[] = [];
  for (const [i, trial] of batch.entries())
    if (await survives(trial, (judge) => problemsOf(judge, i + 1))) survivors.push(trial);
  return survivors;
}

/** A declaration that no check reaches has no judge, so all its mutants survive. */
export async function huntInKernels(
  wanted: ReadonlyMap<Declaration, readonly Mutant[]>,
): Promise<Hunt<Mutant>> {
  const switched: Trial[] = [];
  const alone: Trial[] = [];
  for (const [target, mutants] of wanted) {
    if (mutants.length === 0) continue;
    const original = shipped(target);
    const judges = (await findJudges(target.family)).filter(({ sources }) =>
      sources.some((source) => source.includes(original)),
    );
    for (const mutant of mutants) {
      if (!(await compiles(judges, target, mutant.code))) continue;
      const hasSwitch =
        !repeatsEffect(target, mutant) &&
        (await compiles(judges, target, withSwitches(target.code, new Map([[mutant, 1]]))));
      (hasSwitch ? switched : alone).push({ target, mutant, judges });
    }
  }
  const survivors: Trial[] = [];
  for (let first = 0; first < switched.length; first += MOST_SWITCHES)
    survivors.push(...(await survivorsOf(switched.slice(first, first + MOST_SWITCHES))));
  for (const trial of alone) {
    const edit = replacing([[trial.target, trial.mutant.code]]);
    if (
      await survives(trial, ({ device, setting, operation }) => standInFor(device, setting, edit)(operation))
    )
      survivors.push(trial);
  }
  return { total: switched.length + alone.length, survivors: survivors.map(({ mutant }) => mutant) };
}

export async function destroyKernelJudges(): Promise<void> {
  (await requested)?.destroy();
}
