// Records launches on an encoder: the driver of every call on buffers.

import { mustBe } from '../core/describe.ts';
import type { Context } from './context.ts';
import { type Dispatch, split } from './dispatch.ts';
import { followLimits } from './indirect.ts';
import type { Kernel } from './kernel.ts';
import type { Launch } from './launch.ts';
import { locate, words } from './locate.ts';
import { describePipeline, type Pipeline } from './pipeline.ts';

/** The encoders of `precompile`, each with what takes its dispatches in place of a pass. */
export const collectors: WeakMap<
  GPUCommandEncoder,
  (context: Context, operation: string, dispatches: readonly Dispatch[]) => void
> = /* @__PURE__ */ new WeakMap();

/** The kernel's pipelines on the context's device, by the key that `locate` gives. */
export function variantsOf({ runtime }: Context, kernel: Kernel): Map<string, Pipeline> {
  let variants = runtime.pipelines.get(kernel);
  if (!variants) runtime.pipelines.set(kernel, (variants = new Map<string, Pipeline>()));
  return variants;
}

/** What `setPipeline` and `setBindGroup` take for one dispatch. */
interface Prepared {
  readonly pipeline: GPUComputePipeline;
  readonly bindGroup: GPUBindGroup;
  readonly offset: number;
}

function prepare(
  context: Context,
  encoder: GPUCommandEncoder,
  operation: string,
  dispatch: Dispatch,
): Prepared {
  const { variant, key, length } = locate(context, operation, dispatch);
  const variants = variantsOf(context, dispatch.kernel);
  if (!variants.has(key)) {
    const [descriptor, bindGroups] = describePipeline(context.device, operation, variant);
    variants.set(key, { pipeline: context.device.createComputePipeline(descriptor), bindGroups });
  }
  const { pipeline, bindGroups } = variants.get(key)!;
  const [parameters, offset] = context.memory.parameters.upload(encoder, words, length);
  const resources: (GPUBufferBinding | GPUTextureView)[] = [
    { buffer: parameters, offset: 0, size: 4 * length },
  ];
  for (const { buffer, start, end } of variant.bindings)
    resources.push({ buffer, offset: 4 * start, size: 4 * (end - start) });
  for (const name in dispatch.kernel.textures) resources.push(dispatch.textures![name]);
  return { pipeline, bindGroup: bindGroups.of(resources), offset };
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
  const direct: Dispatch[] = [];
  for (const whole of plan()) split(context, operation, whole, direct);
  const dispatches = followLimits(context, operation, direct);
  const collect = collectors.get(encoder);
  if (collect) return collect(context, operation, dispatches);
  let prepared: Prepared[];
  try {
    prepared = dispatches.map((dispatch) => prepare(context, encoder, operation, dispatch));
  } finally {
    context.memory.parameters.flush();
  }
  const pass = encoder.beginComputePass({ label: `twinmath ${operation}` });
  prepared.forEach(({ pipeline, bindGroup, offset }, i) => {
    const workgroups = dispatches[i].workgroups;
    if (pipeline !== prepared[i - 1]?.pipeline) pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup, [offset]);
    if (typeof workgroups === 'number') pass.dispatchWorkgroups(workgroups);
    else if ('memory' in workgroups)
      pass.dispatchWorkgroupsIndirect(workgroups.memory as GPUBuffer, 4 * workgroups.start);
    else pass.dispatchWorkgroups(...workgroups);
  });
  pass.end();
}
