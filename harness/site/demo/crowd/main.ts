// The address may set the count, and hold the clock still at a time: ?count=2000&time=1.5

import {
  computeViewProjMatrix,
  frustumFromMatrix,
  scalarClamp,
  type Vec3,
  vec3Add,
  vec3FromSpherical,
} from 'twinmath';
import { createAnimator, createCompute } from 'twinmath/compute';
import { find } from '../shared/find.ts';
import { EVERYTHING } from '../shared/gpu.ts';
import { watchGestures } from '../shared/gestures.ts';
import { runFrames, setting, show, startDemo } from '../shared/page.ts';
import { meshes, run, skeleton, walk } from './character.ts';
import { createCrowd } from './crowd.ts';
import { createRenderer } from './renderer.ts';

/** The skin matrices of this many characters fit one binding. */
const MOST_CHARACTERS = 30_000;
const TARGET: Vec3 = [0, 1, 0];
const LENS = { fovY: 0.8, near: 0.1, depth: 'ReverseZ' } as const;
const START = { heading: 0.5, pitch: 0.32, distance: 6.3 };

await startDemo(async (stage) => {
  const { device, canvas, software } = stage;
  const count = scalarClamp(Math.round(setting('count', software ? 40 : 2000)), 1, MOST_CHARACTERS);
  const isStill = Number.isFinite(setting('time', NaN));
  const crowd = createCrowd(device, count);
  const { layers, transforms, output } = crowd;
  const animator = createAnimator(device, skeleton, [walk, run], { meshes });
  const compute = createCompute(device);
  const renderer = createRenderer(stage, count, output.matrices);
  show('characters', count);
  show('joints', count * skeleton.jointCount);

  let { heading, pitch, distance } = START;
  addEventListener('reset', () => ({ heading, pitch, distance } = START));
  watchGestures(canvas, {
    drag: (dx, dy) => ([heading, pitch] = [heading - 3 * dx, scalarClamp(pitch + 2 * dy, 0, 1.5)]),
    zoom: (factor) => (distance = scalarClamp(distance * factor, 2, 200)),
  });

  let time = setting('time', 0);
  await runFrames(stage, (frame) => {
    const { encoder, aspect, seconds } = frame;
    // The count is that of the frame before. Nothing waits for it.
    void renderer.readVisibleCount().then((visible) => show('visible', visible));
    const began = performance.now();
    const step = isStill ? 0 : seconds;
    crowd.advance((time += step), step, find('#pace').valueAsNumber);
    const position = vec3Add(TARGET, vec3FromSpherical([distance, Math.PI / 2 - pitch, heading]));
    const viewProj = computeViewProjMatrix({ ...LENS, aspect, position, target: TARGET });
    const frustum = find('#cull').checked ? frustumFromMatrix(viewProj) : EVERYTHING;

    animator.animate(encoder, layers, output, { transforms });
    compute.encode.cullAabbs(encoder, frustum, output.bounds, renderer.visible);
    renderer.draw(frame, viewProj);

    show('cpu', performance.now() - began, ' ms');
  });
});
