// The player's gravity and jumps. Collisions are left to `moveCapsule`.

import { type Capsule, vec3Add, vec3Scale, type Vec3 } from 'twinmath';
import { type Bvh, type CapsuleMove, moveCapsule } from 'twinmath/bulk';

/** A fixed step makes a jump the same at any frame rate. */
const STEP_SECONDS = 1 / 120;
const GRAVITY = 9.8;
const JUMP_SPEED = 4;
const GAIT = { stepHeight: 0.25, snapDistance: 0.2 };

export class Player {
  readonly capsule: Capsule = { a: [0, 0.5, 0], b: [0, 1.1, 0], radius: 0.22 };
  readonly #move: CapsuleMove = { motion: [0, 0, 0], grounded: false, groundNormal: [0, 0, 0] };
  #rising = 0;
  #jumps = false;
  /** The time that has passed and has not yet been stepped through. */
  #owed = 0;

  /** Jumps in the next step, if it is then on the ground. A short frame may have no step. */
  jump(): void {
    this.#jumps = true;
  }

  /** Walks at a level velocity for that long. */
  advance(seconds: number, velocity: Vec3, bvh: Bvh): void {
    const { capsule } = this;
    const move = this.#move;
    for (this.#owed += seconds; this.#owed >= STEP_SECONDS; this.#owed -= STEP_SECONDS) {
      if (move.grounded) this.#rising = this.#jumps ? JUMP_SPEED : 0;
      this.#jumps = false;
      this.#rising -= GRAVITY * STEP_SECONDS;
      const wanted = vec3Scale([velocity[0], this.#rising, velocity[2]], STEP_SECONDS);
      moveCapsule(capsule, wanted, bvh, move, GAIT);
      for (const end of [capsule.a, capsule.b]) vec3Add(end, move.motion, end);
      // A ceiling ends a jump.
      if (move.motion[1] < wanted[1] / 2) this.#rising = Math.min(this.#rising, 0);
    }
  }
}
