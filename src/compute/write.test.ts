import { mat4Identity } from 'twinmath';
import { createBvh, createInstanceBvh } from 'twinmath/bulk';
import * as gpu from 'twinmath/compute';
import { afterAll, expect, test, vi } from 'vitest';
import { bufferOf, compute, device, submit } from '../../harness/tests/support/gpu.ts';
import { outputFor } from '../../harness/tests/support/scenes.ts';

afterAll(() => vi.restoreAllMocks());

test('an empty structure makes no write from an empty array, which would crash Deno', async () => {
  const write = vi.spyOn(device.queue, 'writeBuffer');
  const skeleton = gpu.createSkeleton({ parents: [-1] });
  gpu.createAnimator(device, skeleton, [gpu.createClip(skeleton, [])]).destroy();
  for (const bvh of [createBvh({ spheres: [] }), createInstanceBvh([], { meshes: [], matrices: [] })])
    await gpu.createBvhCaster(device, bvh).raycast({ origin: [0, 0, 0], direction: [0, 0, 1] });
  const culler = gpu.createSceneCuller(device, gpu.createScene([], { capacity: 1 }));
  await submit((encoder) => {
    culler.cull(encoder, [{ viewProj: mat4Identity() }], outputFor(culler, 1));
    compute.encode.composeHierarchy(
      encoder,
      [0, 0, 0, 1],
      [0, 0, 0],
      [1, 1, 1],
      gpu.createHierarchy([]),
      bufferOf(64),
    );
  });
  await compute.prefixSum(new Uint32Array(0));
  const sizes = write.mock.calls.map(([, , data]) => (data.buffer ?? data).byteLength);
  expect(sizes.length).toBeGreaterThan(5);
  expect(sizes).not.toContain(0);
});
