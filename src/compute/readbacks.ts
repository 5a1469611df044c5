// Bounds the memory of calls on arrays, however many are made at once.

import { COPY_DST, MAP_READ } from './flags.ts';
import type { OwnedBuffers } from './owned.ts';

/** No more pieces start while those on the GPU have this many bytes of uploads and results. */
const MOST_BUSY_BYTES = 32 << 20;
const MOST_IDLE_BYTES = 64 << 20;

/** The power of two that holds `bytes`, so that sizes which creep upward make few buffers. */
export function sizeClass(bytes: number): number {
  return 2 ** Math.max(16, Math.ceil(Math.log2(bytes)));
}

export class Readbacks {
  readonly #buffers: OwnedBuffers;
  /** The one that has been idle longest is first. */
  readonly #idle: GPUBuffer[] = [];
  readonly #waiting = new Set<() => void>();
  #idleBytes = 0;
  #busyBytes = 0;

  constructor(buffers: OwnedBuffers) {
    this.#buffers = buffers;
  }

  /** Calls `start` as soon as there is room, in the order of asking. It must `reserve` what it uses. */
  whenRoom<Result>(start: () => Result): Promise<Result> {
    return new Promise((resolve, reject: (reason: Error) => void) => {
      this.#waiting.add(() => {
        try {
          resolve(start());
        } catch (error) {
          reject(error as Error);
        }
      });
      this.#admit();
    });
  }

  reserve(bytes: number): void {
    this.#busyBytes += bytes;
  }

  release(bytes: number): void {
    this.#busyBytes -= bytes;
    this.#admit();
  }

  #admit(): void {
    for (const start of this.#waiting) {
      if (this.#busyBytes >= MOST_BUSY_BYTES) return;
      this.#waiting.delete(start);
      start();
    }
  }

  take(bytes: number): GPUBuffer {
    const size = sizeClass(bytes);
    const at = this.#idle.findIndex((buffer) => buffer.size === size);
    if (at < 0) return this.#buffers.create('readback', size, MAP_READ | COPY_DST);
    this.#idleBytes -= size;
    return this.#idle.splice(at, 1)[0];
  }

  /** Lets go of the idle buffers. */
  forget(): void {
    this.#idle.length = 0;
    this.#idleBytes = 0;
  }

  giveBack(buffer: GPUBuffer): void {
    this.#idle.push(buffer);
    this.#idleBytes += buffer.size;
    while (this.#idleBytes > MOST_IDLE_BYTES) {
      const oldest = this.#idle.shift()!;
      this.#idleBytes -= oldest.size;
      oldest.destroy();
    }
  }
}
