// The address may set the count, and hold the clock still at a time: ?count=2000&time=1.5

import {
  frustumFromMatrix,
  mat4LookAt,
  mat4Multiply,
  mat4PerspectiveRadReverseZ,
  scalarClamp,
  type Vec3,
  vec3Add,
  vec3FromSpherical,
} from 'twinmath';
import { createAnimator, createCompute } from 'twinmath/compute';
import { EVERYTHING } from '../shared/gpu.ts';
import { watchGestures } from '../shared/input.ts';
import { element, runFrames, setting, show, startDemo } from '../shared/page.ts';
import { meshes, run, skeleton, walk } from './character.ts';
import { createCrowd } from './crowd.ts';
import { createRenderer } from './renderer.ts';

/** The skin matrices of this many characters fit one binding. */
const MOST_CHARACTERS = 30_000;
const TARGET: Vec3 = [0, 1, 0];

await startDemo(async (stage) => {
  const { device, canvas, software } = stage;
  const count = scalarClamp(Math.round(setting('count', software ? 40 : 2000)), 1, MOST_CHARACTERS);
  const fixedTime = setting('time', NaN);
  const crowd = createCrowd(device, count);
  const { layers, transforms, output } = crowd;
  const animator = createAnimator(device, skeleton, [walk, run], { meshes });
  const compute = createCompute(device);
  const renderer = createRenderer(stage, count, output.matrices);
  show('characters', count);
  show('joints', count * skeleton.jointCount);

  let [heading, pitch, distance] = [0.5, 0.32, 6.3];
  watchGestures(canvas, {
    drag: (dx, dy) => ([heading, pitch] = [heading - 3 * dx, scalarClamp(pitch + 2 * dy, 0, 1.5)]),
    zoom: (factor) => (distance = scalarClamp(distance * factor, 2, 200)),
  });

  let time = Number.isNaN(fixedTime) ? 0 : fixedTime;
  await runFrames(stage, (frame) => {
    const { encoder, aspect, seconds } = frame;
    const began = performance.now();
    const step = Number.isNaN(fixedTime) ? seconds : 0;
    crowd.advance((time += step), step, element('#pace').valueAsNumber);
    const eye = vec3Add(TARGET, vec3FromSpherical([distance, Math.PI / 2 - pitch, heading]));
    const projection = mat4PerspectiveRadReverseZ(0.8, aspect, 0.1, Infinity);
    const viewProj = mat4Multiply(projection, mat4LookAt(eye, TARGET, [0, 1, 0]));
    const frustum = element('#cull').checked ? frustumFromMatrix(viewProj) : EVERYTHING;

    animator.animate(encoder, layers, output, { transforms });
    compute.encode.cullAabbs(encoder, frustum, output.bounds, renderer.visible);
    renderer.draw(frame, viewProj);

    show('cpu', performance.now() - began, ' ms');
    show('visible', renderer.lastVisibleCount());
  });
});
