// The clock and the spheres of `createCrowd`. They are launched directly, so three.js is not needed.

import { Aabb } from '../../src/arrays/signatures.generated.ts';
import { type BufferView, packedStream } from '../../src/compute/buffers.ts';
import { Context } from '../../src/compute/context.ts';
import { animationSpheres } from '../../src/compute/kernels.generated.ts';
import { launch } from '../../src/compute/launch.ts';
import { record } from '../../src/compute/record.ts';
import { vec4f } from '../../src/layout/primitives.ts';
import * as math from '../../src/math/f64.ts';
import type { AnimationLayer } from '../../src/structures/animation/gpu/index.ts';
import { type Cue, Playback } from '../../src/structures/animation/gpu/playback.ts';
import { MOST_PLAYS } from '../../src/structures/animation/offsets.ts';
import { near } from '../domains/index.ts';
import { defineCheck, inRounds, type Run } from '../runner/check.ts';
import type { Random } from '../runner/random.ts';
import { readBack, submitChecked } from '../runner/read-back.ts';
import { elementsOf, packed } from '../runner/twin.ts';

const NAME = 'animateCrowd';
const K = 32;
const UNIT = K * 2 ** -23;
/** More than one workgroup, and no whole number of them. */
const COUNT = 150;

/** A cue, and what the clock read when it was given. */
type Started = Cue & { readonly at: number };

function drawCue(random: Random, clipCount: number): Cue {
  return {
    clip: random.integer(0, clipCount - 1),
    time: random.pick([0, random.between(-3, 9)]),
    speed: random.pick([0, 1, random.sign() * random.magnitude(0.01, 4)]),
    fade: random.pick([0, random.between(0.1, 3), random.between(0.1, 3)]),
    loop: random.chance(0.7),
  };
}

/** What is wrong with a layer's time, by the plain formula in f64. A loop's end is next to its start. */
function judgeTime(
  { time, speed, loop, at }: Started,
  duration: number,
  clock: number,
  actual: number,
): string[] {
  const travel = speed * (clock - at);
  const wraps = loop && duration > 0;
  const expected = wraps
    ? time + travel
    : math.scalarClamp(math.scalarClamp(time, 0, duration) + travel, 0, duration);
  const error = actual - expected;
  const least = wraps ? error - duration * Math.round(error / duration) : error;
  const bound = UNIT * (duration + Math.abs(speed));
  // It may lead, but it may not lag: a time that is on a key would then fall before it.
  return actual >= 0 && actual <= Math.fround(duration) && least >= -(2 ** -24) * duration && least <= bound
    ? []
    : [`has the time ${actual}, not ${actual - least} to ${bound} more`];
}

function judgeCharacter(
  history: readonly Started[],
  layers: readonly (readonly number[])[],
  durations: readonly number[],
  clock: number,
): string[] {
  const problems: string[] = [];
  let hidden = false;
  for (const [depth, cue] of history.entries()) {
    const expected: number = hidden ? 0 : cue.fade === 0 ? 1 : Math.min(1, (clock - cue.at) / cue.fade);
    const [clip, time, weight] = layers[depth] ?? [cue.clip, 0, 0];
    if (!(Math.abs(weight - expected) <= (hidden ? 0 : UNIT / Math.min(1, cue.fade || 1))))
      problems.push(`has the weight ${weight} at depth ${depth}, not ${expected}`);
    if (!hidden && clip !== cue.clip) problems.push(`has clip ${clip} at depth ${depth}, not ${cue.clip}`);
    if (!hidden) problems.push(...judgeTime(cue, durations[cue.clip], clock, time));
    hidden ||= expected === 1;
  }
  return problems;
}

async function checkClock({ device, resources, random }: Run, round: number): Promise<string[]> {
  const context = resources.keep(new Context(NAME, device));
  const durations = [0, 1, random.between(0.1, 1), random.between(1, 8)];
  const playback = new Playback(context, durations, COUNT + 1);
  playback.clock = random.pick([0, -20, random.between(0, 1e6)]);
  const held = { clip: 0, time: 0, speed: 0, fade: 0, loop: false, at: 0 };
  const histories = Array.from({ length: COUNT }, (): Started[] => [held]);
  for (let turn = 1; turn < MOST_PLAYS; turn++) {
    for (const [character, history] of histories.entries()) {
      if (random.chance(0.3)) continue;
      history.unshift({ ...drawCue(random, durations.length), at: playback.clock });
      playback.play(character, history[0]);
    }
    playback.clock += random.between(0, 0.7);
  }
  // Every other round is days later, when every fade is long over.
  if (round % 2) playback.clock += random.between(1e5, 1e6);

  let layers: AnimationLayer[] = [];
  await submitChecked(device, (encoder) => (layers = playback.record(encoder, NAME, COUNT)));
  const bytes = await readBack(device, (layers[0].clips as BufferView).buffer);
  const columns = layers
    .reverse()
    .map(({ clips, times, weights }) => [
      new Uint32Array(bytes, (clips as BufferView).offset),
      ...[times, weights].map((view) => new Float32Array(bytes, (view as BufferView).offset)),
    ]);
  if (round % 2 && layers.length > 1) return [`${layers.length} layers are left after the last fade`];
  return histories
    .flatMap((history, i) =>
      judgeCharacter(
        history,
        columns.map((parts) => parts.map((part) => part[i])),
        durations,
        playback.clock,
      ).map((problem) => `character ${i} ${problem}`),
    )
    .slice(0, 1);
}

async function checkSpheres({ device, resources, random }: Run): Promise<string[]> {
  const context = resources.keep(new Context(NAME, device));
  function drawBox(size: number): number[] {
    const center = near(random, [0, 0, 0], random.magnitude(1e-3, 1e4));
    const reach = center.map(() => size * random.between(0.1, 1));
    return [-1, 1].flatMap((sign) => center.map((value, axis) => value + sign * reach[axis]));
  }
  const rest = Float32Array.from(drawBox(1));
  const boxes = packed(COUNT, () => drawBox(random.magnitude(0.1, 10)));
  const output = resources.upload(new Float32Array(4 * COUNT));
  const streams = {
    restBox: packedStream(Aabb, resources.upload(rest), 0, 1),
    boxes: packedStream(Aabb, resources.upload(boxes), 0, COUNT),
    spheres: packedStream(vec4f, output, 0, COUNT),
  };
  await submitChecked(device, (encoder) =>
    record(context, encoder, NAME, () => [launch({ kernel: animationSpheres, count: COUNT, streams })]),
  );
  const spheres = elementsOf(new Float32Array(await readBack(device, output)), 4);
  const halfDiagonal = (box: Float32Array): number => math.vec3Distance(box, box.subarray(3)) / 2;
  const at = elementsOf(boxes, 6).findIndex((box, i) => {
    const [x, y, z, radius] = spheres[i];
    const farthest = Math.hypot(...[x, y, z].map((value, k) => Math.max(value - box[k], box[3 + k] - value)));
    const least = Math.max(halfDiagonal(box), halfDiagonal(rest));
    const most = least + UNIT * (least + Math.hypot(x, y, z));
    return !(radius >= Math.max(farthest, least) && radius <= most);
  });
  return at < 0 ? [] : [`the sphere [${spheres[at].join(', ')}] is not that around box ${at}`];
}

export default defineCheck({
  name: NAME,
  rule: `a time leads by at most ${K} × 2^-23 × (the duration + the speed), however late the clock; a weight is within that many units of the fade's rate; a sphere holds its box`,
  reason: 'Whole seconds are counted in integers, so only the last fraction of a second is rounded.',
  run: (run) =>
    inRounds(run, 256, async (each, round) => [
      ...(await checkClock(each, round)),
      ...(await checkSpheres(each)),
    ]),
});
