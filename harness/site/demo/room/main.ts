// One tree moves the capsule and the camera, picks under the cursor, and is traced for shadows by the shader.

import * as math from 'twinmath';
import { createBvh, NO_HIT, raycastBvh, sweepBvh } from 'twinmath/bulk';
import { createBvhCaster } from 'twinmath/compute';
import { loadRoom } from '../../../tests/support/meshes.ts';
import { find } from '../shared/find.ts';
import { watchGestures } from '../shared/gestures.ts';
import type { FrameInfo } from '../shared/gpu.ts';
import { watchKeys } from '../shared/keys.ts';
import { runFrames, show, startDemo } from '../shared/page.ts';
import { Player } from './player.ts';
import { createRenderer } from './renderer.ts';

const SPEED = 1.6;
const START = { yaw: 0.6, pitch: 0.3 };
const NOWHERE: math.Vec3 = [0, -99, 0];

await startDemo(async (stage) => {
  const { device, canvas } = stage;
  const room = await loadRoom();
  const start = performance.now();
  const bvh = createBvh(room);
  show('build', Math.round(performance.now() - start), ' ms');
  show('triangles', bvh.count);
  const render = createRenderer(stage, room, createBvhCaster(device, bvh));

  let player = new Player();
  const keys = watchKeys();
  let { yaw, pitch } = START;
  let cursor: math.Vec2 | undefined;
  addEventListener('reset', () => {
    player = new Player();
    ({ yaw, pitch } = START);
    cursor = undefined;
  });
  watchGestures(canvas, {
    drag: (dx, dy) => ([yaw, pitch] = [yaw - 2 * dx, math.scalarClamp(pitch + 2 * dy, -1.2, 1.4)]),
    point: (ndc) => (cursor = ndc),
  });

  /** The triangle under the cursor, and the point on it. */
  function pick(viewProj: math.Mat4): { triangle: number; point: math.Vec3 } | undefined {
    if (!cursor) return undefined;
    const ray = math.rayFromViewProj(viewProj, cursor, false);
    const { index, t } = raycastBvh(ray, bvh);
    return index[0] === NO_HIT ? undefined : { triangle: index[0], point: math.rayAt(ray, t[0]) };
  }

  function step(frame: FrameInfo): void {
    const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)];
    const [right, back] = [keys.axis('KeyA', 'KeyD'), keys.axis('KeyW', 'KeyS')];
    const velocity = math.vec3WithLength([right * cos + back * sin, 0, back * cos - right * sin], SPEED);
    if (keys.wasDown('Space')) player.jump();
    player.advance(frame.seconds, velocity, bvh);

    // The camera backs away from the head until it would touch the room.
    const { a, b, radius } = player.capsule;
    const boom = math.vec3FromSpherical([2.5, Math.PI / 2 - pitch, yaw]);
    const eye = math.vec3AddScaled(b, boom, Math.min(sweepBvh({ a: b, b, radius: 0.15 }, boom, bvh).t[0], 1));
    const lens = { fovYDeg: 65, aspect: frame.aspect, near: 0.05, far: 30 };
    const viewProj = math.computeViewProjMatrix({ ...lens, position: eye, target: b });
    const picked = pick(viewProj);
    render(frame, {
      viewProj,
      eye,
      a,
      b,
      radius,
      picked: picked?.point ?? NOWHERE,
      shadows: Number(find('#shadows').checked),
    });
    show('picked', picked ? `triangle ${picked.triangle}` : 'nothing');
    show('position', a.map((x) => x.toFixed(2)).join(', '));
  }

  // Each pixel traces a ray, so a software adapter draws a quarter of them.
  await runFrames(stage, step, 0.5);
});
