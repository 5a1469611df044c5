// Works out where each stream of a dispatch is. That decides both the words of its parameters and its kernel's variant.

import { isSelected } from '../arrays/forms.ts';
import { type Binding, planBindings } from './bindings.ts';
import type { BufferStream } from './buffers.ts';
import type { Context } from './context.ts';
import type { Dispatch } from './dispatch.ts';
import type { Access, StreamDeclaration } from './kernel.ts';
import { asArgument, type ShiftedPart } from './launch.ts';
import { PAGE_BYTES } from './parameters.ts';
import type { Located, LocatedPart, LocatedStream, Variant } from './pipeline.ts';

/** The parameters of the dispatch that was located last. */
export const words: Uint32Array<ArrayBuffer> = /* @__PURE__ */ new Uint32Array(PAGE_BYTES / 4);
const floats = /* @__PURE__ */ new Float32Array(words.buffer);

/** A period that no index reaches. */
const NO_PERIOD = 0xffffffff;

/** The first word of a vec4u that is not before `word`. */
const toVector = (word: number): number => (word + 3) & ~3;

/** Writes the kernel's own parameters, then `first`, `count` and `unit`. Gives the word at which `_params.words` starts. */
function writeParams({ kernel, params, first, count, limitUnit }: Dispatch): number {
  for (const name in kernel.params) {
    const { word, scalar } = kernel.params[name];
    const value = params![name];
    const target = scalar === 'f32' ? floats : words;
    if (typeof value === 'number') target[word] = value;
    else target.set(value, word);
  }
  const { paramWords = 0 } = kernel;
  words[paramWords] = first;
  words[paramWords + 1] = count;
  words[paramWords + 2] = limitUnit;
  return toVector(paramWords + 3);
}

/** A string that tells a kernel's variants apart. One character for each number is quicker to look up than digits. */
function keyOf({ tuning, workgroupSize, perInvocation, streams, bindings }: Variant): string {
  const shape = [workgroupSize, perInvocation, +tuning.striped, +tuning.subgroups];
  for (const { parts } of streams) {
    shape.push(parts.length);
    for (const { data, indices, cycles } of parts)
      shape.push(data.binding ?? -1, data.stream.width, indices ? (indices.binding ?? -1) : -2, +cycles);
  }
  for (const { writable, element } of bindings) shape.push(+writable, element.charCodeAt(0));
  return String.fromCharCode(...shape);
}

/** Each stream of a dispatch, with its parts in the order in which their words go in the parameters. */
class StreamList {
  readonly streams: LocatedStream[] = [];
  readonly located: Located[] = [];
  readonly selections: [LocatedPart, ShiftedPart][] = [];

  add(name: string, declared: StreamDeclaration, given: Dispatch['streams'][string]): void {
    const { access, type = given!.type } = declared;
    const parts: LocatedPart[] = [];
    for (const part of given ? asArgument(given).parts : []) {
      const isDiscarded = access !== 'read' && ArrayBuffer.isView(part.stream.memory);
      if (isDiscarded) continue;
      const located = {
        data: this.#bind(part.stream, access),
        indices: part.indices && this.#bind(part.indices, 'read'),
        cycles: part.each > 1 || part.period > 0,
      };
      parts.push(located);
      if (isSelected(part)) this.selections.push([located, part]);
    }
    this.streams.push({ name, type, parts });
  }

  #bind(stream: BufferStream, access: Access): Located {
    const located = { stream, access, word: 0, binding: undefined };
    this.located.push(located);
    return located;
  }
}

/** Writes `_params.words`, which starts at word `base`, and tells each stream where its own are. Gives their number. */
function writeStreams(
  { located, selections }: StreamList,
  bindings: readonly Binding[],
  base: number,
): number {
  let end = 0;
  for (const next of located) {
    const { memory, start, stride, width } = next.stream;
    if (ArrayBuffer.isView(memory)) {
      next.word = toVector(end);
      end = next.word + width;
      if (base + end <= words.length)
        (memory instanceof Float32Array ? floats : words).set(memory, base + next.word);
    } else {
      next.word = end;
      words[base + end++] = start - bindings[next.binding!].start;
      words[base + end++] = stride;
    }
  }
  for (const [part, { stream, shift = 0, each, period }] of selections) {
    part.selection = end;
    for (const value of [shift, each, period || NO_PERIOD, stream.count - 1]) words[base + end++] = value;
  }
  return end;
}

export interface Location {
  readonly variant: Variant;
  /** It tells the variants of a kernel apart. */
  readonly key: string;
  /** How many of {@link words} the parameters take. */
  readonly length: number;
}

/** Plans a dispatch's bindings and writes its parameters. */
export function locate({ limits, tuning }: Context, operation: string, dispatch: Dispatch): Location {
  const { kernel, limit, workgroupSize, perInvocation } = dispatch;
  const list = new StreamList();
  for (const name in kernel.streams) list.add(name, kernel.streams[name], dispatch.streams[name]);
  if (limit) list.add('limit', { access: 'read' }, limit);

  const bindings = planBindings(list.located, limits);
  if (bindings.length > limits.storageBuffers) {
    throw new RangeError(
      `${operation} needs ${bindings.length} storage bindings, and the device allows ${limits.storageBuffers}; put some arguments in one buffer`,
    );
  }
  const base = writeParams(dispatch);
  const end = writeStreams(list, bindings, base);
  if (base + end > words.length)
    throw new RangeError(
      `${operation}: the values from the CPU take over ${PAGE_BYTES} bytes; put some in a buffer`,
    );
  const variant = {
    kernel,
    tuning,
    workgroupSize,
    perInvocation,
    bindings,
    streams: list.streams,
    // An array in WGSL cannot be empty.
    words: toVector(Math.max(1, end)),
  };
  return { variant, key: keyOf(variant), length: base + variant.words };
}
