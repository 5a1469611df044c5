// Leads a debugger from generated JavaScript back to the WGSL, line by line.

import { encode, type SourceMapSegment } from '@jridgewell/sourcemap-codec';
import type { Line } from './code.ts';

/** A line of the WGSL as its author wrote it. */
export interface Original {
  readonly file: string;
  /** All of that file. */
  readonly text: string;
  /** From 0. */
  readonly index: number;
}

export interface SourceMap {
  readonly version: 3;
  readonly sources: string[];
  readonly sourcesContent: string[];
  readonly names: string[];
  readonly mappings: string;
}

/** `originalOf` takes a line of the linked WGSL, from 1. */
export function sourceMapOf(lines: readonly Line[], originalOf: (line: number) => Original): SourceMap {
  const files = new Map<string, string>();
  const known = new Map<number, SourceMapSegment>();
  const segments = lines.map(({ source }): SourceMapSegment[] => {
    if (source === undefined) return [[0]];
    if (!known.has(source)) {
      const { file, text, index } = originalOf(source);
      files.set(file, text);
      known.set(source, [0, [...files.keys()].indexOf(file), index, 0]);
    }
    return [known.get(source)!];
  });
  const [sources, sourcesContent] = [[...files.keys()], [...files.values()]];
  return { version: 3, sources, sourcesContent, names: [], mappings: encode(segments) };
}
