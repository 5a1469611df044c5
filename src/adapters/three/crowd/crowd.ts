// The object that createCrowd gives. Its methods are documented on the interface.

import { type AnimationClip, type Camera, type Matrix4, Object3D, type WebGPURenderer } from 'three/webgpu';
import { describe, mustBe } from '../../../core/describe.ts';
import { checkFlag, checkKeys, checkWhole } from '../../../core/options.ts';
import { mat4Determinant } from '../../../math/index.ts';
import { CLOCK_LIMIT } from '../../../structures/animation/gpu/playback.ts';
import { MATRIX_WORDS } from '../../../structures/animation/offsets.ts';
import { titleOf } from '../../rig/rig.ts';
import { isRendering } from '../culling/cull.ts';
import { deviceOf, isRecordingBundle } from '../internals.ts';
import type { Model } from './model.ts';
import { checkNumber, type CrowdSettings, NAME } from './options.ts';
import { Parts } from './parts.ts';
import { Poses } from './poses.ts';
import type { Crowd, CrowdPlayOptions } from './types.ts';

/** three.js reads these from each mesh, and not from the objects above it. */
const PASSED_DOWN = ['castShadow', 'receiveShadow', 'renderOrder'] as const;

function checkMatrix(label: string, matrix: Matrix4): void {
  if (!matrix?.isMatrix4) throw new TypeError(mustBe(`${label}: matrix`, matrix, 'a Matrix4'));
}

export class CrowdObject extends Object3D implements Crowd {
  readonly capacity: number;
  readonly clips: readonly AnimationClip[];
  readonly #renderer: WebGPURenderer;
  readonly #poses: Poses;
  readonly #parts: Parts;
  readonly #modelMirrors: boolean;
  /** The characters whose matrices mirror. */
  readonly #mirrored = new Set<number>();
  #count: number;
  #disposed = false;

  constructor(renderer: WebGPURenderer, model: Model, { capacity, culling }: CrowdSettings) {
    super();
    this.capacity = this.#count = capacity;
    this.clips = Object.freeze(model.animations);
    this.#renderer = renderer;
    this.#modelMirrors = model.mirrors;
    this.#poses = new Poses(deviceOf(renderer), model, capacity);
    const parts = (this.#parts = new Parts(renderer, this.#poses));
    try {
      for (const part of model.parts) parts.add(model, part, culling, (by) => this.#beforeRender(by));
    } catch (error) {
      this.dispose();
      throw error;
    }
    parts.setCount(capacity);
    parts.showTwins(model.mirrors);
    for (const mesh of parts.meshes) {
      if (mesh.layers.mask === this.layers.mask) mesh.layers = this.layers;
      this.add(mesh);
    }
    for (const key of PASSED_DOWN)
      Object.defineProperty(this, key, {
        get: () => parts.meshes[0][key],
        set(value) {
          for (const mesh of parts.meshes) Reflect.set(mesh, key, value);
        },
      });
  }

  override get count(): number {
    return this.#count;
  }

  override set count(count: number) {
    this.#checkAlive('crowd.count');
    this.#count = checkWhole('crowd.count', count, 0, this.capacity);
    this.#parts.setCount(count);
  }

  setMatrixAt(index: number, matrix: Matrix4): void {
    this.#checkIndex('setMatrixAt', index);
    checkMatrix('setMatrixAt', matrix);
    const { transforms } = this.#poses;
    transforms.floats.set(matrix.elements, transforms.edit(index));
    if (mat4Determinant(matrix.elements) < 0) this.#mirrored.add(index);
    else this.#mirrored.delete(index);
    this.#parts.showTwins(this.#modelMirrors || this.#mirrored.size > 0);
  }

  getMatrixAt(index: number, matrix: Matrix4): Matrix4 {
    this.#checkIndex('getMatrixAt', index);
    checkMatrix('getMatrixAt', matrix);
    return matrix.fromArray(this.#poses.transforms.floats, MATRIX_WORDS * index);
  }

  play(index: number, clip: AnimationClip | number | string | null, options?: CrowdPlayOptions): void {
    this.#checkIndex('play', index);
    checkKeys('play: options', options, ['time', 'speed', 'fade', 'loop']);
    const found = clip === null ? -1 : this.#indexOf(clip);
    const { speed = 1, fade = 0, loop = true } = options ?? {};
    const { time = speed < 0 && !loop ? Math.max(0, this.clips[found]?.duration ?? 0) : 0 } = options ?? {};
    this.#poses.playback.play(index, {
      // The animator's first clip is the rest pose.
      clip: found + 1,
      time: checkNumber('play: time', time),
      speed: checkNumber('play: speed', speed),
      fade: checkNumber('play: fade', fade, 0),
      loop: checkFlag('play: loop', loop),
    });
    this.#poses.invalidate();
  }

  setSpeedAt(index: number, speed: number): void {
    this.#checkIndex('setSpeedAt', index);
    this.#poses.playback.setSpeed(index, checkNumber('setSpeedAt: speed', speed));
  }

  getClipAt(index: number): AnimationClip | null {
    this.#checkIndex('getClipAt', index);
    return this.clips[this.#poses.playback.clipOf(index) - 1] ?? null;
  }

  getTimeAt(index: number): number {
    this.#checkIndex('getTimeAt', index);
    return this.#poses.playback.timeOf(index);
  }

  update(seconds: number): void {
    this.#checkAlive('update');
    const { playback } = this.#poses;
    const clock = playback.clock + checkNumber('update: seconds', seconds);
    if (Math.abs(clock) >= CLOCK_LIMIT)
      throw new RangeError(
        `update: the clock would pass ${CLOCK_LIMIT} seconds; give the seconds since the last update, and not the time`,
      );
    playback.clock = clock;
    if (seconds !== 0) this.#poses.invalidate();
  }

  readCounts(camera: Camera): Promise<number[] | null> {
    return this.#parts.readCounts(camera);
  }

  override dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    this.#parts.setCount(0);
    this.remove(...this.#parts.meshes);
    const free = (): void => {
      this.#parts.destroy();
      this.#poses.destroy();
    };
    // A render that is under way may have recorded draws that read its buffers.
    if (isRendering(this.#renderer)) queueMicrotask(free);
    else free();
    this.dispatchEvent({ type: 'dispose' });
  }

  override clone(): never {
    throw new Error('clone: a crowd cannot be cloned; call createCrowd again');
  }

  #checkAlive(method: string): void {
    if (this.#disposed) throw new Error(`${method}: the crowd was disposed of`);
  }

  #checkIndex(method: string, index: number): void {
    this.#checkAlive(method);
    if (!(Number.isInteger(index) && index >= 0 && index < this.capacity))
      checkWhole(`${method}: index`, index, 0, this.capacity - 1);
  }

  #indexOf(clip: AnimationClip | number | string): number {
    const { clips } = this;
    if (typeof clip === 'number' && clip in clips) return clip;
    const first = clips.findIndex((own) => own === clip || own.name === clip);
    if (typeof clip === 'string' && clips.some((own) => own.name === clip && own !== clips[first]))
      throw new RangeError(
        `play: several clips are named ${describe(clip)}; give the clip itself, or its index`,
      );
    if (first >= 0) return first;
    const given = typeof clip === 'object' && 'tracks' in clip ? titleOf(clip.name) : describe(clip);
    const names = clips.map(({ name }) => JSON.stringify(name)).join(', ');
    throw new RangeError(
      `play: clip is ${given}; it must be null, or one of the ${clips.length} clips that ${NAME} was given, its index or its name (${names})`,
    );
  }

  #beforeRender(renderer: unknown): void {
    if (renderer !== this.#renderer)
      throw new Error(`${NAME}: a crowd can be drawn only by the renderer that it was made for`);
    if (isRecordingBundle(this.#renderer))
      throw new Error(`${NAME}: a crowd cannot be in a BundleGroup, which would replay one pose for ever`);
    this.#poses.refresh(this.#count, this.#renderer.info.frame);
  }
}
