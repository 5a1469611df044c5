// Leads from a line of linked WGSL back to the user's own source.

import { LINE_BREAKS } from '../core/tokens.ts';
import { closureOf, type FunctionSnippet, type Snippet } from './snippet.ts';

/** Where `defineSnippet` was called. */
interface Origin {
  readonly file: string;
  readonly line: number;
  /** Whether each line of the code is a line of that file, as in a template whose values add none. */
  readonly inline: boolean;
}

export interface UserSnippet extends FunctionSnippet {
  readonly origin?: Origin;
}

/** A frame of a stack trace, as V8 writes it, or Firefox and Safari. */
const FRAME = /^(?: +at (?:[^(\n]*? \()?|[^@\s]*@)(?:file:\/\/)?(.+?)(?:\?.*)?:(\d+):\d+\)?$/gm;

/** Where the function that made the error was called from. */
export function originOf({ stack = '' }: Error, inline: boolean): Origin | undefined {
  const [, caller] = stack.matchAll(FRAME);
  return caller && { file: caller[1].replaceAll('%20', ' '), line: Number(caller[2]), inline };
}

/** Where a user's snippet, or the line of it with that index, is in their source. */
export function locationOf({ origin }: UserSnippet, index?: number): string | undefined {
  if (!origin) return undefined;
  const { file, line, inline } = origin;
  if (inline || index === undefined) return `${file}:${line + (index ?? 0)}`;
  return `line ${index + 1} of the code given at ${file}:${line}`;
}

export interface SourceLine {
  readonly text: string;
  /** The name of the snippet that it is from. */
  readonly owner: string;
  /** All of that snippet's code, and which line of it this is, from 0. */
  readonly code: string;
  readonly index: number;
  /** Its place in the user's source, or else in that snippet. */
  readonly location: string;
}

/** The lines of a snippet, linked with all that it needs. */
export function linesOf(snippet: Snippet): SourceLine[] {
  return closureOf([snippet]).flatMap((part) =>
    part.code.split(LINE_BREAKS).map((text, index) => ({
      text,
      owner: part.name,
      code: part.code,
      index,
      location: locationOf(part, index) ?? `line ${index + 1} of ${part.name}`,
    })),
  );
}
