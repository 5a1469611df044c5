// What the tests of scenes share.

import { cullScene } from 'twinmath/bulk';
import {
  createSceneCuller,
  type Scene,
  type SceneCuller,
  type SceneOutput,
  type SceneView,
} from 'twinmath/compute';
import { expect } from 'vitest';
import * as shared from '../../../parity/operations/shared/scenes.ts';
import { device, submit } from './gpu.ts';

export function outputFor(culler: SceneCuller, views = 1, on = device): SceneOutput {
  const { lists, draws } = culler.outputDescriptors(views);
  return { lists: on.createBuffer(lists), draws: on.createBuffer(draws) };
}

/** For each view and draw, the ids that the last cull left in `output`. */
export async function readLists(
  culler: SceneCuller,
  scene: Scene,
  output: SceneOutput,
  views: readonly SceneView[],
  on = device,
): Promise<number[][][]> {
  const lists = await shared.readLists(on, culler, output, scene, views);
  return lists.map((view) => view.map((ids) => [...ids]));
}

/** For each draw of the first view, how many instances the last cull into `output` found. */
export async function visibleIn(culler: SceneCuller, output: SceneOutput): Promise<number[]> {
  return (await culler.readCounts(output))[0].map(({ visible }) => visible);
}

export function twinLists(scene: Scene, views: readonly SceneView[]): number[][][] {
  return cullScene(scene, views).map((view) => view.map(({ instances }) => [...instances]));
}

/** For each view and draw, the ids, which both sides must agree on. */
export async function seen(
  scene: Scene,
  views: readonly SceneView[],
  culler = createSceneCuller(device, scene),
): Promise<number[][][]> {
  const output = outputFor(culler, views.length);
  await submit((encoder) => culler.cull(encoder, views, output));
  const lists = await readLists(culler, scene, output, views);
  expect(twinLists(scene, views)).toEqual(lists);
  return lists;
}
