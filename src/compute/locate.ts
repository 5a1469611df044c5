// Works out where each stream of a dispatch is. That decides both the words of its parameters and its kernel's variant.

import { isSelected } from '../arrays/forms.ts';
import { planBindings } from './bindings.ts';
import type { BufferStream } from './buffers.ts';
import type { Context } from './context.ts';
import type { Dispatch } from './dispatch.ts';
import type { Access } from './kernel.ts';
import { asArgument, type ShiftedPart } from './launch.ts';
import { PAGE_BYTES } from './parameters.ts';
import type { Located, LocatedPart, LocatedStream, Variant } from './pipeline.ts';

/** The parameters of the dispatch that was located last. */
export const words: Uint32Array<ArrayBuffer> = /* @__PURE__ */ new Uint32Array(PAGE_BYTES / 4);
const floats = /* @__PURE__ */ new Float32Array(words.buffer);

const toVector = (word: number): number => (word + 3) & ~3;

/** Writes the kernel's own parameters, then `first`, `count` and `unit`. Gives the word at which `_params.words` starts. */
function writeParams({ kernel, params, first, count, limitUnit }: Dispatch): number {
  for (const name in kernel.params) {
    const { 1: at, 2: scalar } = kernel.params[name];
    const value = params![name];
    const target = scalar === 'f32' ? floats : words;
    if (typeof value === 'number') target[at] = value;
    else target.set(value, at);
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

/** Plans a dispatch's bindings and writes its parameters, which take `length` of {@link words}. */
export function locate(
  { limits, tuning }: Context,
  operation: string,
  dispatch: Dispatch,
): [Variant, key: string, length: number] {
  const { kernel, limit, workgroupSize, perInvocation } = dispatch;
  const streams: LocatedStream[] = [];
  const all: Located[] = [];
  const selections: [LocatedPart, ShiftedPart][] = [];
  const bind = (stream: BufferStream, access: Access): Located =>
    all[all.push({ stream, access, word: 0, binding: undefined }) - 1];
  function add(name: string, given: Dispatch['streams'][string]): void {
    const { access, type = given!.type } = kernel.streams[name] ?? { access: 'read' };
    const parts = (given ? asArgument(given).parts : []).map((part) => {
      const located = {
        data: bind(part.stream, access),
        indices: part.indices && bind(part.indices, 'read'),
        cycles: part.each > 1 || part.period > 0,
      };
      if (isSelected(part)) selections.push([located, part]);
      return located;
    });
    streams.push({ name, type, parts });
  }
  for (const name in kernel.streams) add(name, dispatch.streams[name]);
  if (limit) add('limit', limit);

  const bindings = planBindings(all, limits.bindingWords);
  if (bindings.length > limits.storageBuffers) {
    throw new RangeError(
      `${operation} needs ${bindings.length} storage bindings, and the device allows ${limits.storageBuffers}; put some arguments in one buffer`,
    );
  }
  const base = writeParams(dispatch);
  let end = 0;
  for (const located of all) {
    const { memory, start, stride, width } = located.stream;
    if (ArrayBuffer.isView(memory)) {
      located.word = toVector(end);
      end = located.word + width;
      if (base + end <= words.length)
        (memory instanceof Float32Array ? floats : words).set(memory, base + located.word);
    } else {
      located.word = end;
      words[base + end++] = start - bindings[located.binding!].start;
      words[base + end++] = stride;
    }
  }
  for (const [located, { stream, shift = 0, each, period }] of selections) {
    located.selection = end;
    for (const value of [shift, each, period || 0xffffffff, stream.count - 1]) words[base + end++] = value;
  }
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
    streams,
    words: toVector(end || 1),
  };
  return [variant, keyOf(variant), base + variant.words];
}
