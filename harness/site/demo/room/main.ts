// One tree moves the capsule and the camera, picks under the cursor, and is traced for shadows by the shader.

import * as math from 'twinmath';
import { createBvh, NO_HIT, raycastBvh, sweepBvh } from 'twinmath/bulk';
import { createBvhCaster } from 'twinmath/compute';
import { loadRoom } from '../../../tests/support/meshes.ts';
import { element, openStage, runFrames, setting, type Stage, watchDrags } from '../shared/page.ts';
import { createWalker, walk } from './controller.ts';
import { createRenderer } from './renderer.ts';

const SPEED = 1.6;
const NOWHERE: math.Vec3 = [0, -99, 0];

function show(id: string, text: string): void {
  element(`#${id}`).textContent = text;
}

async function run(stage: Stage): Promise<void> {
  const { device, canvas, software } = stage;
  const room = await loadRoom();
  const start = performance.now();
  const bvh = createBvh(room);
  show('build', `${Math.round(performance.now() - start)} ms`);
  show('triangles', bvh.count.toLocaleString('en'));
  const render = createRenderer(stage, room, createBvhCaster(device, bvh));
  element('#software').hidden = !software;
  if (setting('density', software ? 0.5 : 1) < 1)
    Object.assign(canvas.style, { width: '50vw', height: '50vh', scale: '2', transformOrigin: '0 0' });

  const walker = createWalker();
  const held = new Set<string>();
  let [yaw, pitch] = [0.6, 0.3];
  let cursor: math.Vec2 | undefined;
  addEventListener('keydown', ({ code }) => held.add(code));
  addEventListener('keyup', ({ code }) => held.delete(code));
  addEventListener('blur', () => held.clear());
  watchDrags(
    canvas,
    (dx, dy) => ([yaw, pitch] = [yaw - 2 * dx, math.scalarClamp(pitch + 2 * dy, -1.2, 1.4)]),
  );
  canvas.addEventListener('pointermove', ({ offsetX, offsetY }) => {
    cursor = math.screenToNdc([offsetX, offsetY], [canvas.clientWidth, canvas.clientHeight]);
  });

  function pick(viewProj: math.Mat4): math.Vec3 {
    if (!cursor) return NOWHERE;
    const ray = math.rayFromViewProj(viewProj, cursor, false);
    const { index, t } = raycastBvh(ray, bvh);
    show('picked', index[0] === NO_HIT ? 'nothing' : `triangle ${index[0]}`);
    return index[0] === NO_HIT ? NOWHERE : math.rayAt(ray, t[0]);
  }

  await runFrames(stage, (frame) => {
    const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)];
    const [right, back] = [+held.has('KeyD') - +held.has('KeyA'), +held.has('KeyS') - +held.has('KeyW')];
    if (walker.grounded && held.has('Space')) walker.rising = 4;
    const velocity = math.vec3WithLength([right * cos + back * sin, 0, back * cos - right * sin], SPEED);
    walk(walker, velocity, Math.min(frame.seconds, 0.25), bvh);

    // The camera backs away from the head until it would touch the room.
    const { a, b, radius } = walker;
    const boom = math.vec3Scale([sin * Math.cos(pitch), Math.sin(pitch), cos * Math.cos(pitch)], 2.5);
    const eye = math.vec3AddScaled(b, boom, Math.min(sweepBvh({ a: b, b, radius: 0.15 }, boom, bvh).t[0], 1));
    const viewProj = math.mat4Multiply(
      math.mat4PerspectiveDegWebGPU(65, frame.aspect, 0.05, 30),
      math.mat4LookAt(eye, b, [0, 1, 0]),
    );
    render(frame, {
      viewProj,
      eye,
      a,
      b,
      radius,
      picked: pick(viewProj),
      shadows: Number(element('#shadows').checked),
    });
    show('position', a.map((x) => x.toFixed(2)).join(', '));
    show('frame', `${Math.round(1000 * frame.seconds)} ms`);
  });
}

const stage = await openStage();
if (stage) await run(stage);
