// Compiles a snippet while the program runs.

import type { CompiledFunction } from '../arrays/compiled.ts';
import { mustBe } from '../core/describe.ts';
import { checkKeys } from '../core/options.ts';
import { WgslError } from '../layout/source/cursor.ts';
import { linesOf, type SourceLine } from '../wgsl/origin.ts';
import { isSnippet, type Snippet } from '../wgsl/snippet.ts';
import { TypedModule } from '../wgsl/tree/module.ts';
import { toBase64 } from './base64.ts';
import { kernelOfEntry, signatureOfEntry } from './entry.ts';
import type { Precision } from './js/arithmetic.ts';
import type { Line } from './js/code.ts';
import { writeProgram } from './js/program.ts';
import * as runtime from './js/runtime.ts';
import type { Program } from './js/single.ts';
import { sourceMapOf } from './js/source-map.ts';

/** The options of `compileSnippet`. */
export interface CompileOptions {
  /**
   * With `'f32'`, every step is rounded as on a GPU. Code that depends on that rounding needs it, such as a hash made of
   * `fract(sin(x) * 43758.5453)`. The default is `'f64'`.
   */
  readonly precision?: Precision;
}

/** `new Function` puts two lines before the body. */
const HEADER: readonly Line[] = [{ text: '' }, { text: '' }];

/** Runs generated code. A debugger lists each snippet in it as a file, under `twinmath:`. */
function load(body: readonly Line[], linked: readonly SourceLine[], title: string): Program {
  const map = sourceMapOf([...HEADER, ...body], (line) => {
    const { owner, code, index } = linked[line - 1];
    return { file: `twinmath:///${encodeURIComponent(owner)}.wgsl`, text: code, index };
  });
  // The user's text is encoded, so none of it can end these comments.
  const encoded = toBase64(new TextEncoder().encode(JSON.stringify(map)));
  const text = [
    ...body.map((line) => line.text),
    `//# sourceURL=twinmath:///${encodeURIComponent(title)}.js`,
    `//# ${'sourceMappingURL'}=data:application/json;base64,${encoded}`,
  ].join('\n');
  try {
    // oxlint-disable-next-line typescript/no-implied-eval
    return (new Function('$', text) as ($: typeof runtime) => Program)(runtime);
  } catch (cause) {
    if (!(cause instanceof EvalError)) throw cause;
    const advice = "Compile at build time, by importing from 'file.wgsl?cpu' with twinmath/vite";
    throw new Error(`compileSnippet: the content security policy forbids making code. ${advice}`, { cause });
  }
}

/**
 * Turns a pure WGSL function, with all that it calls, into a JavaScript function that is called as twinmath's own are:
 * with arrays for vectors and matrices, objects for structs, and an optional `out`. `map` in `twinmath/bulk` runs it
 * over arrays on SIMD. What cannot be compiled throws here, with its file, its line and the reason.
 *
 * A new matrix is a `Float32Array`, or a `Float64Array` if a matrix argument is one. In a debugger, a name that
 * JavaScript reserves, or that is declared twice in one function, has an ending such as `$1`, and a pointer parameter
 * shows as `{ value }`.
 *
 * Where WGSL leaves a result open, the CPU gives these:
 *
 * - In f32, `sin`, `exp`, `log` and the like are within 4 ULP. Past an angle of 10,000, the error of `sin` and `cos`
 *   grows to about 2^-52 of the angle.
 * - `pow` with a negative base gives the product if the exponent is whole, and otherwise NaN.
 * - An index that is out of range reaches the last element.
 * - A NaN or an infinity usually carries through, also through `min` and `max`. Do not rely on that.
 *
 * A function is refused if it has more than any of these:
 *
 * - 200,000 statements and expressions, with a constant counted at each use.
 * - 384 levels of brackets and blocks, or 600 counting those of the functions that it calls.
 * - 500 operators in a row, or 16,384 numbers in one value.
 *
 * It has no SIMD kernel, so that `map` runs the JavaScript, if it has more than any of these:
 *
 * - 64 elements under a computed index.
 * - 64 parameters and result fields, or 1,024 numbers in all of them.
 * - 30,000 instructions, 1,000,000 steps of compiling, or 256 levels of calls and branches, with every call inlined.
 */
export function compileSnippet(snippet: Snippet, options?: CompileOptions): CompiledFunction {
  if (!isSnippet(snippet))
    throw new TypeError(
      mustBe('compileSnippet: snippet', snippet, "a function from 'twinmath/wgsl' or defineSnippet"),
    );
  checkKeys('compileSnippet: options', options, ['precision']);
  const { precision = 'f64' } = options ?? {};
  if (precision !== 'f64' && precision !== 'f32')
    throw new TypeError(mustBe('compileSnippet: precision', precision, "'f64' or 'f32'"));
  const linked = linesOf(snippet);
  try {
    const module = new TypedModule(linked.map(({ text }) => text).join('\n'));
    if (!module.declares(snippet.name))
      throw new TypeError(
        `compileSnippet: ${snippet.name} is not a function. A snippet is named after its first declaration, so put the function first`,
      );
    const typed = module.function(snippet.name);
    const program = (form: Precision) => (): Program =>
      load(writeProgram(typed, form), linked, `${snippet.name}.${form}`);
    const inF64 = precision === 'f64' ? program('f64') : undefined;
    return runtime.compiledFunction(
      signatureOfEntry(typed),
      inF64,
      program('f32'),
      () => kernelOfEntry(typed).kernel,
    );
  } catch (error) {
    if (!(error instanceof WgslError)) throw error;
    const { text, location } = linked[Math.min(error.line, linked.length) - 1];
    const message = `${snippet.name} cannot run on the CPU: ${error.cause}\n  at ${location}\n  ${text.trim().slice(0, 200)}`;
    throw new Error(message, { cause: error });
  }
}
