// Writes the module that a `?cpu` import gives: each function of a shader, compiled to JavaScript and to SIMD.

import { extname, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { SrcMap, WeslAST } from 'wesl/core';
import { kernelOfEntry, signatureOfEntry } from '../../compile/entry.ts';
import type { Precision } from '../../compile/js/arithmetic.ts';
import type { Line } from '../../compile/js/code.ts';
import { writeProgram } from '../../compile/js/program.ts';
import { type SourceMap, sourceMapOf } from '../../compile/js/source-map.ts';
import { WgslError } from '../../layout/source/cursor.ts';
import { attempt } from '../../layout/source/module.ts';
import { TypedModule } from '../../wgsl/tree/module.ts';
import type { TypedFunction } from '../../wgsl/tree/nodes.ts';
import type { Problem } from './link.ts';

/** Generated code imports this file by its path, so that it needs no entry of the package. */
const RUNTIME = fileURLToPath(
  new URL(`../../compile/js/runtime${extname(import.meta.url)}`, import.meta.url),
);

export interface CompiledShader {
  readonly code: string;
  readonly sourceMap: SourceMap;
  /** The functions that the file declares. */
  readonly names: readonly string[];
  /** Those that cannot be compiled. Each is still exported, and throws when it is used. */
  readonly problems: ReadonlyMap<string, Problem>;
}

/** The arguments of `compiledFunction`. */
function writeForms(typed: TypedFunction, precision: Precision): Line[] {
  const program = (form: Precision): Line[] => [
    { text: '() => {' },
    ...writeProgram(typed, form),
    { text: '},' },
  ];
  return [
    { text: `${JSON.stringify(signatureOfEntry(typed))},` },
    ...(precision === 'f64' ? program('f64') : [{ text: 'undefined,' }]),
    ...program('f32'),
    { text: `() => (${JSON.stringify(kernelOfEntry(typed).kernel)}),` },
  ];
}

export function compileShader(entry: WeslAST, map: SrcMap, precision: Precision): CompiledShader {
  const linked = map.dest.text;
  const starts = Array.from(linked.matchAll(/(?<=^|\n)[ \t]*/g), (indent) => indent.index + indent[0].length);
  const placeOf = (line: number): Omit<Problem, 'cause'> => {
    const { src, position } = map.destToSrc(starts[line - 1]);
    return { file: src.path ?? entry.srcModule.debugFilePath, text: src.text, offset: position };
  };
  const module = attempt(() => new TypedModule(linked));
  const declared = entry.moduleElem.decls.flatMap((elem) =>
    elem.kind === 'fn' ? elem.name.ident.originalName : [],
  );
  // An `@if` may have left a function out, or have chosen between two of one name.
  const names = [...new Set(declared)].filter((name) => module instanceof WgslError || module.declares(name));
  const problems = new Map<string, Problem>();
  const exports = names.flatMap((name, i): Line[] => {
    const forms =
      module instanceof WgslError ? module : attempt(() => writeForms(module.function(name), precision));
    const head = `const $export${i} = /* @__PURE__ */ $.`;
    const tail = { text: `); export { $export${i} as ${name} };` };
    if (!(forms instanceof WgslError)) return [{ text: `${head}compiledFunction(` }, ...forms, tail];
    const problem = { ...placeOf(forms.line), cause: `${name} cannot run on the CPU: ${forms.cause}` };
    problems.set(name, problem);
    const message = `${problem.file}:${lineOf(problem) + 1}: ${problem.cause}`;
    return [{ text: `${head}refusedFunction(${JSON.stringify(message)}` }, tail];
  });
  const lines = [{ text: `import * as $ from ${JSON.stringify(RUNTIME.replaceAll(sep, '/'))};` }, ...exports];
  const sourceMap = sourceMapOf(lines, (line) => ({ ...placeOf(line), index: lineOf(placeOf(line)) }));
  return { code: lines.map(({ text }) => text).join('\n'), sourceMap, names, problems };
}

/** From 0. */
function lineOf({ text, offset }: Omit<Problem, 'cause'>): number {
  return text.slice(0, offset).split('\n').length - 1;
}
