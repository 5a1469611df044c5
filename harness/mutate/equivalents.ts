// The survivors that are known to be equivalent: a file in equivalent/ for each file in shaders/. A paragraph
// is a reason, in lines that start with "#", and then the mutants that it holds for.

import { read, sourcesIn } from '../generate/files.ts';

const FOLDER = 'harness/mutate/equivalent';

export interface Equivalent {
  readonly id: string;
  /** The declaration that it changes. */
  readonly name: string;
  readonly family: string;
}

export const fileOf = (family: string): string => `${FOLDER}/${family}.txt`;

export function parseEquivalents(family: string, text: string): Equivalent[] {
  return text.split(/\n\s*\n/).flatMap((paragraph) => {
    const lines = paragraph
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    if (lines.length > 0 && !/^# \S/.test(lines[0]))
      throw new Error(`${fileOf(family)}: "${lines[0]}" has no reason above it`);
    return lines
      .filter((line) => !line.startsWith('#'))
      .map((id) => ({ id, name: id.split(':')[0], family }));
  });
}

export function readEquivalents(): Equivalent[] {
  return sourcesIn(FOLDER, '.txt', true).flatMap((file) =>
    parseEquivalents(file.slice(0, -'.txt'.length), read(`${FOLDER}/${file}`)),
  );
}
