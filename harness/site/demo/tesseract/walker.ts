// Moves a 4D camera with the pointer and the keyboard.

import * as math from 'twinmath';
import { watchDrags } from '../shared/page.ts';

const WALK_SPEED = 4;
const W_SPEED = 1;

function startingCamera(): math.Camera4d {
  return math.camera4dPitch(math.camera4dYaw(math.camera4dCreate([3.2, 1.6, 5.6, 0]), 0.6), -0.26);
}

/** Gives a function that walks for some seconds, and gives the camera. */
export function createWalker(canvas: HTMLCanvasElement): (seconds: number) => math.Camera4d {
  let camera = startingCamera();
  const held = new Set<string>();
  addEventListener('reset', () => (camera = startingCamera()));
  addEventListener('keydown', ({ code }) => held.add(code));
  addEventListener('keyup', ({ code }) => held.delete(code));
  addEventListener('blur', () => held.clear());
  watchDrags(canvas, (dx, dy, { shiftKey }) => {
    if (shiftKey) math.camera4dRotateW(math.camera4dRotateXw(camera, dx, camera), -dy, camera);
    else math.camera4dPitch(math.camera4dYaw(camera, -dx, camera), -dy, camera);
  });
  return (seconds) => {
    const axis = (less: string, more: string): number => seconds * (+held.has(more) - +held.has(less));
    const input: math.Vec4 = [axis('KeyA', 'KeyD'), 0, axis('KeyW', 'KeyS'), axis('KeyQ', 'KeyE')];
    return math.camera4dMove(camera, input, WALK_SPEED, W_SPEED, camera);
  };
}
