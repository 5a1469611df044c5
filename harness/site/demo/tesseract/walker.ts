// Moves a 4D camera with drags and keys.

import * as math from 'twinmath';
import { watchGestures } from '../shared/gestures.ts';
import { watchKeys } from '../shared/keys.ts';

const WALK_SPEED = 4;
const W_SPEED = 1;

function startingCamera(): math.Camera4d {
  return math.camera4dPitch(math.camera4dYaw(math.camera4dCreate([3.2, 1.6, 5.6, 0]), 0.6), -0.26);
}

/** Gives a function that walks for some seconds, and gives the camera. */
export function createWalker(canvas: HTMLCanvasElement): (seconds: number) => math.Camera4d {
  let camera = startingCamera();
  const keys = watchKeys();
  addEventListener('reset', () => (camera = startingCamera()));
  watchGestures(canvas, {
    drag(dx, dy) {
      if (keys.isHeld('ShiftLeft'))
        math.camera4dRotateW(math.camera4dRotateXw(camera, dx, camera), -dy, camera);
      else math.camera4dPitch(math.camera4dYaw(camera, -dx, camera), -dy, camera);
    },
  });
  return (seconds) => {
    const axis = (less: string, more: string): number => seconds * keys.axis(less, more);
    const input: math.Vec4 = [axis('KeyA', 'KeyD'), 0, axis('KeyW', 'KeyS'), axis('KeyQ', 'KeyE')];
    return math.camera4dMove(camera, input, WALK_SPEED, W_SPEED, camera);
  };
}
