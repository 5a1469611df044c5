import { createBvh } from 'twinmath/bulk';
import { expect, test } from 'vitest';
import { Player } from './player.ts';

const floor = createBvh({ positions: [-9, 0, -9, 0, 0, 9, 9, 0, -9] });

test.each([4, 15, 60, 500])('a jump is as high at %d frames a second as at any other rate', (rate) => {
  const player = new Player();
  const { a, radius } = player.capsule;
  player.advance(1, [0, 0, 0], floor);
  player.jump();
  // It is 0.4 s to the top, which falls between two frames at the lowest rate.
  for (let left = 0.401; left > 0; left -= 1 / rate)
    player.advance(Math.min(left, 1 / rate), [0, 0, 0], floor);
  expect(a[1] - radius).toBeCloseTo(0.8, 2);
});
