// Uniform memory for the parameters of recorded calls.
//
// `writeBuffer` takes effect at once, but the caller submits an encoder whenever it likes, and WebGPU has no
// way to put data in the encoder itself. So memory is lent to encoders in pages, and a page is reused only once
// the GPU has shown that its encoder ran: each encoder clears a flag, and after every 256 pages we read the
// flags back in the background. If the pages run out first, there is another slab of them.
// An encoder that is never submitted never clears its flag, so a slab that stays full is let go.

import { COPY_DST, COPY_SRC, MAP_MODE_READ, MAP_READ, UNIFORM } from './flags.ts';
import type { OwnedBuffers } from './owned.ts';

/** The coarsest alignment that a device may ask of a binding. */
const ALIGNMENT_BYTES = 256;
/** The most that one dispatch's parameters and single values can take. */
export const PAGE_BYTES = 4096;
const PAGES_PER_SLAB = 1024;
const FLAG_BYTES = 4 * PAGES_PER_SLAB;
const MOST_SLABS = 8;
const WAITING = /* @__PURE__ */ Uint32Array.of(1);

/** The pages that are lent to one encoder. The index of its first page is also the index of its flag. */
interface Lease {
  readonly pages: number[];
  /** The bytes of the last page that are taken. */
  used: number;
}

class Slab {
  readonly pages: GPUBuffer;
  readonly #free = Array.from({ length: PAGES_PER_SLAB }, (_, page) => page);
  readonly #device: GPUDevice;
  readonly #flags: GPUBuffer;
  readonly #readback: GPUBuffer;
  readonly #leaseOf = new WeakMap<GPUCommandEncoder, Lease>();
  readonly #leases = new Set<Lease>();
  #takenSinceReclaim = 0;

  constructor(device: GPUDevice, buffers: OwnedBuffers) {
    this.#device = device;
    this.pages = buffers.create('parameters', PAGES_PER_SLAB * PAGE_BYTES, UNIFORM | COPY_DST);
    this.#flags = buffers.create('flags', FLAG_BYTES, COPY_SRC | COPY_DST);
    this.#readback = buffers.create('flags readback', FLAG_BYTES, MAP_READ | COPY_DST);
  }

  /** The offset of `bytes` that are the encoder's until it has run, or undefined if the slab is full. */
  take(encoder: GPUCommandEncoder, bytes: number): number | undefined {
    let lease = this.#leaseOf.get(encoder);
    if (!lease || lease.used + bytes > PAGE_BYTES) {
      if (++this.#takenSinceReclaim > PAGES_PER_SLAB / 4) this.#reclaim();
      const page = this.#free.pop();
      if (page === undefined) return undefined;
      if (!lease) {
        this.#leaseOf.set(encoder, (lease = { pages: [], used: 0 }));
        this.#leases.add(lease);
        this.#device.queue.writeBuffer(this.#flags, 4 * page, WAITING);
        encoder.clearBuffer(this.#flags, 4 * page, 4);
      }
      lease.pages.push(page);
      lease.used = 0;
    }
    const offset = lease.pages.at(-1)! * PAGE_BYTES + lease.used;
    lease.used += Math.ceil(bytes / ALIGNMENT_BYTES) * ALIGNMENT_BYTES;
    return offset;
  }

  #reclaim(): void {
    if (this.#readback.mapState !== 'unmapped') return;
    this.#takenSinceReclaim = 0;
    // A lease that is opened after the copy has no flag in it, so only those that are open now may be judged by it.
    const asked = [...this.#leases];
    const encoder = this.#device.createCommandEncoder();
    encoder.copyBufferToBuffer(this.#flags, 0, this.#readback, 0, FLAG_BYTES);
    this.#device.queue.submit([encoder.finish()]);
    this.#readback
      .mapAsync(MAP_MODE_READ)
      .then(() => {
        const waiting = new Uint32Array(this.#readback.getMappedRange());
        for (const lease of asked) {
          if (waiting[lease.pages[0]] !== 0) continue;
          this.#leases.delete(lease);
          this.#free.push(...lease.pages);
        }
        this.#readback.unmap();
      })
      // The slab was destroyed or the device lost, so no page will be needed again.
      .catch(() => {});
  }
}

export class ParameterPool {
  readonly #device: GPUDevice;
  readonly #buffers: OwnedBuffers;
  #slabs: Slab[] = [];
  /** Neighbouring slots of one page wait here, since a write costs as much as the rest of recording a dispatch. */
  readonly #staged = new Uint32Array(PAGE_BYTES / 4);
  #range: { buffer: GPUBuffer; offset: number; words: number } | undefined;

  constructor(device: GPUDevice, buffers: OwnedBuffers) {
    this.#device = device;
    this.#buffers = buffers;
  }

  /** Where `data` is, from the next `flush` until `encoder` has run. No pass may be open on the encoder. */
  upload(encoder: GPUCommandEncoder, data: Uint32Array<ArrayBuffer>, words: number): [GPUBuffer, number] {
    for (const slab of this.#slabs) {
      const offset = slab.take(encoder, 4 * words);
      if (offset === undefined) continue;
      if (offset % PAGE_BYTES === 0 || slab.pages !== this.#range?.buffer) this.flush();
      const range = (this.#range ??= { buffer: slab.pages, offset, words: 0 });
      const at = (offset - range.offset) / 4;
      for (let i = 0; i < words; i++) this.#staged[at + i] = data[i];
      range.words = at + words;
      return [slab.pages, offset];
    }
    if (this.#slabs.length === MOST_SLABS) this.#slabs.shift();
    this.#slabs.push(new Slab(this.#device, this.#buffers));
    return this.upload(encoder, data, words);
  }

  /** Call it before uploading for another encoder. */
  flush(): void {
    const range = this.#range;
    this.#range = undefined;
    if (range) this.#device.queue.writeBuffer(range.buffer, range.offset, this.#staged, 0, range.words);
  }

  /** Lets go of every slab. Encoders that are recorded keep their parameters. */
  forget(): void {
    this.#slabs = [];
  }
}
