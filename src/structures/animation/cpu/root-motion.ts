// A joint's motion over the loops of a clip. It is always worked out in f64, since each loop adds the error of the last.

import { type ArrayArgument, eachPiece } from '../../../arrays/pieces.ts';
import type { Batch } from '../../../arrays/streams.ts';
import * as math from '../../../math/index.ts';
import { newVec3 } from '../../../math/internal/create.ts';
import { channelAt, type ClipTable, wrapTime } from '../clip.ts';
import { ROTATION_PART, TRANSLATION_PART } from '../skeleton.ts';
import { storeElement } from './elements.ts';
import { Playhead } from './playhead.ts';

/** The rigid motions that carry one joint from where it is at the start of a clip, in its parent's space. */
class Path {
  readonly #playhead: Playhead;
  readonly #rotationChannel: number;
  readonly #translationChannel: number;
  readonly #rotation = math.quatIdentity();
  readonly #translation = newVec3<math.Vec3>();
  /** It undoes the joint's pose of time 0, once the constructor has found that. */
  readonly #fromStart = math.dualQuatIdentity();
  readonly #loop = math.dualQuatIdentity();
  readonly #power = math.dualQuatIdentity();

  constructor(table: ClipTable, joint: number) {
    this.#playhead = new Playhead(table);
    this.#rotationChannel = channelAt(table, ROTATION_PART, joint);
    this.#translationChannel = channelAt(table, TRANSLATION_PART, joint);
    this.#fromStart = math.dualQuatInverse(this.motionTo(0, math.dualQuatIdentity()));
    this.motionTo(table.duration, this.#loop);
  }

  /** The motion up to a time within the first loop. */
  motionTo(time: number, out: math.DualQuat): math.DualQuat {
    const playhead = this.#playhead;
    playhead.moveTo(time);
    math.quatNormalize(playhead.sample(this.#rotationChannel, true), this.#rotation);
    const translation = playhead.sample(this.#translationChannel, false);
    for (let k = 0; k < 3; k++) this.#translation[k] = translation[k];
    math.dualQuatFromRotationTranslation(this.#rotation, this.#translation, out);
    return math.dualQuatMultiply(out, this.#fromStart, out);
  }

  /** Puts that many whole loops, which may be negative, before `motion`. Squaring takes a step for each bit. */
  addLoops(loops: number, motion: math.DualQuat): void {
    let power = loops < 0 ? math.dualQuatInverse(this.#loop, this.#power) : this.#loop;
    for (let left = Math.abs(loops); left > 0; left = Math.floor(left / 2)) {
      if (left % 2 === 1) math.dualQuatMultiply(power, motion, motion);
      if (left > 1)
        power = math.dualQuatNormalize(math.dualQuatMultiply(power, power, this.#power), this.#power);
    }
  }
}

/** The inputs are the two times, and the outputs the rotations and the translations. */
export function findRootMotion(
  table: ClipTable,
  joint: number,
  { count: total, inputs, outputs }: Batch<ArrayArgument>,
): void {
  const { duration } = table;
  const path = new Path(table, joint);
  const [before, motion, shift] = [math.dualQuatIdentity(), math.dualQuatIdentity(), newVec3<math.Vec3>()];
  eachPiece(inputs, total, ([froms, tos], first, count) => {
    for (let i = 0; i < count; i++) {
      const from = froms.data[froms.offset + i * froms.stride];
      const to = tos.data[tos.offset + i * tos.stride];
      const start = wrapTime(from, duration);
      const end = wrapTime(to, duration);
      const loops = duration > 0 ? Math.round((to - end - (from - start)) / duration) : 0;
      if (Number.isFinite(loops)) {
        path.addLoops(loops, path.motionTo(end, motion));
        math.dualQuatMultiply(math.dualQuatInverse(path.motionTo(start, before), before), motion, motion);
      } else motion.real.fill(NaN);
      storeElement(outputs[0], first + i, motion.real);
      storeElement(outputs[1], first + i, math.dualQuatGetTranslation(motion, shift));
    }
  });
}
