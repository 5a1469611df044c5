// Lets one test of a scene's lists run on the CPU and on the GPU.

import * as bulk from 'twinmath/bulk';
import { createDepthPyramid, createSceneCuller, type Scene, type SceneView } from 'twinmath/compute';
import { drawDepth } from '../../../parity/operations/shared/depth.ts';
import { device, submit } from './gpu.ts';
import { outputFor, readLists, twinLists } from './scenes.ts';

type Depth = NonNullable<SceneView['depth']>;

export interface CullerSide {
  readonly name: 'CPU' | 'GPU';
  /** A function that gives the ids of each view and draw, for up to 20 views. */
  readonly cullerOf: (scene: Scene) => (views: readonly SceneView[]) => Promise<number[][][]>;
  /** A pyramid, and a function that builds it from an image. */
  readonly pyramidOf: (
    depth: Depth,
  ) => [SceneView['occluders'], (image: Float32Array<ArrayBuffer>, width: number) => Promise<void>];
}

export const cullerSides: readonly CullerSide[] = [
  {
    name: 'CPU',
    cullerOf: (scene) => async (views) => twinLists(scene, views),
    pyramidOf(depth) {
      const pyramid = bulk.createDepthPyramid({ depth });
      return [pyramid, async (image, width) => pyramid.build(image, width, image.length / width)];
    },
  },
  {
    name: 'GPU',
    cullerOf(scene) {
      const culler = createSceneCuller(device, scene);
      const output = outputFor(culler, 20);
      return async (views) => {
        await submit((encoder) => culler.cull(encoder, views, output));
        return readLists(culler, scene, output, views);
      };
    },
    pyramidOf(depth) {
      const pyramid = createDepthPyramid(device, { depth });
      const build = async (image: Float32Array<ArrayBuffer>, width: number): Promise<void> => {
        const texture = await drawDepth(device, [image], width);
        await submit((encoder) => pyramid.build(encoder, texture));
      };
      return [pyramid, build];
    },
  },
];
