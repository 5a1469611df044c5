import { mustBe } from '../core/describe.ts';
import { catchErrors } from './errors.ts';
import { locate } from './locate.ts';
import { describePipeline } from './pipeline.ts';
import { collectors, variantsOf } from './record.ts';

/**
 * Compiles, in the background, the pipelines that `record` needs, so that the first frame does not wait for them.
 * `record` is your own code for a frame. It gets an encoder that is never submitted, on which the calls of any
 * dispatcher or culler check their arguments and record nothing. Use the buffers and the largest counts that frames
 * will. It rejects if an argument is wrong or a shader does not compile.
 *
 * A pipeline depends on the forms of the arguments, on which of them share a buffer, and on whether their offsets and
 * strides are multiples of 16 bytes. Long calls also need more kernels than short ones. A call on arrays has no
 * encoder, so to warm one up, await such a call while you load.
 */
export async function precompile(
  device: GPUDevice,
  record: (encoder: GPUCommandEncoder) => unknown,
): Promise<void> {
  if (typeof device?.createComputePipelineAsync !== 'function')
    throw new TypeError(mustBe('precompile: device', device, 'a GPUDevice'));
  if (typeof record !== 'function')
    throw new TypeError(mustBe('precompile: record', record, 'a function that records on an encoder'));
  const encoder = device.createCommandEncoder({ label: 'twinmath precompile' });
  const started = new Map<object, Set<string>>();
  // Each gives its failure as a value, so that none goes unhandled if `record` throws.
  const pending: Promise<Error | undefined>[] = [];
  collectors.set(encoder, (context, operation, dispatches) => {
    if (context.device !== device)
      throw new TypeError(`${operation} is on another device; it must be on the one given to precompile`);
    for (const dispatch of dispatches) {
      const { variant, key } = locate(context, operation, dispatch);
      const variants = variantsOf(context, dispatch.kernel);
      const keys = started.get(variants) ?? new Set<string>();
      if (variants.has(key) || keys.has(key)) continue;
      started.set(variants, keys.add(key));
      // A fault in the WGSL is the module's error, and the pipeline's says only that the module is invalid.
      const [[descriptor, bindGroups], fault] = catchErrors(device, () =>
        describePipeline(device, operation, variant),
      );
      pending.push(
        device.createComputePipelineAsync(descriptor).then(
          (pipeline) => void variants.set(key, { pipeline, bindGroups }),
          async (cause: Error) =>
            new Error(`${operation} could not be compiled: ${((await fault) ?? cause).message}`, { cause }),
        ),
      );
    }
  });
  await record(encoder);
  const failure = (await Promise.all(pending)).find(Boolean);
  if (failure) throw failure;
}
