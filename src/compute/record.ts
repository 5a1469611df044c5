// Records launches on an encoder: the driver of every call on buffers.

import { isSelected } from '../arrays/forms.ts';
import { mustBe } from '../core/describe.ts';
import { type Binding, planBindings } from './bindings.ts';
import type { BufferStream } from './buffers.ts';
import type { Context } from './context.ts';
import { followLimits } from './indirect.ts';
import type { Access, Kernel } from './kernel.ts';
import { asArgument, type Launch, type ShiftedPart, split } from './launch.ts';
import { PAGE_BYTES } from './parameters.ts';
import { describePipeline, type Located, type LocatedPart, type Pipeline, type Variant } from './pipeline.ts';

const words = /* @__PURE__ */ new Uint32Array(PAGE_BYTES / 4);
const floats = /* @__PURE__ */ new Float32Array(words.buffer);

/** The encoders of `precompile`, each with what takes its dispatches in place of a pass. */
export const collectors: WeakMap<
  GPUCommandEncoder,
  (context: Context, operation: string, dispatches: readonly Launch[]) => void
> = /* @__PURE__ */ new WeakMap();

const toVector = (word: number): number => (word + 3) & ~3;

/** Writes the kernel's own parameters, then `first`, `count` and `unit`. Gives the word at which `_params.words` starts. */
export function writeParams({ kernel, params = {}, first = 0, count, limitUnit = 1 }: Launch): number {
  for (const name in kernel.params) {
    const { 1: at, 2: scalar } = kernel.params[name];
    const value = params[name];
    const target = scalar === 'f32' ? floats : words;
    if (typeof value === 'number') target[at] = value;
    else target.set(value, at);
  }
  const { paramWords = 0 } = kernel;
  words[paramWords] = first;
  words[paramWords + 1] = count;
  words[paramWords + 2] = Math.min(limitUnit, 0xffffffff);
  return toVector(paramWords + 3);
}

/** Plans a dispatch's bindings, and writes where its streams are from `base` on. The key tells variants apart. */
export function locate(
  context: Context,
  operation: string,
  dispatch: Launch,
  base: number,
): [Variant, key: string] {
  const { kernel, limit, workgroupSize = context.tuning.workgroupSize, perInvocation = 1 } = dispatch;
  const all: Located[] = [];
  const selections = new Map<LocatedPart, ShiftedPart>();
  const bind = (stream: BufferStream, access: Access): Located =>
    all[all.push({ stream, access, word: 0 }) - 1];
  const streams = [...Object.keys(kernel.streams), ...(limit ? ['limit'] : [])].map((name) => {
    const { access, type } = kernel.streams[name] ?? { access: 'read' };
    const given = name === 'limit' ? limit : dispatch.streams[name];
    const parts = (given ? asArgument(given).parts : []).map((part) => {
      const located = {
        data: bind(part.stream, access),
        indices: part.indices && bind(part.indices, 'read'),
        cycles: part.each > 1 || part.period > 0,
      };
      if (isSelected(part)) selections.set(located, part);
      return located;
    });
    return { name, type: type ?? given!.type, parts };
  });

  const bindings: Binding[] = planBindings(all, context.limits.bindingWords);
  if (bindings.length > context.limits.storageBuffers) {
    throw new RangeError(
      `${operation} needs ${bindings.length} storage bindings, and the device allows ${context.limits.storageBuffers}; put some arguments in one buffer`,
    );
  }
  let end = 0;
  const { tuning } = context;
  let key = `${workgroupSize} ${perInvocation} ${+tuning.striped}${+tuning.subgroups}`;
  for (const located of all) {
    const {
      stream: { memory, start, stride, width },
      binding,
    } = located;
    if (ArrayBuffer.isView(memory)) {
      located.word = toVector(end);
      end = located.word + width;
      if (base + end <= words.length)
        (memory instanceof Float32Array ? floats : words).set(memory, base + located.word);
    } else {
      located.word = end;
      words[base + end++] = start - bindings[binding!].start;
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
  for (const { parts } of streams) {
    key += ';';
    for (const { data, indices, cycles } of parts)
      key += `${data.binding},${data.stream.width},${indices?.binding}${+cycles}`;
  }
  for (const { writable, element } of bindings) key += +writable + element;
  return [
    { kernel, tuning, workgroupSize, perInvocation, bindings, streams, words: toVector(end || 1) },
    key,
  ];
}

/** The kernel's pipelines on the context's device, by the key that `locate` gives. */
export function variantsOf({ runtime }: Context, kernel: Kernel): Map<string, Pipeline> {
  let variants = runtime.pipelines.get(kernel);
  if (!variants) runtime.pipelines.set(kernel, (variants = new Map<string, Pipeline>()));
  return variants;
}

/** What `setPipeline` and `setBindGroup` take for one dispatch. */
function prepare(
  context: Context,
  encoder: GPUCommandEncoder,
  operation: string,
  dispatch: Launch,
): [GPUComputePipeline, GPUBindGroup, offset: number] {
  const base = writeParams(dispatch);
  const [variant, key] = locate(context, operation, dispatch, base);
  const variants = variantsOf(context, dispatch.kernel);
  if (!variants.has(key)) {
    const [descriptor, bindGroups] = describePipeline(context.device, operation, variant);
    variants.set(key, { pipeline: context.device.createComputePipeline(descriptor), bindGroups });
  }
  const { pipeline, bindGroups } = variants.get(key)!;
  const length = base + variant.words;
  const [parameters, offset] = context.memory.parameters.upload(encoder, words, length);
  const resources: (GPUBufferBinding | GPUTextureView)[] = [
    { buffer: parameters, offset: 0, size: 4 * length },
  ];
  for (const { buffer, start, end } of variant.bindings)
    resources.push({ buffer, offset: 4 * start, size: 4 * (end - start) });
  for (const name in dispatch.kernel.textures) resources.push(dispatch.textures![name]);
  return [pipeline, bindGroups.of(resources), offset];
}

/** Records what `plan` gives, in order, in one compute pass. If anything is wrong, it throws before the pass begins. */
export function record(
  context: Context,
  encoder: GPUCommandEncoder,
  operation: string,
  plan: () => readonly Launch[],
): void {
  context.checkAlive(operation);
  if (typeof encoder?.beginComputePass !== 'function')
    throw new TypeError(mustBe(`${operation}: encoder`, encoder, 'a GPUCommandEncoder with no open pass'));
  const direct: Launch[] = [];
  for (const whole of plan()) for (const dispatch of split(context, operation, whole)) direct.push(dispatch);
  const dispatches = followLimits(context, direct);
  const collect = collectors.get(encoder);
  if (collect) return collect(context, operation, dispatches);
  let prepared: ReturnType<typeof prepare>[];
  try {
    prepared = dispatches.map((dispatch) => prepare(context, encoder, operation, dispatch));
  } finally {
    context.memory.parameters.flush();
  }
  const pass = encoder.beginComputePass({ label: `twinmath ${operation}` });
  prepared.forEach(([pipeline, bindGroup, offset], i) => {
    const workgroups = dispatches[i].workgroups!;
    if (pipeline !== prepared[i - 1]?.[0]) pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup, [offset]);
    if (typeof workgroups === 'number') pass.dispatchWorkgroups(workgroups);
    else if ('memory' in workgroups)
      pass.dispatchWorkgroupsIndirect(workgroups.memory as GPUBuffer, 4 * workgroups.start);
    else pass.dispatchWorkgroups(...workgroups);
  });
  pass.end();
}
