// A user's shader that lists what a grid's snippets visit, and the brute force that judges the lists.

import { COPY_DST, COPY_SRC, STORAGE } from '../../../src/compute/flags.ts';
import type { PointGrid } from '../../../src/entries/compute.ts';
import { link } from '../../../src/wgsl/link.ts';
import { readBack } from '../../runner/read-back.ts';

/** A squared distance rounds five times. This is in units of 2^-23 of it. */
export const K = 6;
const NONE = 0xffffffff;
const WORKGROUP_SIZE = 64;
/** A visit is a point's x, y and z, its index, and its squared distance. */
const VISIT_WORDS = 5;
/** A center's visits come after their number, and what `gridIndex` gives for the center's own place. */
const LIST_START = 2;

export interface Visit {
  readonly index: number;
  readonly point: Float32Array;
  readonly distanceSquared: number;
}

export interface Listing {
  /** For each center, in the order of the visits. */
  readonly visits: readonly (readonly Visit[])[];
  readonly indices: readonly number[];
}

export interface Lister {
  /** Records a search of the grid around each center. */
  record(encoder: GPUCommandEncoder): void;
  /** Gives what the last search found, and frees the buffers. */
  finish(): Promise<Listing>;
}

function pipelineFor(device: GPUDevice, grid: PointGrid): GPUComputePipeline {
  const code = `${link(Object.values(grid.snippets(0, 2)))}
@group(0) @binding(0) var<storage> centers: array<array<f32, 3>>;
@group(0) @binding(1) var<storage, read_write> lists: array<u32>;
@compute @workgroup_size(${WORKGROUP_SIZE}) fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&centers) { return; }
  let room = arrayLength(&lists) / arrayLength(&centers);
  var count = 0u;
  var near = gridSearch(vec3f(centers[id.x][0], centers[id.x][1], centers[id.x][2]));
  while gridNext(&near) {
    let at = id.x * room + min(${LIST_START} + ${VISIT_WORDS} * count, room - ${VISIT_WORDS});
    for (var axis = 0u; axis < 3u; axis++) { lists[at + axis] = bitcast<u32>(near.point[axis]); }
    lists[at + 3] = near.index;
    lists[at + 4] = bitcast<u32>(near.distanceSquared);
    count++;
  }
  lists[id.x * room] = count;
  lists[id.x * room + 1] = gridIndex(id.x);
}`;
  return device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
}

/** Compiles the shader once. Each of its listers has room for `most` visits around each center, and rejects past that. */
export function listersOf(
  device: GPUDevice,
  grid: PointGrid,
): (centers: Float32Array<ArrayBuffer>, most: number) => Lister {
  const pipeline = pipelineFor(device, grid);
  return (centers, most) => {
    const count = centers.length / 3;
    const room = LIST_START + VISIT_WORDS * most;
    const [given, lists] = [centers.length, count * room].map((words) =>
      device.createBuffer({ size: 4 * words, usage: STORAGE | COPY_DST | COPY_SRC }),
    );
    device.queue.writeBuffer(given, 0, centers);
    const bindGroup = device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: [given, lists, grid.buffer].map((buffer, binding) => ({ binding, resource: { buffer } })),
    });
    return {
      record(encoder): void {
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bindGroup);
        pass.dispatchWorkgroups(Math.ceil(count / WORKGROUP_SIZE));
        pass.end();
      },
      async finish(): Promise<Listing> {
        const bytes = await readBack(device, lists);
        for (const buffer of [given, lists]) buffer.destroy();
        const [words, floats] = [new Uint32Array(bytes), new Float32Array(bytes)];
        const visits = Array.from({ length: count }, (_, i) => {
          if (words[i * room] > most) throw new Error(`center ${i} has ${words[i * room]} visits`);
          return Array.from({ length: words[i * room] }, (_, n) => {
            const at = i * room + LIST_START + VISIT_WORDS * n;
            return {
              point: floats.subarray(at, at + 3),
              index: words[at + 3],
              distanceSquared: floats[at + 4],
            };
          });
        });
        return { visits, indices: visits.map((_, i) => words[i * room + 1]) };
      },
    };
  };
}

function squaredDistance(points: Float32Array, i: number, centers: Float32Array, j: number): number {
  let sum = 0;
  for (let axis = 0; axis < 3; axis++) sum += (points[3 * i + axis] - centers[3 * j + axis]) ** 2;
  return sum;
}

/** What is wrong with a listing, if anything. A squared distance may be wrong by `k` × 2^-23 of the squared radius. */
export function faultInListing(
  { visits, indices }: Listing,
  points: Float32Array,
  centers: Float32Array,
  radius: number,
  k = K,
): string | undefined {
  const count = points.length / 3;
  const limit = Math.fround(radius) ** 2;
  const slack = k * 2 ** -23 * limit;
  for (const [j, list] of visits.entries()) {
    const seen = new Uint8Array(count);
    for (const { index, point, distanceSquared } of list) {
      const squared = squaredDistance(points, index, centers, j);
      if (seen[index]++) return `center ${j} visits point ${index} twice`;
      if (!(squared <= limit + slack)) return `center ${j} visits point ${index}, at ${Math.sqrt(squared)}`;
      if (
        point.some((x, axis) => x !== points[3 * index + axis]) ||
        !(Math.abs(distanceSquared - squared) <= slack)
      )
        return `center ${j} has point ${index} at ${point.join()}, and ${distanceSquared} for its squared distance`;
    }
    const missed = seen.findIndex(
      (was, i) => !was && squaredDistance(points, i, centers, j) <= limit - slack,
    );
    if (missed >= 0) return `center ${j} misses point ${missed}`;
  }
  const listed = indices.slice(0, count);
  if (new Set(listed.filter((index) => index < count)).size !== listed.length)
    return 'gridIndex does not give each index once';
  return indices.slice(count).every((index) => index === NONE)
    ? undefined
    : 'gridIndex goes past the last point';
}
