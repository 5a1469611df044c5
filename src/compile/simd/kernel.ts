// Compiles a WGSL function to a SIMD kernel of `map`, with the calling rules of src/bulk/lanes.as.ts: a count, then an
// address and a stride for each field of the result, and then for each argument.

import { outputFields, packingOf } from '../../arrays/packing.ts';
import type { TypedFunction } from '../../wgsl/tree/nodes.ts';
import { toBase64 } from '../base64.ts';
import { ArrayCursor } from './array-cursor.ts';
import { encodeModule } from './encode.ts';
import { Graph, type Lanes } from './graph.ts';
import { checkLimit, MOST_INSTRUCTIONS, MOST_STREAMS, MOST_WORDS } from './limits.ts';
import { convert } from './operators.ts';
import { liveNodes, Scheduler } from './schedule.ts';
import { Tracer } from './trace.ts';

export interface KernelOptions {
  /** Whether a NaN among the arguments is read as 0. WGSL has no way to say so. */
  readonly nanAsZero?: boolean;
  /** Whether work that depends only on broadcast arguments is done once in a call. It costs a few tests. */
  readonly hoists?: boolean;
}

export interface Kernel {
  /** The module. */
  readonly base64: string;
  /** Whether it has a loop, which might never end for an element that is not the caller's. */
  readonly loops: boolean;
}

/** It throws a `NoSimdError` for a function that is past the limits. */
export function compileKernel(typed: TypedFunction, { nanAsZero, hoists }: KernelOptions = {}): Kernel {
  const fields = outputFields(typed.result!);
  const widths = [...typed.parameters, ...fields].map(({ type }) => packingOf(type).width);
  checkLimit(widths.length, MOST_STREAMS, 'parameters and fields of its result');
  checkLimit(
    widths.reduce((a, b) => a + b),
    MOST_WORDS,
    'numbers in its arguments and its result',
  );
  const g = new Graph();
  const inputs = typed.parameters.map(({ type }, i) => {
    const { scalars, width } = packingOf(type);
    const cursor = new ArrayCursor(g, `in${i}`, width, true);
    const locals = scalars.map((_, k) => `$in${i}_${k}`);
    const words = locals.map((local) => g.variable(local));
    const value = words.map((word, k): Lanes => {
      if (scalars[k] === 'bool') return convert(g, 'u32', 'bool', word);
      return scalars[k] === 'f32' && nanAsZero ? g.and(word, g.op('f32x4.eq', word, word)) : word;
    });
    return { cursor, locals, words, value };
  });
  const values = [
    ...new Tracer(g).apply(
      typed,
      inputs.map(({ value }) => value),
    ),
  ];
  const outputs = fields.map(({ type }, i) => {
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
  checkLimit(live.size, MOST_INSTRUCTIONS, 'instructions');
  // A lone argument is broadcast only when there is one element.
  const mayBroadcast = inputs.length > 1;
  const loads = inputs.map(({ cursor, locals, words }) => {
    const used = cursor
      .load()
      .flatMap((scalar, k) => (live.has(words[k]) ? [{ scalar, local: locals[k] }] : []));
    const code =
      cursor.seek +
      scheduler.compute(used.map(({ scalar }) => scalar)) +
      used.map(({ scalar, local }) => scheduler.set(local, get(scalar))).join('\n');
    // An argument that is broadcast is read once.
    return mayBroadcast ? `(if (i32.or ${cursor.stride} (i32.eqz (local.get $done))) (then ${code}))` : code;
  });
  const sources =
    hoists && mayBroadcast ? inputs.map(({ words, cursor }) => ({ words, stride: cursor.stride })) : [];
  const body = [...loads, scheduler.compute(roots, sources), ...outputs.map(({ write }) => write(get))].join(
    '\n',
  );
  const cursors = [...outputs, ...inputs].map(({ cursor }) => cursor);
  const module = encodeModule(
    typed.name,
    `(param $count i32) ${cursors.map(({ parameters }) => parameters).join(' ')}
    (local $done i32) ${cursors.map(({ locals }) => locals).join(' ')} ${scheduler.locals}
    (if (i32.eqz (local.get $count)) (then (return)))
    ${scheduler.prologue}
    (loop $group
      ${body}
      ${cursors.map(({ advance }) => advance).join(' ')}
      (br_if $group (i32.lt_u (local.tee $done (i32.add (local.get $done) (i32.const 4))) (local.get $count))))`,
  );
  return { base64: toBase64(module), loops: [...live].some(({ loop }) => loop) };
}
