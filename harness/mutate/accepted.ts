// The mutants that survive and that we accept: a file in accepted/ for each file in shaders/. A paragraph is a
// reason, in lines that start with "#", and then the mutants that it holds for. A reason is an argument, not a proof.

import { read, sourcesIn } from '../build/generate/files.ts';

const FOLDER = 'harness/mutate/accepted';

export interface AcceptedSurvivor {
  readonly id: string;
  /** The declaration that it changes. */
  readonly name: string;
  readonly family: string;
}

export const fileOf = (family: string): string => `${FOLDER}/${family}.txt`;

export function parseAccepted(family: string, text: string): AcceptedSurvivor[] {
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

export function readAccepted(): AcceptedSurvivor[] {
  return sourcesIn(FOLDER, '.txt', true).flatMap((file) =>
    parseAccepted(file.slice(0, -'.txt'.length), read(`${FOLDER}/${file}`)),
  );
}
