import { isSoftware } from 'twinmath/compute';
import { readBack } from '../../../parity/runner/read-back.ts';
import { COPY_DST, COPY_SRC, STORAGE } from '../../../src/compute/flags.ts';
import { race } from '../race.ts';

const QUERY_RESOLVE = 0x200;

export type Work = (encoder: GPUCommandEncoder) => void;

/** Buffers and a clock on one device. */
export class Rig {
  readonly device: GPUDevice;
  readonly software: boolean;
  private readonly stamps: { querySet: GPUQuerySet; resolved: GPUBuffer } | undefined;

  constructor(device: GPUDevice) {
    this.device = device;
    this.software = isSoftware(device.adapterInfo);
    if (device.features.has('timestamp-query')) {
      this.stamps = {
        querySet: device.createQuerySet({ type: 'timestamp', count: 2 }),
        resolved: device.createBuffer({ size: 16, usage: QUERY_RESOLVE | COPY_SRC }),
      };
    }
  }

  get clock(): string {
    return this.stamps ? 'timestamp queries' : 'wall clock';
  }

  buffer(data: ArrayBufferView | number): GPUBuffer {
    const buffer = this.device.createBuffer({
      size: typeof data === 'number' ? data : data.byteLength,
      usage: STORAGE | COPY_SRC | COPY_DST,
    });
    if (typeof data !== 'number') this.device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  }

  read(buffer: GPUBuffer): Promise<ArrayBuffer> {
    return readBack(this.device, buffer);
  }

  /** How long the work takes, in milliseconds. Hardware repeats it, because timestamps are coarsened. */
  async time(work: Work, repeats = this.software ? 1 : 32): Promise<number> {
    const { device, stamps } = this;
    device.pushErrorScope('validation');
    const encoder = device.createCommandEncoder();
    if (stamps)
      encoder
        .beginComputePass({ timestampWrites: { querySet: stamps.querySet, endOfPassWriteIndex: 0 } })
        .end();
    for (let i = 0; i < repeats; i++) work(encoder);
    if (stamps) {
      encoder
        .beginComputePass({ timestampWrites: { querySet: stamps.querySet, endOfPassWriteIndex: 1 } })
        .end();
      encoder.resolveQuerySet(stamps.querySet, 0, 2, stamps.resolved, 0);
    }
    const commands = encoder.finish();
    const start = performance.now();
    device.queue.submit([commands]);
    await device.queue.onSubmittedWorkDone();
    const elapsed = performance.now() - start;
    const error = await device.popErrorScope();
    if (error) throw new Error(error.message);
    if (!stamps) return elapsed / repeats;
    const [before, after] = new BigUint64Array(await this.read(stamps.resolved));
    return Number(after - before) / 1e6 / repeats;
  }
}

/** The best time of each work, in milliseconds. */
export async function timeAll<Name extends string>(
  rig: Rig,
  works: Record<Name, Work>,
  rounds?: number,
): Promise<Record<Name, number>> {
  const entries = Object.entries<Work>(works).map(([name, work]) => [name, () => rig.time(work)]);
  return race(Object.fromEntries(entries) as Record<Name, () => Promise<number>>, rounds);
}
