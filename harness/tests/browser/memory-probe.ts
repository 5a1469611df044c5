// Runs bulk calls in a page while its Wasm memories run out.

import { mat4Identity, rayCreate } from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { randomFloats } from '../support/data.ts';
import { allSamples } from '../support/samples.ts';
import { watchKernels } from './watch-kernels.ts';

let kernelCalls = 0;
watchKernels(() => kernelCalls++);

const held: unknown[] = [];

export function takeEveryMemory(): void {
  try {
    for (;;) held.push(new WebAssembly.Memory({ initial: 1, maximum: 1 }));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
}

/** Makes that many arenas, and gives what a call in the last one finds. */
export function holdArenas(count: number): number[] {
  const arrays = Array.from({ length: count }, () => bulk.createArena(64).float32(3).fill(2));
  held.push(arrays);
  return [...bulk.vec3Negate(arrays.at(-1)!, arrays.at(-1))];
}

/** The result of every operation and query, and how many kernels they called. */
export function runSamples(): { results: Record<string, number[]>; kernelCalls: number } {
  const before = kernelCalls;
  const results = allSamples.map(({ name, onCpu, argsFor }) => {
    const result = onCpu(argsFor(120)) as Float32Array | Record<string, Float32Array | number>;
    const fields = ArrayBuffer.isView(result) ? [result] : Object.values(result);
    return [name, fields.flatMap((field) => (typeof field === 'number' ? field : [...field]))];
  });
  return { results: Object.fromEntries(results), kernelCalls: kernelCalls - before };
}

/** Holds that many scenes and trees at once, and gives how many of each answer rightly through a kernel. */
export function holdStructures(count: number): { scenes: number; trees: number } {
  const positions = randomFloats(3 * 1000, 0.1, 0.9);
  const scenes = Array.from({ length: count }, (_, i) => {
    const scene = bulk.createScene([{ bounds: [0, 0, 0, 0.01], levels: [{ indexCount: 3 }] }], {
      capacity: 1000,
    });
    scene.addMany(0, { positions });
    scene.remove(i % 1000);
    return scene;
  });
  const trees = Array.from({ length: count }, (_, i) =>
    bulk.createBvh({ positions: [0, 0, i, 1, 0, i, 0, 1, i] }),
  );
  const onSimd = (isRight: () => boolean): boolean => {
    const before = kernelCalls;
    return isRight() && kernelCalls > before;
  };
  const sees = (scene: bulk.Scene, i: number): boolean => {
    const { instances } = bulk.cullScene(scene, [{ viewProj: mat4Identity() }])[0][0];
    return instances.length === 999 && !instances.includes(i % 1000);
  };
  const ray = rayCreate([0.25, 0.25, -1], [0, 0, 1]);
  return {
    scenes: scenes.filter((scene, i) => onSimd(() => sees(scene, i))).length,
    trees: trees.filter((tree, i) => onSimd(() => bulk.raycastBvh(ray, tree).t[0] === i + 1)).length,
  };
}
