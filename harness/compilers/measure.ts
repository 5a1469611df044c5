// Compiles shaders for one target, and holds them to their limits.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../parity/report/text.ts';
import type { Compiler } from './compiler.ts';
import { OUT } from './drivers.ts';
import { breachesOf } from './limits.ts';
import type { Shader } from './shader.ts';
import type { Figures, Target } from './targets.ts';

export interface Measured {
  /** By title. Of a kernel's shaders for one operation, each figure is the worst. */
  readonly figures: Map<string, Figures>;
  readonly faults: string[];
}

function worstOf(a: Figures, b: Figures = a): Figures {
  const keys = Object.keys(a) as (keyof Figures)[];
  const worst = keys.map((key) => [key, (key === 'waves' ? Math.min : Math.max)(a[key]!, b[key]!)]);
  return Object.fromEntries(worst) as Figures;
}

/** Also leaves the listing of each shader, with its WGSL, in the target's folder. */
export async function measure(
  compiler: Compiler,
  target: Target,
  shaders: readonly Shader[],
): Promise<Measured> {
  const measured: Measured = { figures: new Map(), faults: [] };
  const folder = join(OUT, target.name);
  mkdirSync(folder, { recursive: true });
  for (const [i, { name, operation, code, subgroups = target.subgroups }] of shaders.entries()) {
    if (subgroups !== target.subgroups) continue;
    const title = operation ? `${name} (${operation})` : name;
    const file = join(folder, `${operation ? `${title} ${i}`.replace(/\W+/g, '-') : name}.txt`);
    let faults: string[];
    try {
      const listing = await compiler.compile(code);
      writeFileSync(file, `${listing}\n${code}\n`);
      const figures = target.read(listing);
      measured.figures.set(title, worstOf(figures, measured.figures.get(title)));
      faults = breachesOf(title, target.name, figures);
    } catch (error) {
      faults = [messageOf(error)];
    }
    if (faults.length > 0) measured.faults.push(`${title} on ${target.name}: ${faults.join('; ')}`);
  }
  return measured;
}

/** No GPU has the registers for so many words in each lane. */
const HELD = Array.from({ length: 300 }, (_, i) => `words[${64 * i}u + lane]`);

const PLANTED_SPILL: Shader = {
  name: 'plantedSpill',
  code: `@group(0) @binding(0) var<storage, read_write> words: array<u32>;
@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) lane: u32) {
  let held = array(${HELD.join(', ')});
  storageBarrier();
  ${HELD.toReversed()
    .map((word, i) => `${word} = held[${i}];`)
    .join('\n')}
}`,
};

/** Whether a spill fails. If a release of Mesa words its listings differently, every shader could seem to have none. */
export async function catchesSpill(compiler: Compiler, target: Target): Promise<boolean> {
  const { faults } = await measure(compiler, target, [PLANTED_SPILL]);
  return faults.some((fault) => fault.includes('spills is'));
}
