// Uniform memory for the parameters of recorded calls.
//
// `writeBuffer` takes effect at once, but the caller submits an encoder whenever it likes. So a slot is
// reused only once the GPU has shown that its encoder ran: each encoder clears a flag, and we read the
// flags back in the background when slots run low. If they run out first, there is another slab.
// An encoder that is never submitted never clears its flag, so a slab that stays full is let go.

import { COPY_DST, COPY_SRC, MAP_MODE_READ, MAP_READ, UNIFORM } from './flags.ts';
import type { OwnedBuffers } from './owned.ts';

/** The coarsest alignment that a device may ask of a binding. */
export const SLOT_BYTES = 256;
const SLOTS_PER_SLAB = 0x8000;
const FLAG_BYTES = 4 * SLOTS_PER_SLAB;
const MOST_SLABS = 4;
const WAITING = /* @__PURE__ */ Uint32Array.of(1);

/** The slots of one encoder. Its flag has the index of the first. */
type Lease = number[];

class Slab {
  readonly slots: GPUBuffer;
  readonly free = Array.from({ length: SLOTS_PER_SLAB }, (_, slot) => SLOTS_PER_SLAB - 1 - slot);
  private readonly device: GPUDevice;
  private readonly flags: GPUBuffer;
  private readonly readback: GPUBuffer;
  private readonly leaseOf = new WeakMap<GPUCommandEncoder, Lease>();
  private readonly leases = new Set<Lease>();
  private takenSinceReclaim = 0;

  constructor(device: GPUDevice, buffers: OwnedBuffers) {
    this.device = device;
    this.slots = buffers.create('parameters', SLOTS_PER_SLAB * SLOT_BYTES, UNIFORM | COPY_DST);
    this.flags = buffers.create('flags', FLAG_BYTES, COPY_SRC | COPY_DST);
    this.readback = buffers.create('flags readback', FLAG_BYTES, MAP_READ | COPY_DST);
  }

  take(encoder: GPUCommandEncoder): number {
    if (++this.takenSinceReclaim > SLOTS_PER_SLAB / 8) this.reclaim();
    const slot = this.free.pop()!;
    const lease = this.leaseOf.get(encoder);
    if (lease) lease.push(slot);
    else {
      const opened = [slot];
      this.leaseOf.set(encoder, opened);
      this.leases.add(opened);
      this.device.queue.writeBuffer(this.flags, 4 * slot, WAITING);
      encoder.clearBuffer(this.flags, 4 * slot, 4);
    }
    return slot;
  }

  reclaim(): void {
    if (this.readback.mapState !== 'unmapped') return;
    this.takenSinceReclaim = 0;
    // The copy says nothing of leases opened after it.
    const asked = [...this.leases];
    const encoder = this.device.createCommandEncoder();
    encoder.copyBufferToBuffer(this.flags, 0, this.readback, 0, FLAG_BYTES);
    this.device.queue.submit([encoder.finish()]);
    this.readback
      .mapAsync(MAP_MODE_READ)
      .then(() => {
        const waiting = new Uint32Array(this.readback.getMappedRange());
        for (const lease of asked) {
          if (waiting[lease[0]] !== 0) continue;
          this.leases.delete(lease);
          for (const slot of lease) this.free.push(slot);
        }
        this.readback.unmap();
      })
      // The slab was destroyed or the device lost, so no slot will be needed again.
      .catch(() => {});
  }
}

export class ParameterPool {
  private readonly device: GPUDevice;
  private readonly buffers: OwnedBuffers;
  private slabs: Slab[] = [];

  constructor(device: GPUDevice, buffers: OwnedBuffers) {
    this.device = device;
    this.buffers = buffers;
  }

  /** A binding that holds `data` until `encoder` has run. No pass may be open on the encoder. */
  upload(encoder: GPUCommandEncoder, data: AllowSharedBufferSource): GPUBufferBinding {
    let slab = this.slabs.find(({ free }) => free.length > 0);
    if (!slab) {
      for (const full of this.slabs) full.reclaim();
      if (this.slabs.length === MOST_SLABS) this.slabs.shift();
      this.slabs.push((slab = new Slab(this.device, this.buffers)));
    }
    const offset = slab.take(encoder) * SLOT_BYTES;
    this.device.queue.writeBuffer(slab.slots, offset, data);
    return { buffer: slab.slots, offset, size: SLOT_BYTES };
  }

  /** Lets go of every slab. Encoders that are recorded keep their parameters. */
  forget(): void {
    this.slabs = [];
  }
}
