import { packingOf } from '../arrays/packing.ts';
import { mustBe } from '../core/describe.ts';
import type { Schema } from '../layout/types.ts';
import { alignWords } from './bindings.ts';
import { type BufferStream, packedStream } from './buffers.ts';
import type { Kernel } from './kernel.ts';
import { Memory } from './memory.ts';
import type { Pipeline } from './pipeline.ts';
import { resolveTuning, type Tuning } from './tuning.ts';

/** What there is one of for each device. */
interface Runtime {
  /** By kernel, then by its tuning and the way its streams are bound. */
  readonly pipelines: WeakMap<Kernel, Map<string, Pipeline>>;
  /** Weak, so that it goes when the last context that uses it does. */
  memory?: WeakRef<Memory>;
  lost?: string;
}

const runtimes = /* @__PURE__ */ new WeakMap<GPUDevice, Runtime>();

function runtimeOf(device: GPUDevice): Runtime {
  const known = runtimes.get(device);
  if (known) return known;
  const runtime: Runtime = { pipelines: new WeakMap() };
  runtimes.set(device, runtime);
  void device.lost.then(
    ({ reason, message }) => (runtime.lost = `the device was lost (${reason}): ${message}`),
  );
  return runtime;
}

/** Kernels index words with a u32, and some drivers with a signed byte offset. */
function bindingBytes(limits: GPUSupportedLimits): number {
  return Math.min(limits.maxStorageBufferBindingSize, 2 ** 31);
}

/** The size of the largest buffer that a device can make and bind whole. */
export function mostBoundBytes({ limits }: GPUDevice): number {
  return Math.min(bindingBytes(limits), limits.maxBufferSize);
}

/** One dispatcher's or culler's access to its device's runtime. It is cheap to make, and need not be destroyed. */
export class Context {
  readonly device: GPUDevice;
  readonly tuning: Tuning;
  /** Copied once, since each read of the device's own is a call into the implementation. */
  readonly limits: {
    readonly bindingWords: number;
    readonly bufferBytes: number;
    readonly storageBuffers: number;
    readonly workgroups: number;
  };
  readonly runtime: Runtime;
  #held: Memory | undefined;
  readonly #own: GPUBuffer[] = [];

  constructor(factory: string, device: GPUDevice, tuning: Partial<Tuning> = {}) {
    if (typeof device?.createComputePipeline !== 'function')
      throw new TypeError(mustBe(`${factory}: device`, device, 'a GPUDevice'));
    const { limits } = device;
    this.device = device;
    this.tuning = resolveTuning(factory, device, tuning);
    this.limits = {
      bindingWords: bindingBytes(limits) / 4,
      bufferBytes: limits.maxBufferSize,
      storageBuffers: limits.maxStorageBuffersPerShaderStage,
      workgroups: limits.maxComputeWorkgroupsPerDimension,
    };
    this.runtime = runtimeOf(device);
    this.#held = this.runtime.memory?.deref() ?? new Memory(device);
    this.#held.users++;
    this.runtime.memory = new WeakRef(this.#held);
  }

  /** Call `checkAlive` first. */
  get memory(): Memory {
    return this.#held!;
  }

  /** Throws if the device is lost or the context destroyed. */
  checkAlive(operation: string): void {
    const cause = this.#held ? this.runtime.lost : 'destroy() was called';
    if (cause) throw new Error(`${operation}: ${cause}`);
  }

  /** A buffer that lasts as long as the context. */
  createBuffer(name: string, size: number, usage: number): GPUBuffer {
    const buffer = this.device.createBuffer({ label: `twinmath ${name}`, size, usage });
    this.#own.push(buffer);
    return buffer;
  }

  /** Streams of those types and counts in one buffer of working memory, which calls of the same name share. */
  scratch(name: string, parts: readonly (readonly [type: Schema, count: number])[]): BufferStream[] {
    let words = 0;
    const starts = parts.map(([type, count]) => {
      const start = alignWords(words);
      // No binding may be empty.
      words = start + Math.max(1, count) * packingOf(type).width;
      return start;
    });
    const buffer = this.memory.scratch(name, 4 * words);
    return parts.map(([type, count], i) => packedStream(type, buffer, starts[i], Math.max(1, count)));
  }

  /** Frees the context's own buffers, and the shared ones if no other context may need them. */
  destroy(): void {
    const held = this.#held;
    this.#held = undefined;
    for (const buffer of this.#own.splice(0)) buffer.destroy();
    if (!held || --held.users > 0) return;
    held.buffers.destroy();
    this.runtime.memory = undefined;
  }
}
