// A crowd's state on the GPU: where each character is, what it plays, and the pose and the sphere that follow.

import { Aabb } from '../../../arrays/signatures.generated.ts';
import { packedStream } from '../../../compute/buffers.ts';
import { Context, mostBoundBytes } from '../../../compute/context.ts';
import { COPY_DST, COPY_SRC, STORAGE } from '../../../compute/flags.ts';
import { animationSpheres } from '../../../compute/kernels.generated.ts';
import { launch } from '../../../compute/launch.ts';
import { record } from '../../../compute/record.ts';
import { vec4f } from '../../../layout/primitives.ts';
import { mat4Identity } from '../../../math/index.ts';
import { type Animator, createAnimator } from '../../../structures/animation/gpu/index.ts';
import { Playback, playsBytes } from '../../../structures/animation/gpu/playback.ts';
import { StagedRecords } from '../../../structures/animation/gpu/staged.ts';
import { MATRIX_WORDS } from '../../../structures/animation/offsets.ts';
import type { InstanceSource } from '../draw.ts';
import type { Model } from './model.ts';
import { NAME } from './options.ts';

const BOX_BYTES = 24;
const SPHERE_WORDS = 4;
const USAGE = STORAGE | COPY_SRC | COPY_DST;

/** What places the vertices in one frame. Each buffer holds one character after another. */
export interface Frame {
  /** From the model's space to the crowd's. */
  readonly transforms: GPUBuffer;
  /** Skin matrices, in the model's space. */
  readonly matrices: GPUBuffer;
  readonly morphWeights: GPUBuffer;
}
const FRAME_KEYS = ['transforms', 'matrices', 'morphWeights'] as const;

export class Poses {
  readonly context: Context;
  readonly capacity: number;
  readonly playback: Playback;
  readonly transforms: StagedRecords;
  readonly current: Frame;
  /** In the model's space. The version rises whenever they or the transforms change. */
  readonly spheres: InstanceSource;
  readonly #animator: Animator;
  readonly #boxes: GPUBuffer;
  readonly #restBox: GPUBuffer;
  /** The last frame's, once a shader has asked for it. */
  #previous: Frame | undefined;
  #previousIsStale = false;
  #frameNumber = NaN;
  /** How many characters have poses that are up to date, and how many were last posed or moved. */
  #posed = 0;
  #drawn = 0;

  constructor(device: GPUDevice, { skeleton, parts, clips }: Model, capacity: number) {
    const bytesEach = {
      matrices: 4 * MATRIX_WORDS * skeleton.jointCount,
      morphWeights: 4 * Math.max(1, skeleton.morphCount),
    };
    const room = mostBoundBytes(device);
    const most = Math.floor(room / Math.max(bytesEach.matrices, bytesEach.morphWeights, playsBytes()));
    if (capacity > most)
      throw new RangeError(
        `${NAME}: count is ${capacity}, and the device's maxStorageBufferBindingSize and maxBufferSize hold ${most} characters of this model; make several crowds, or raise those in the renderer's requiredLimits`,
      );
    const meshes = parts.flatMap(({ levels }) => levels.map(({ vertices }) => vertices));
    this.#animator = createAnimator(device, skeleton, clips, { meshes });
    const context = (this.context = new Context(NAME, device));
    const create = (name: string, bytes: number): GPUBuffer =>
      context.createBuffer(`crowd ${name}`, bytes, USAGE);
    this.capacity = capacity;
    this.playback = new Playback(
      context,
      clips.map(({ duration }) => duration),
      capacity,
    );
    this.transforms = new StagedRecords(context, 'crowd transforms', capacity, MATRIX_WORDS);
    const identity = mat4Identity();
    for (let i = 0; i < capacity; i++) this.transforms.floats.set(identity, this.transforms.edit(i));
    this.current = {
      transforms: this.transforms.buffer,
      matrices: create('matrices', bytesEach.matrices * capacity),
      morphWeights: create('morph weights', bytesEach.morphWeights * capacity),
    };
    const words = SPHERE_WORDS * capacity;
    this.spheres = { buffer: create('spheres', 4 * words), words, version: 0 };
    this.#boxes = create('boxes', BOX_BYTES * capacity);
    this.#restBox = create('rest box', BOX_BYTES);
    const output = { matrices: this.current.matrices, bounds: this.#restBox };
    this.#submit((encoder) =>
      this.#animator.animate(encoder, [{ clips: 0, times: 0 }], output, { count: 1 }),
    );
  }

  /** For motion vectors. It is kept from the first call on. */
  get previous(): Frame {
    if (!this.#previous) {
      const [transforms, matrices, morphWeights] = FRAME_KEYS.map((key) =>
        this.context.createBuffer(`crowd's previous ${key}`, this.current[key].size, USAGE),
      );
      this.#previous = { transforms, matrices, morphWeights };
      this.#keep(0);
    }
    return this.#previous;
  }

  /** Call it after any change to the playback. */
  invalidate(): void {
    this.#posed = 0;
  }

  /** Brings the first `count` characters up to date. All the passes of a frame call it, and only the first has work to do. */
  refresh(count: number, frameNumber: number): void {
    if (frameNumber !== this.#frameNumber && this.#previousIsStale) {
      this.#keep(0);
      this.#previousIsStale = false;
    }
    this.#frameNumber = frameNumber;
    const moved = this.transforms.upload();
    if (!moved && count <= this.#posed) return;
    if (count > this.#posed) this.#submit((encoder) => this.#animate(encoder, count));
    // A character that was not drawn in the last frame has no motion.
    if (count > this.#drawn) this.#keep(this.#drawn);
    this.#posed = Math.max(this.#posed, count);
    this.#drawn = count;
    this.#previousIsStale = true;
    this.spheres.version++;
  }

  destroy(): void {
    this.#animator.destroy();
    this.context.destroy();
  }

  #animate(encoder: GPUCommandEncoder, count: number): void {
    const { matrices, morphWeights } = this.current;
    const layers = this.playback.record(encoder, NAME, count);
    this.#animator.animate(encoder, layers, { matrices, morphWeights, bounds: this.#boxes }, { count });
    const streams = {
      restBox: packedStream(Aabb, this.#restBox, 0, 1),
      boxes: packedStream(Aabb, this.#boxes, 0, count),
      spheres: packedStream(vec4f, this.spheres.buffer, 0, count),
    };
    record(this.context, encoder, NAME, () => [launch({ kernel: animationSpheres, count, streams })]);
  }

  /** Makes the current frame the previous one, for the characters from `first` on. */
  #keep(first: number): void {
    const previous = this.#previous;
    if (!previous) return;
    this.#submit((encoder) => {
      for (const key of FRAME_KEYS) {
        const { size } = previous[key];
        const offset = (size / this.capacity) * first;
        encoder.copyBufferToBuffer(this.current[key], offset, previous[key], offset, size - offset);
      }
    });
  }

  #submit(work: (encoder: GPUCommandEncoder) => void): void {
    const { device } = this.context;
    const encoder = device.createCommandEncoder({ label: `twinmath ${NAME}` });
    work(encoder);
    device.queue.submit([encoder.finish()]);
  }
}
