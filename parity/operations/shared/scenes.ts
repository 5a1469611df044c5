import type { Scene, SceneCuller, SceneMesh, SceneOutput, SceneView } from '../../../src/entries/compute.ts';
import { readBack, submitChecked } from '../../runner/read-back.ts';
import type { Resources } from '../../runner/resources.ts';

export const PLANET_RADIUS = 6_400_000;

/** Meshes with 1, 3 and 8 levels, whose bounds are off centre. */
export function meshesFor(): SceneMesh[] {
  return [1, 3, 8].map((count) => ({
    bounds: [0.3 * count, -0.5, 0.1, 1.5],
    levels: Array.from({ length: count }, (_, level) => ({
      indexCount: 3,
      minSize: 0.2 * 1e-3 ** ((level + 1) / count),
    })),
  }));
}

export function outputFor(resources: Resources, culler: SceneCuller, views = 1): SceneOutput {
  const { lists, draws } = culler.outputDescriptors(views);
  const { device } = resources;
  return {
    lists: resources.keep(device.createBuffer(lists)),
    draws: resources.keep(device.createBuffer(draws)),
  };
}

/** For each view and draw, the ids that the last cull left in `output`. */
export async function readLists(
  device: GPUDevice,
  culler: SceneCuller,
  output: SceneOutput,
  scene: Scene,
  views: readonly SceneView[],
): Promise<Uint32Array[][]> {
  const [lists, draws] = [await readBack(device, output.lists), await readBack(device, output.draws)];
  return views.map((_, view) =>
    scene.draws.map((__, draw) => {
      const { listOffset, drawOffset } = culler.locate(view, draw);
      return new Uint32Array(lists, listOffset, new Uint32Array(draws, drawOffset)[1]);
    }),
  );
}

/** Culls, and reads back the lists. */
export async function cullOnGpu(
  device: GPUDevice,
  culler: SceneCuller,
  output: SceneOutput,
  scene: Scene,
  views: readonly SceneView[],
): Promise<Uint32Array[][]> {
  await submitChecked(device, (encoder) => culler.cull(encoder, views, output));
  return readLists(device, culler, output, scene, views);
}
