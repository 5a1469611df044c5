// Compiles a WGSL function to a SIMD kernel of `map`, with the calling rules of src/bulk/lanes.as.ts: a count, then an
// address and a stride for each field of the result, and then for each argument.

import { packingOf, resultFields } from '../../../src/arrays/packing.ts';
import { TypedModule } from '../../../src/wgsl/tree/module.ts';
import { ArrayCursor } from '../../../src/compile/array-cursor.ts';
import { Graph, type Lanes } from '../../../src/compile/graph.ts';
import { assemble } from './modules.ts';
import { convert } from '../../../src/compile/operators.ts';
import { liveNodes, Scheduler } from '../../../src/compile/schedule.ts';
import { Tracer } from '../../../src/compile/trace.ts';

export { NoSimdError } from '../../../src/compile/trace.ts';

/** On the CPU these pack NaN as 0, as docs/formats.md promises. WGSL has no way to say so. */
const PACKS_NAN_AS_ZERO = /^pack(?!Half)/;

/** The kernel of a function that `source` declares, as a module in base 64. It may throw a `NoSimdError`. */
export function compileKernel(source: string, name: string): string {
  const typed = new TypedModule(source).function(name);
  const result = typed.result!;
  const g = new Graph();
  const inputs = typed.parameters.map(({ type }, i) => {
    const { scalars, width } = packingOf(type);
    const cursor = new ArrayCursor(g, `in${i}`, width, true);
    const locals = scalars.map((_, k) => `$in${i}_${k}`);
    const words = locals.map((local) => g.leaf(`(local.get ${local})`));
    const value = words.map((word, k): Lanes => {
      if (scalars[k] === 'bool') return convert(g, 'u32', 'bool', word);
      return scalars[k] === 'f32' && PACKS_NAN_AS_ZERO.test(name)
        ? g.and(word, g.op('f32x4.eq', word, word))
        : word;
    });
    return { cursor, locals, words, value };
  });
  const values = [
    ...new Tracer(g).apply(
      typed,
      inputs.map(({ value }) => value),
    ),
  ];
  const outputs = resultFields(result).map(({ type }, i) => {
    const { scalars, width } = packingOf(type);
    const cursor = new ArrayCursor(g, `out${i}`, width);
    const words = values
      .splice(0, width)
      .map((value, k) => (scalars[k] === 'bool' ? convert(g, 'bool', 'u32', value) : value));
    return { cursor, ...cursor.store(words) };
  });

  const scheduler = new Scheduler();
  const get = (node: Lanes): string => scheduler.get(node);
  const roots = outputs.flatMap(({ vectors }) => vectors);
  const live = liveNodes(roots);
  const loads = inputs.map(({ cursor, locals, words }) => {
    const used = cursor
      .load()
      .flatMap((scalar, k) => (live.has(words[k]) ? [{ scalar, local: locals[k] }] : []));
    const code =
      cursor.seek +
      scheduler.compute(used.map(({ scalar }) => scalar)) +
      used.map(({ scalar, local }) => scheduler.set(local, get(scalar))).join('\n');
    // An argument that is broadcast is read once. A lone argument is broadcast only when there is one element.
    return inputs.length === 1
      ? code
      : `(if (i32.or ${cursor.stride} (i32.eqz (local.get $done))) (then ${code}))`;
  });
  const body = [...loads, scheduler.compute(roots), ...outputs.map(({ write }) => write(get))].join('\n');
  const cursors = [...outputs, ...inputs].map(({ cursor }) => cursor);
  const { prologue } = scheduler;
  return assemble(
    `(module (import "env" "memory" (memory 1))
    (func (export "${name}") (param $count i32) ${cursors.map(({ parameters }) => parameters).join(' ')}
      (local $done i32) ${cursors.map(({ locals }) => locals).join(' ')}
      ${[...scheduler.locals].map((local) => `(local ${local} v128)`).join(' ')}
      (if (i32.eqz (local.get $count)) (then (return)))
      ${prologue}
      (loop $group
        ${body}
        ${cursors.map(({ advance }) => advance).join(' ')}
        (br_if $group (i32.lt_u (local.tee $done (i32.add (local.get $done) (i32.const 4))) (local.get $count))))))`,
    ['simplify-locals-nostructure', 'coalesce-locals', 'reorder-locals', 'vacuum'],
  );
}
