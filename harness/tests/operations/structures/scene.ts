import { mat4Identity } from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { createSceneCuller } from 'twinmath/compute';
import { u32, vec3f } from '../../../../src/layout/index.ts';
import { randomFloats } from '../../support/data.ts';
import type { Frames, QuerySample } from './sample.ts';

const VIEW = { viewProj: mat4Identity() };

function sceneAt(positions: Float32Array): bulk.Scene {
  const scene = bulk.createScene([{ bounds: [0, 0, 0, 0.01], levels: [{ indexCount: 3 }] }], {
    capacity: 10_000,
  });
  scene.addMany(0, { positions });
  return scene;
}

/** A cull has one view, so the data that varies is the scene's. */
function culling(title: string, view: () => bulk.SceneView): QuerySample {
  return {
    title,
    operation: { name: 'cullScene', parameters: [{ name: 'positions', type: vec3f }], result: u32 },
    args: (count, floats) => [floats(3 * count)],
    onCpu: (positions: Float32Array) => bulk.cullScene(sceneAt(positions), [view()])[0][0].instances,
    ownOut: true,
  };
}

export const samples: readonly QuerySample[] = [
  culling('cullScene', () => VIEW),
  culling('createDepthPyramid', () => {
    const occluders = bulk.createDepthPyramid({ depth: 'WebGPU' });
    occluders.build(new Float32Array(16).fill(0.5), 4, 4);
    return { ...VIEW, occluders };
  }),
];

/** A culler records into outputs of its own kind, so it has only the tests that need no more than a frame. */
export function cullerOn(device: GPUDevice): Frames {
  const culler = createSceneCuller(device, sceneAt(randomFloats(3000, -1, 1)));
  const { lists, draws } = culler.outputDescriptors(1);
  const output = { lists: device.createBuffer(lists), draws: device.createBuffer(draws) };
  return { record: (encoder) => culler.cull(encoder, [VIEW], output), destroy: () => culler.destroy() };
}
