import * as bulk from 'twinmath/bulk';
import { createDepthPyramid, createScene, createSceneCuller, precompile } from 'twinmath/compute';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { cullerSides } from '../../../../harness/tests/support/cullers.ts';
import { device, submit, watchDevice } from '../../../../harness/tests/support/gpu.ts';
import { outputFor, visibleIn } from '../../../../harness/tests/support/scenes.ts';
import { drawDepth } from '../../../../parity/operations/shared/depth.ts';

const BALL = { bounds: [0, 0, 0, 1], levels: [{ indexCount: 3 }] };

function sceneOf(...spheres) {
  const scene = createScene([BALL], { capacity: 200 });
  return [scene, ...spheres.map(([x, y, z, scale]) => scene.add(0, { position: [x, y, z], scale }))];
}

describe.each(cullerSides)('on the $name', ({ cullerOf, pyramidOf }) => {
  describe.each(['WebGPU', 'ReverseZ'])('with %s depth', (depth) => {
    const perspective = math[`mat4PerspectiveDeg${depth}`](90, 1, 0.1, 100);
    const parallel = math[`mat4Orthographic${depth}`](-10, 10, -10, 10, 0, 100);
    const depthAt = (viewProj, distance) => math.mat4TransformPoint(viewProj, [0, 0, -distance])[2];
    const wallAt = (viewProj, distance, pixels = 81) =>
      new Float32Array(pixels).fill(depthAt(viewProj, distance));

    test('a hole in the last texel of an odd size shows what is behind it, through each resize', async () => {
      const [scene, inHole, behindWall] = sceneOf([9.999, -9.999, -60, 1e-3], [-9, 9, -60, 1e-3]);
      const cull = cullerOf(scene);
      const [occluders, build] = pyramidOf(depth);
      expect(await cull([{ viewProj: parallel, occluders }])).toEqual([[[inHole, behindWall]]]);
      for (const [width, height] of [
        [5, 3],
        [1, 7],
        [1919, 1079],
      ]) {
        await build(wallAt(parallel, 20, width * height).fill(depthAt(parallel, 100), -1), width);
        // The larger the sphere, the coarser the level that it is tested at.
        for (const scale of [1e-3, 0.02, 0.3, 2, 9]) {
          scene.update(inHole, { scale });
          expect(await cull([{ viewProj: parallel, occluders }]), `${width}, ${scale}`).toEqual([[[inHole]]]);
        }
      }
    });

    test('what crosses the near plane, or is huge, is not hidden by a wall', async () => {
      const [scene, ...ids] = sceneOf(
        [0, 0, -0.3, 0.5],
        [0, 0, 0, 2],
        [0, 0, -0.5, 0.45],
        [0, 0, -9, 5e11],
        [0, 0, -9, 1],
      );
      const [occluders, build] = pyramidOf(depth);
      await build(wallAt(perspective, 5), 9);
      expect(await cullerOf(scene)([{ viewProj: perspective, occluders }])).toEqual([[ids.slice(0, -1)]]);
    });

    test.each([
      ['perspective', perspective],
      ['orthographic', parallel],
    ])('two phases draw each thing once, in the frame that shows it: %s', async (_, viewProj) => {
      const [scene, wall, behind, far] = sceneOf([0, 0, -6, 2], [0, 0, -30, 1], [256, 0, -30, 1]);
      const cull = cullerOf(scene);
      const [occluders, build] = pyramidOf(depth);
      async function frame(origin = [0, 0, 0]) {
        const [[early]] = await cull([{ viewProj, origin, occluders, phase: 'early' }]);
        await build(wallAt(viewProj, early.includes(wall) ? 5 : 100), 9);
        const [[late]] = await cull([{ viewProj, origin, occluders, phase: 'late' }]);
        return [early, late];
      }
      expect(await frame(), 'the first frame').toEqual([[], [wall, behind]]);
      expect(await frame()).toEqual([[wall, behind], []]);
      expect(await frame(), 'settled').toEqual([[wall], []]);
      scene.update(behind, { position: [0, 0, -2] });
      expect(await frame(), 'it steps out').toEqual([[wall], [behind]]);
      scene.update(behind, { position: [0, 0, -30] });
      await frame();
      expect(await frame([256, 0, 0]), 'a cut').toEqual([[], [far]]);
      expect(await frame(), 'and back').toEqual([[], [wall, behind]]);
      await frame();
      scene.remove(wall);
      expect(await frame(), 'the wall is gone').toEqual([[], [behind]]);
      const late = { viewProj, occluders, phase: 'late' };
      expect(await cull([late]), 'a late phase with no early one').toEqual([[[behind]]]);
    });

    test('each view keeps its own history, in any place among more views than one pass takes', async () => {
      const spheres = Array.from({ length: 150 }, (_, i) => [0, 0, -0.5 - i / 2, 0.1]);
      const [scene, ...ids] = sceneOf(...spheres);
      const cull = cullerOf(scene);
      const views = [];
      for (const distance of [10.2, 50.2]) {
        const [occluders, build] = pyramidOf(depth);
        await build(wallAt(parallel, distance), 9);
        views.push({ viewProj: parallel, occluders });
      }
      const seen = [[ids.slice(0, 20)], [ids.slice(0, 100)]];
      expect(await cull(views.map((view) => ({ ...view, phase: 'late' })))).toEqual(seen);
      const others = Array(15).fill({ viewProj: parallel });
      const early = await cull([
        ...others,
        ...views.toReversed().map((view) => ({ ...view, phase: 'early' })),
      ]);
      expect(early).toEqual([...others.map(() => [ids]), ...seen.toReversed()]);
    });
  });

  test('the late phase draws a new instance whose id the early phase drew, and no other again', async () => {
    const scene = createScene([BALL], { capacity: 40 });
    const ids = [...scene.addMany(0, { positions: { data: [0, 0, 0], each: 40 } })];
    const cull = cullerOf(scene);
    const [occluders] = pyramidOf('WebGPU');
    const phase = async (name) =>
      (await cull([{ viewProj: math.mat4Identity(), occluders, phase: name }]))[0][0];
    await phase('late');
    expect(await phase('early')).toEqual(ids);
    scene.removeMany([6, 37]);
    scene.addMany(0, { data: [0, 0] });
    scene.update(5, { data: 1 });
    expect(await phase('late')).toEqual([6, 37]);
    expect([await phase('early'), await phase('late')]).toEqual([ids, []]);
  });

  test('a view that cannot be meant is refused by name', async () => {
    const cull = cullerOf(sceneOf()[0]);
    const viewProj = math.mat4PerspectiveDegReverseZ(90, 1, 0.1, Infinity);
    const [occluders] = pyramidOf('ReverseZ');
    const [otherSide] = cullerSides.find((side) => side.pyramidOf !== pyramidOf).pyramidOf('ReverseZ');
    for (const [fields, message] of [
      [{ phase: 'early' }, 'occluders is undefined'],
      [{ occluders, phase: 'first' }, `phase is "first"; it must be 'early' or 'late'`],
      [{ occluders: otherSide }, 'a pyramid from createDepthPyramid of twinmath/'],
      [{ occluders: pyramidOf('WebGPU')[0] }, `occluders.depth is "WebGPU"; it must be 'ReverseZ'`],
    ])
      await expect(cull([{ viewProj, ...fields }])).rejects.toThrow(message);
    const early = { viewProj, occluders, phase: 'early' };
    await expect(cull([early, early])).rejects.toThrow('views[1].occluders is that of views[0]');
    expect(() => pyramidOf(undefined)).toThrow('depth is undefined');
  });
});

test('the CPU pyramid tests a sphere of your own, and refuses an image of the wrong size', () => {
  const pyramid = bulk.createDepthPyramid({ depth: 'WebGPU' });
  const viewProj = math.mat4Identity();
  pyramid.build(Float32Array.of(0.2, 0.2, 0.2, NaN), 4, 1);
  const hidden = [-0.7, 0.7, NaN].map((x) => pyramid.hides(viewProj, [x, 0, 0.6, 0.1]));
  expect(hidden).toEqual([true, false, false]);
  expect(() => pyramid.build(new Float32Array(5), 2, 3)).toThrow('a Float32Array of length 6');
});

test('an id that goes to another mesh between the phases of one encoder is drawn', async () => {
  const scene = createScene([BALL, BALL], { capacity: 1 });
  const id = scene.add(0);
  const culler = createSceneCuller(device, scene);
  const [early, late] = [outputFor(culler), outputFor(culler)];
  const view = { viewProj: math.mat4Identity(), occluders: createDepthPyramid(device, { depth: 'WebGPU' }) };
  await submit((encoder) => culler.cull(encoder, [{ ...view, phase: 'late' }], late));
  await submit((encoder) => {
    culler.cull(encoder, [{ ...view, phase: 'early' }], early);
    scene.remove(id);
    scene.add(1);
    culler.cull(encoder, [{ ...view, phase: 'late' }], late);
  });
  expect([await visibleIn(culler, early), await visibleIn(culler, late)]).toEqual([
    [0, 0],
    [0, 1],
  ]);
});

test('after precompile, a frame that replaces an instance compiles nothing', async () => {
  const [scene, id] = sceneOf([0, 0, 0, 1]);
  const watched = watchDevice();
  const culler = createSceneCuller(watched.device, scene);
  const output = outputFor(culler);
  const occluders = createDepthPyramid(watched.device, { depth: 'WebGPU' });
  const frame = (encoder) =>
    culler.cull(encoder, [{ viewProj: math.mat4Identity(), occluders, phase: 'early' }], output);
  await precompile(watched.device, frame);
  scene.remove(id);
  await submit(frame);
  expect(watched.made.createComputePipeline).toBeUndefined();
});

test('a steady frame makes nothing, and a destroyed pyramid is refused', async () => {
  const texture = await drawDepth(device, [new Float32Array(81)], 9);
  const watched = watchDevice();
  const culler = createSceneCuller(watched.device, sceneOf([0, 0, 0, 1])[0]);
  const output = outputFor(culler);
  const occluders = createDepthPyramid(watched.device, { depth: 'WebGPU' });
  const view = { viewProj: math.mat4Identity(), occluders };
  function frame() {
    const encoder = device.createCommandEncoder();
    culler.cull(encoder, [{ ...view, phase: 'early' }], output);
    occluders.build(encoder, texture);
    culler.cull(encoder, [{ ...view, phase: 'late' }], output);
    device.queue.submit([encoder.finish()]);
  }
  frame();
  const made = { ...watched.made };
  frame();
  expect(watched.made).toEqual(made);
  occluders.destroy();
  expect(frame).toThrow("a view's occluders: destroy() was called");
});
