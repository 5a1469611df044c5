// A character in a scanned room, against Rapier's character controller.

import RAPIER from '@dimforge/rapier3d-simd-compat';
import * as THREE from 'three';
import * as bulk from 'twinmath/bulk';
import { checkWalk, WALKER } from '../../tests/support/walk.ts';
import type { Cell } from '../matrix.ts';
import { kept } from './queries.ts';

const STEPS = 2000;
/** Rapier takes long over each, so only every so many of the walk's steps are timed. */
const EVERY = 10;
/** The gap that Rapier keeps around a character. Its capsule is thinner by this, so that both stand in the same places. */
const OFFSET = 0.01;

/** Both make the same moves from the same places. They slide in their own ways, so their answers are not compared. */
export function* characterCells(bvh: bulk.Bvh, world: RAPIER.World): Generator<Cell> {
  const { radius, height, stepHeight, snapDistance } = WALKER;
  const moves = kept(Float32Array.from(checkWalk(bvh, STEPS).moves), 10, (step) => step % EVERY === 1);
  const steps = Array.from({ length: STEPS / EVERY }, (_, i) => ({
    capsule: moves.subarray(10 * i, 10 * i + 7),
    motion: moves.subarray(10 * i + 7, 10 * i + 10),
  }));
  const out: bulk.CapsuleMove = { motion: [0, 0, 0], grounded: false, groundNormal: [0, 0, 0] };
  const options = { stepHeight, snapDistance };

  const controller = world.createCharacterController(OFFSET);
  controller.enableAutostep(stepHeight, radius / 2, false);
  controller.enableSnapToGround(snapDistance);
  controller.setMaxSlopeClimbAngle(Math.PI / 4);
  const collider = world.createCollider(RAPIER.ColliderDesc.capsule(height / 2 - radius, radius - OFFSET));
  const [center, wanted] = [new THREE.Vector3(), new THREE.Vector3()];
  yield {
    work: "A character's move",
    count: steps.length,
    twinmath: () =>
      steps.forEach(({ capsule, motion }) => bulk.moveCapsule(capsule, motion, bvh, out, options)),
    peers: {
      Rapier: () =>
        steps.forEach(({ capsule, motion }) => {
          center.fromArray(capsule).y += height / 2 - radius;
          collider.setTranslation(center);
          controller.computeColliderMovement(collider, wanted.fromArray(motion));
        }),
    },
  };
}
