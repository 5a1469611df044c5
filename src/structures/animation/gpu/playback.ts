// What each character of a crowd plays, and the clock that they share.
//
// A play is a function of the clock, which the CPU writes once. `_animationClock` evaluates it for every character, so
// to move the clock touches none of them, and no error builds up.

import { _Play } from '../../../arrays/signatures.generated.ts';
import { packedStream } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { COPY_SRC, STORAGE } from '../../../compute/flags.ts';
import { animationClock } from '../../../compute/kernels.generated.ts';
import { launch } from '../../../compute/launch.ts';
import { record } from '../../../compute/record.ts';
import { layoutOf } from '../../../layout/offsets.ts';
import { f32, u32 } from '../../../layout/primitives.ts';
import { writeStruct } from '../../../layout/write.ts';
import { scalarClamp } from '../../../math/index.ts';
import { MOST_PLAYS } from '../offsets.ts';
import type { AnimationLayer } from './layers.ts';
import { StagedRecords } from './staged.ts';

/** How to start a clip. The numbers are in seconds, or seconds for each second, and the caller has checked them. */
export interface Cue {
  readonly clip: number;
  readonly time: number;
  readonly speed: number;
  readonly fade: number;
  readonly loop: boolean;
}

interface Play extends Cue {
  /** What the clock read when the clip was at `time`. */
  readonly at: number;
  /** What it reads when the fade is over. */
  readonly fadeEnd: number;
}

/** The clock stays nearer to zero than this many seconds, so that the difference of two readings fits an i32. */
export const CLOCK_LIMIT: number = 2 ** 30;
/** What each character's plays take on the GPU. */
export const playsBytes = (): number => MOST_PLAYS * layoutOf(_Play).size;

/** What a character plays at first. It is all zeros on the GPU, so it need not be written. */
const HELD: Play = { clip: 0, time: 0, speed: 0, fade: 0, loop: false, at: 0, fadeEnd: 0 };
/**
 * Times run ahead by this much of their terms, which is more than the kernel's rounding. So a time that is exactly
 * that of a key is never taken for one before it, which would show a whole step too few.
 */
const LEAD = 2 ** -21;
/** A shorter fade is over at once, so that its rate fits an f32. */
const SHORTEST_FADE = 2 ** -20;

const fractionOf = (value: number): number => value - Math.floor(value);

export class Playback {
  /** In seconds. */
  clock = 0;
  readonly #context: Context;
  readonly #durations: readonly number[];
  readonly #capacity: number;
  /** For each character, the newest first. The last has faded in. */
  readonly #plays: (readonly Play[])[];
  readonly #records: StagedRecords;
  readonly #playBytes = layoutOf(_Play).size;
  /** The clips of all the layers, then their times, and then their weights. */
  readonly #layers: GPUBuffer;
  /** For each depth of play, a reading of the clock from which it shows in no character. It never falls. */
  readonly #shownUntil = Array.from({ length: MOST_PLAYS }, (_, depth) => (depth ? -Infinity : Infinity));

  /** `durations` has one for each clip. Every character starts by holding the first clip at time 0. */
  constructor(context: Context, durations: readonly number[], capacity: number) {
    const held = [HELD];
    this.#context = context;
    this.#durations = durations;
    this.#capacity = capacity;
    this.#plays = Array.from({ length: capacity }, () => held);
    this.#records = new StagedRecords(context, 'plays', capacity, playsBytes() / 4);
    this.#layers = context.createBuffer('layers', 3 * 4 * MOST_PLAYS * capacity, STORAGE | COPY_SRC);
  }

  /** A clip fades in over whatever the character shows, even if that is still fading. */
  play(character: number, cue: Cue): void {
    const { clock } = this;
    const fade = cue.fade < SHORTEST_FADE ? 0 : cue.fade;
    const below = fade > 0 ? this.#worthKeeping(this.#plays[character]) : [];
    const time = cue.loop ? cue.time : scalarClamp(cue.time, 0, this.#durations[cue.clip]);
    this.#set(character, [{ ...cue, time, fade, at: clock, fadeEnd: clock + fade }, ...below]);
  }

  /** The newest clip goes on from where it is, and so does its fade. */
  setSpeed(character: number, speed: number): void {
    const [newest, ...below] = this.#plays[character];
    this.#set(character, [{ ...newest, speed, time: this.timeOf(character), at: this.clock }, ...below]);
  }

  clipOf(character: number): number {
    return this.#plays[character][0].clip;
  }

  /** Where the character is in its newest clip. */
  timeOf(character: number): number {
    const { clip, time, speed, loop, at } = this.#plays[character][0];
    const duration = this.#durations[clip];
    const unbounded = time + speed * (this.clock - at);
    if (!loop || duration === 0) return scalarClamp(unbounded, 0, duration);
    return unbounded - duration * Math.floor(unbounded / duration);
  }

  /** Records the clock's work for the first `count` characters, and gives the layers that an animator needs for them. */
  record(encoder: GPUCommandEncoder, operation: string, count: number): AnimationLayer[] {
    const [capacity, buffer] = [this.#capacity, this.#layers];
    const length = MOST_PLAYS * capacity;
    const seconds = Math.floor(this.clock);
    this.#records.upload();
    record(this.#context, encoder, operation, () => [
      launch({
        kernel: animationClock,
        count,
        params: { seconds, fraction: this.clock - seconds, capacity },
        streams: {
          plays: packedStream(_Play, this.#records.buffer, 0, length),
          clips: packedStream(u32, buffer, 0, length),
          times: packedStream(f32, buffer, length, length),
          weights: packedStream(f32, buffer, 2 * length, length),
        },
      }),
    ]);
    const layers: AnimationLayer[] = [];
    for (let depth = 0; depth < MOST_PLAYS && this.clock < this.#shownUntil[depth]; depth++) {
      const [clips, times, weights] = [0, 1, 2].map((part) => ({
        buffer,
        offset: 4 * (part * length + depth * capacity),
        size: 4 * capacity,
      }));
      layers.unshift({ clips, times, weights });
    }
    return layers;
  }

  /** The plays that still show. If those would leave no room for another, the faintest is dropped. */
  #worthKeeping(plays: readonly Play[]): Play[] {
    const shares: number[] = [];
    let left = 1;
    for (const { fade, fadeEnd } of plays) {
      const weight = fade === 0 || this.clock >= fadeEnd ? 1 : Math.max(0, 1 - (fadeEnd - this.clock) / fade);
      shares.push(left * weight);
      left *= 1 - weight;
      if (weight === 1) break;
    }
    const kept = plays.slice(0, shares.length);
    if (kept.length === MOST_PLAYS) kept.splice(shares.indexOf(Math.min(...shares)), 1);
    kept.push({ ...kept.pop()!, fade: 0 });
    return kept;
  }

  #set(character: number, plays: readonly Play[]): void {
    this.#plays[character] = plays;
    const { floats } = this.#records;
    const start = 4 * this.#records.edit(character);
    let covered = Infinity;
    plays.forEach((play, depth) => {
      this.#shownUntil[depth] = Math.max(this.#shownUntil[depth], covered);
      covered = Math.min(covered, play.fadeEnd);
      writeStruct(_Play, floats, this.#encode(play), { offset: start + depth * this.#playBytes });
    });
  }

  #encode({ clip, time, speed, fade, loop, at, fadeEnd }: Play): Record<string, number> {
    const duration = this.#durations[clip];
    const since = Math.floor(at);
    const timeThen = time + speed * (since - at);
    const loops = loop && duration > 0;
    const rate = loops ? speed / duration : speed;
    const stride = loops ? fractionOf(rate) * 2 ** 32 : 0;
    const phase = loops ? fractionOf(timeThen / duration + LEAD * (1 + Math.abs(rate))) * 2 ** 32 : 0;
    return {
      clip,
      loops: Number(loops),
      since,
      duration,
      phase: phase >>> 0,
      stride: stride >>> 0,
      strideRest: fractionOf(stride) * 2 ** -32,
      time: timeThen + LEAD * (duration + Math.abs(speed)),
      rate,
      fadeEnd: fadeEnd - since,
      fadeRate: fade && 1 / fade,
    };
  }
}
