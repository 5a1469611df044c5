// Runs a dispatch on a device.

import { catchErrors } from '../../src/compute/errors.ts';
import {
  COMPUTE_STAGE,
  STORAGE,
  STORAGE_BINDING,
  TEXTURE_BINDING,
  UNIFORM,
} from '../../src/compute/flags.ts';
import { roundUp } from '../../src/layout/placement.ts';
import { readBack } from '../runner/read-back.ts';
import { Resources } from '../runner/resources.ts';
import type { Dispatch, Filled } from './dispatch.ts';
import type { Plan } from './plan.ts';
import type { Resource, TextureResource } from './reflect.ts';

/** The usages `COPY_SRC` and `COPY_DST` of a texture, whose bits are not those of a buffer's. */
const TEXTURE_COPIES = 0x3;
/** A copy from a texture needs rows that are a multiple of this many bytes apart. */
const ROW_ALIGNMENT = 256;

/** A binding on the device. */
interface Bound {
  readonly resource: GPUBindingResource;
  /** Records any copy that reading it needs, and gives a function that reads it after the submit. */
  readonly fetch?: (encoder: GPUCommandEncoder) => () => Promise<DataView>;
}

export class KernelRunner {
  private readonly device: GPUDevice;
  private readonly plan: Plan;
  private readonly pipelines = new Map<string, GPUComputePipeline>();
  private module: GPUShaderModule | undefined;
  /** Those of the dispatch that is running. */
  private readonly made: Resources;

  constructor(device: GPUDevice, plan: Plan) {
    this.device = device;
    this.plan = plan;
    this.made = new Resources(device);
  }

  private layoutEntry(resource: Resource, { filled, samplers }: Dispatch): GPUBindGroupLayoutEntry {
    const entry = { binding: resource.binding, visibility: COMPUTE_STAGE };
    if (resource.kind === 'buffer') {
      const { space, writable } = resource;
      return { ...entry, buffer: { type: space === 'uniform' || writable ? space : 'read-only-storage' } };
    }
    if (resource.kind === 'sampler') {
      const filters = Object.values(samplers.get(resource.name)!).includes('linear');
      return { ...entry, sampler: { type: filters ? 'filtering' : 'non-filtering' } };
    }
    const { name, dimension: viewDimension, storage, sampled } = resource;
    if (storage) return { ...entry, storageTexture: { ...storage, viewDimension } };
    const { format } = filled.get(name)!.store.image!;
    const filters = format.endsWith('32float')
      ? this.device.features.has('float32-filterable')
      : !/16[us]norm/.test(format);
    const sampleType =
      sampled === 'u32' ? 'uint' : sampled === 'i32' ? 'sint' : filters ? 'float' : 'unfilterable-float';
    return { ...entry, texture: { sampleType, viewDimension } };
  }

  /** The layout is explicit, since an automatic one refuses a texture that cannot be filtered beside any sampler. */
  private pipeline(entryPoint: string, groups: readonly GPUBindGroupLayoutEntry[][]): GPUComputePipeline {
    const { device, plan } = this;
    const key = JSON.stringify([entryPoint, groups]);
    if (!this.pipelines.has(key)) {
      const module = (this.module ??= device.createShaderModule({
        label: plan.mirror.name,
        code: plan.mirror.code,
      }));
      const layout = device.createPipelineLayout({
        bindGroupLayouts: groups.map((entries) => device.createBindGroupLayout({ entries })),
      });
      this.pipelines.set(
        key,
        device.createComputePipeline({ layout, compute: { module, entryPoint, constants: plan.constants } }),
      );
    }
    return this.pipelines.get(key)!;
  }

  private buffer(label: string, size: number, usage: number): GPUBuffer {
    return Object.assign(this.made.buffer(size, usage), { label });
  }

  private bindTexture({ name, dimension, storage }: TextureResource, { store, bytes }: Filled): Bound {
    const { device } = this;
    const { format, size } = store.image!;
    const texture = device.createTexture({
      label: name,
      format,
      size,
      dimension: dimension === '1d' || dimension === '3d' ? dimension : '2d',
      textureBindingViewDimension: dimension,
      usage: TEXTURE_COPIES | (storage ? STORAGE_BINDING : TEXTURE_BINDING),
    });
    this.made.keep(texture);
    const rows = size[1] * size[2];
    const row = bytes.byteLength / rows;
    device.queue.writeTexture({ texture }, bytes.buffer, { bytesPerRow: row, rowsPerImage: size[1] }, size);
    const fetch: Bound['fetch'] = (encoder) => {
      const bytesPerRow = roundUp(row, ROW_ALIGNMENT);
      const buffer = this.buffer(name, rows * bytesPerRow, 0);
      encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow, rowsPerImage: size[1] }, size);
      return async () => {
        const padded = await readBack(device, buffer);
        const tight = new Uint8Array(bytes.byteLength);
        for (let y = 0; y < rows; y++) tight.set(new Uint8Array(padded, y * bytesPerRow, row), y * row);
        return new DataView(tight.buffer);
      };
    };
    return { resource: texture.createView({ dimension }), fetch };
  }

  private bind(resource: Resource, { filled, samplers }: Dispatch): Bound {
    const { device } = this;
    const { name } = resource;
    if (resource.kind === 'sampler') return { resource: device.createSampler(samplers.get(name)) };
    if (resource.kind === 'texture') return this.bindTexture(resource, filled.get(name)!);
    const { bytes } = filled.get(name)!;
    const buffer = this.buffer(name, bytes.byteLength, resource.space === 'uniform' ? UNIFORM : STORAGE);
    device.queue.writeBuffer(buffer, 0, bytes.buffer);
    return { resource: { buffer }, fetch: () => async () => new DataView(await readBack(device, buffer)) };
  }

  /** Submits every pass, and gives a function that reads each output. */
  private submit(dispatch: Dispatch): [string, () => Promise<DataView>][] {
    const { device, plan } = this;
    const used = [...new Set(plan.passes.flatMap(({ resources }) => resources))];
    const bound = new Map(used.map((resource) => [resource, this.bind(resource, dispatch)]));
    const encoder = device.createCommandEncoder();
    plan.passes.forEach(({ entryPoint, resources }, p) => {
      const length = Math.max(-1, ...resources.map(({ group }) => group)) + 1;
      if (length > device.limits.maxBindGroups)
        throw new RangeError(
          `${entryPoint} uses @group(${length - 1}); the device has ${device.limits.maxBindGroups} bind groups`,
        );
      const groups = Array.from({ length }, (_, g) => resources.filter(({ group }) => group === g));
      const pipeline = this.pipeline(
        entryPoint,
        groups.map((group) => group.map((resource) => this.layoutEntry(resource, dispatch))),
      );
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      groups.forEach((group, g) => {
        const entries = group.map((resource) => ({
          binding: resource.binding,
          resource: bound.get(resource)!.resource,
        }));
        pass.setBindGroup(g, device.createBindGroup({ layout: pipeline.getBindGroupLayout(g), entries }));
      });
      const [x, y = 1, z = 1] = dispatch.workgroups[p];
      pass.dispatchWorkgroups(x, y, z);
      pass.end();
    });
    const outputs = used.filter(({ writable }) => writable);
    const readers = outputs.map((resource): [string, () => Promise<DataView>] => [
      resource.name,
      bound.get(resource)!.fetch!(encoder),
    ]);
    device.queue.submit([encoder.finish()]);
    return readers;
  }

  /** The bytes of each binding that the kernel can write, once it has run. */
  async run(dispatch: Dispatch): Promise<Map<string, DataView>> {
    try {
      const [readers, scoped] = catchErrors(this.device, () => this.submit(dispatch));
      const error = await scoped;
      if (error)
        throw new Error(`In case "${dispatch.label}", the device refuses it: ${error.message.trim()}`);
      return new Map(await Promise.all(readers.map(async ([name, read]) => [name, await read()] as const)));
    } finally {
      this.made.destroy();
    }
  }
}
