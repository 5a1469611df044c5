import type { Operation } from '../../../arrays/operation.ts';
import { BufferCall, type BufferInput, type CountOptions } from '../../../compute/buffers.ts';
import { Context, mostBoundBytes } from '../../../compute/context.ts';
import { STORAGE } from '../../../compute/flags.ts';
import { rangeOfArgument } from '../../../compute/launch.ts';
import { record } from '../../../compute/record.ts';
import { layoutForShaders } from '../../../compute/user-shaders.ts';
import { mustBe } from '../../../core/describe.ts';
import { checkKeys, checkWhole } from '../../../core/options.ts';
import { u32, vec3f } from '../../../layout/primitives.ts';
import { INDEX_BITS } from '../offsets.ts';
import { planBuild, wordsFor } from './plan.ts';
import { type PointGridSnippets, snippetsFor } from './snippets.ts';

export type { PointGridSnippets } from './snippets.ts';

/** The options of `createPointGrid`. */
export interface PointGridOptions {
  /** The most points that one build may have. At default limits it may be 4,194,304. */
  readonly capacity: number;
}

/** Points on the GPU, sorted into cells so that your shaders can loop over those near any place. */
export interface PointGrid {
  /** The most points that one build may have. */
  readonly capacity: number;
  /**
   * Records a build from the points (3 floats each), which replaces the last for all that runs after it. The grid keeps
   * a copy of them, so a shader that searches it may move them. A point that is not finite is nobody's neighbour. The
   * radius may be from 1e-15 to 1e15, and more points than the capacity throw.
   */
  build(encoder: GPUCommandEncoder, points: BufferInput, radius: number, options?: CountOptions): void;
  /** Functions for your shaders, which read the grid at that group and binding. The binding's default is 0. */
  snippets(group: number, binding?: number): PointGridSnippets;
  /** A bind group with the grid at binding 0, for fragment and compute shaders. */
  readonly bindGroup: GPUBindGroup;
  /** The layout of `bindGroup`, for your pipeline's layout. */
  readonly bindGroupLayout: GPUBindGroupLayout;
  /** The grid as a read-only storage buffer, for a bind group of your own. */
  readonly buffer: GPUBuffer;
  /** Frees the grid's buffer. Submit what it has recorded first. */
  destroy(): void;
}

const BUILD: Operation = { name: 'build', parameters: [{ name: 'points', type: vec3f }], result: u32 };

/** Between these, a squared distance neither overflows nor underflows in f32. */
const LEAST_RADIUS = 1e-15;
const MOST_RADIUS = 1e15;

function checkRadius(radius: unknown): number {
  if (typeof radius === 'number' && radius >= LEAST_RADIUS && radius <= MOST_RADIUS)
    return Math.fround(radius);
  throw new RangeError(
    mustBe('build: radius', radius, `a number from ${LEAST_RADIUS} to ${MOST_RADIUS.toExponential()}`),
  );
}

/**
 * Makes a grid for finding the points within a radius, as flocks and fluids need in each frame. It is built on the GPU
 * with no readback, and has no bounds to set. Until its first build it is empty. It takes 24 to 32 bytes for each point of
 * its capacity, and a build borrows about twice that.
 */
export function createPointGrid(device: GPUDevice, options: PointGridOptions): PointGrid {
  checkKeys('createPointGrid: options', options ?? null, ['capacity']);
  const capacity = checkWhole('createPointGrid: capacity', options.capacity, 0, 2 ** INDEX_BITS);
  const context = new Context('createPointGrid', device);
  const bytes = Uint32Array.BYTES_PER_ELEMENT * wordsFor(capacity);
  const most = mostBoundBytes(context.device);
  if (bytes > most) {
    context.destroy();
    throw new RangeError(
      `createPointGrid: a capacity of ${capacity} takes ${bytes} bytes; it must fit the ${most} that this device's maxStorageBufferBindingSize and maxBufferSize allow`,
    );
  }
  const buffer = context.createBuffer('grid', bytes, STORAGE);
  const bindGroupLayout = layoutForShaders(device, buffer.label);
  const entries = [{ binding: 0, resource: { buffer } }];
  return {
    capacity,
    build(encoder, points, radius, counts): void {
      const call = new BufferCall(BUILD, counts);
      const given = call.input(0, points);
      const count = call.countOf(given);
      if (count > capacity)
        throw new RangeError(`build: points has ${count} elements; the grid's capacity is ${capacity}`);
      record(context, encoder, call.name, () =>
        planBuild(
          context,
          { buffer, capacity },
          rangeOfArgument(given, 0, count),
          checkRadius(radius),
          call.limit,
        ),
      );
    },
    snippets: (group, binding = 0) => snippetsFor(group, binding),
    bindGroup: device.createBindGroup({ label: buffer.label, layout: bindGroupLayout, entries }),
    bindGroupLayout,
    buffer,
    destroy: () => context.destroy(),
  };
}
