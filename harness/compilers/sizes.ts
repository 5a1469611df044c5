// Each mirror's instruction counts are committed, so that the reference can show them on a machine with no drivers.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TargetName } from './targets.ts';

export type Sizes = Record<string, Partial<Record<TargetName, number>>>;

const FILE = join(import.meta.dirname, 'mirror-sizes.json');

/** How far a count may be from the one on file. Another release of Mesa or of Dawn moves them all a little. */
const DRIFT = { share: 0.25, instructions: 8 };

export function readSizes(): Sizes {
  return JSON.parse(readFileSync(FILE, 'utf8')) as Sizes;
}

/** A sentence for each measured count that `known` lacks or is far from. */
export function driftsOf(known: Sizes, measured: Sizes): string[] {
  return Object.entries(measured).flatMap(([name, counts]) =>
    (Object.entries(counts) as [TargetName, number][]).flatMap(([target, count]) => {
      const before = known[name]?.[target];
      if (before && Math.abs(count - before) <= Math.max(DRIFT.instructions, DRIFT.share * before)) return [];
      return `${name} on ${target}: ${count} instructions, but mirror-sizes.json has ${before ?? 'none'}. If that is intended, run with --write.`;
    }),
  );
}

/** Writes a line for each of `names`. What was not measured keeps its count. */
export function writeSizes(names: readonly string[], measured: Sizes): void {
  const known = readSizes();
  const lines = names.toSorted().map((name) => {
    const counts = Object.entries({ ...known[name], ...measured[name] });
    return `  "${name}": { ${counts.map(([target, count]) => `"${target}": ${count}`).join(', ')} }`;
  });
  writeFileSync(FILE, `{\n${lines.join(',\n')}\n}\n`);
}
