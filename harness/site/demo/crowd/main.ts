// The address may set the count, and hold the clock still at a time: ?count=2000&time=1.5

import {
  frustumFromMatrix,
  mat4LookAt,
  mat4Multiply,
  mat4PerspectiveRadReverseZ,
  scalarClamp,
  type Vec3,
} from 'twinmath';
import { createAnimator, createCompute } from 'twinmath/compute';
import { EVERYTHING } from '../shared/gpu.ts';
import { element, openStage, runFrames, setting, show, type Stage, watchDrags } from '../shared/page.ts';
import { meshes, run, skeleton, walk } from './character.ts';
import { createCrowd } from './crowd.ts';
import { createRenderer } from './renderer.ts';

/** The skin matrices of this many characters fit one binding. */
const MOST_CHARACTERS = 30_000;

async function start(stage: Stage): Promise<void> {
  const { device, canvas, software } = stage;
  const count = scalarClamp(Math.round(setting('count', software ? 40 : 2000)), 1, MOST_CHARACTERS);
  const fixedTime = setting('time', NaN);
  const crowd = createCrowd(stage, count);
  const { layers, transforms, output } = crowd;
  const animator = createAnimator(device, skeleton, [walk, run], { meshes });
  const compute = createCompute(device);
  const renderer = createRenderer(stage, count, output.matrices);
  element('#software').hidden = !software;
  show('characters', count);
  show('joints', count * skeleton.jointCount);

  let heading = 0.5;
  let height = 3;
  watchDrags(canvas, (dx, dy) => {
    heading -= 3 * dx;
    height = scalarClamp(height + 12 * dy, 1, 40);
  });

  let time = Number.isNaN(fixedTime) ? 0 : fixedTime;
  await runFrames(stage, ({ encoder, aspect, seconds, ...targets }) => {
    const began = performance.now();
    const step = Number.isNaN(fixedTime) ? seconds : 0;
    crowd.advance((time += step), step, element('#pace').valueAsNumber);
    const eye: Vec3 = [6 * Math.sin(heading), height, 6 * Math.cos(heading)];
    const projection = mat4PerspectiveRadReverseZ(0.8, aspect, 0.1, Infinity);
    const viewProj = mat4Multiply(projection, mat4LookAt(eye, [0, 1, 0], [0, 1, 0]));
    const frustum = element('#cull').checked ? frustumFromMatrix(viewProj) : EVERYTHING;

    animator.animate(encoder, layers, output, { transforms });
    compute.encode.cullAabbs(encoder, frustum, output.bounds, renderer.visible);
    renderer.draw(encoder, targets, viewProj);

    show('cpu', performance.now() - began, ' ms');
    show('frame', Math.round(1000 * seconds), ' ms');
    show('visible', renderer.lastVisibleCount());
  });
}

const stage = await openStage();
if (stage) await start(stage);
