import { isSoftware } from 'twinmath/compute';
import { readBack, submitChecked } from '../../../parity/runner/read-back.ts';
import { COPY_DST, COPY_SRC, MAP_MODE_READ, MAP_READ, STORAGE } from '../../../src/compute/flags.ts';
import { race } from '../race.ts';
import { spanOf, STAMP_BYTES, Stamps } from './stamps.ts';

/** Chrome rounds timestamps to 66 µs, and other browsers their own clock to 1 ms. A batch this long makes both small. */
const LEAST_BATCH_MS = 20;
/** Windows resets a GPU that is busy with one task for two seconds. */
const MOST_BATCH_MS = 400;
const MOST_REPEATS = 2048;

export type Work = (encoder: GPUCommandEncoder) => void;

/** One submission of some work, with its length in milliseconds by each clock. */
export interface Batch {
  readonly repeats: number;
  /** It includes the driver's share of the work, and the wait for its answer. */
  readonly wall: number;
  /** It is missing if the device has no timestamps, or if they cannot be right. */
  readonly stamped?: number;
}

const lengthOf = ({ stamped, wall }: Batch): number => stamped ?? wall;

/** Repeats the work more and more until it lasts `least` milliseconds. A slow GPU is thus never given a long batch. */
export async function growBatch(
  submit: (repeats: number) => Promise<Batch>,
  least: number,
  length = lengthOf,
): Promise<Batch> {
  // The first run compiles the kernels, so its time says nothing.
  await submit(1);
  let batch = await submit(1);
  while (length(batch) < least && batch.wall < MOST_BATCH_MS && batch.repeats < MOST_REPEATS) {
    const factor = Math.min(8, (1.25 * least) / length(batch));
    batch = await submit(Math.min(Math.ceil(batch.repeats * factor), MOST_REPEATS));
  }
  return batch;
}

/** Buffers and a clock on one device. */
export class Rig {
  readonly device: GPUDevice;
  readonly software: boolean;
  private readonly stamps: Stamps | undefined;
  private readonly readback: GPUBuffer;
  private idleWait: Promise<number> | undefined;

  constructor(device: GPUDevice) {
    this.device = device;
    this.software = isSoftware(device.adapterInfo);
    this.stamps = device.features.has('timestamp-query') ? new Stamps(device) : undefined;
    this.readback = device.createBuffer({ size: STAMP_BYTES, usage: MAP_READ | COPY_DST });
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

  async submit(work: Work, repeats: number): Promise<Batch> {
    const { device, stamps, readback } = this;
    let [start, count] = [0, 0];
    const checked = submitChecked(device, (encoder) => {
      for (let i = 0; i < repeats; i++) {
        // Each repeat writes what the one before wrote, so they run in order.
        if (stamps && (i === 0 || i === repeats - 1)) stamps.during(encoder, () => work(encoder));
        else work(encoder);
      }
      encoder.clearBuffer(readback);
      count = stamps?.copyTo(encoder, readback) ?? 0;
      start = performance.now();
    });
    // A lost device reports its work as done at once. Only the mapping of a buffer that the work wrote fails.
    const mapping = readback.mapAsync(MAP_MODE_READ);
    const ends = await Promise.allSettled([checked, mapping, device.queue.onSubmittedWorkDone()]);
    const wall = performance.now() - start;
    try {
      for (const end of ends) if (end.status === 'rejected') throw end.reason;
      return {
        repeats,
        wall,
        stamped: spanOf(new BigUint64Array(readback.getMappedRange(), 0, count), wall),
      };
    } finally {
      readback.unmap();
    }
  }

  /** The milliseconds that a wait for no work takes. Firefox looks for finished work only every 100. */
  wait(): Promise<number> {
    const idle = async (): Promise<number> => (await this.submit(() => {}, 1)).wall;
    return (this.idleWait ??= race({ idle }, 3).then((best) => best.idle));
  }

  /** How long a batch must be for the wall clock to see it past the wait. */
  async leastForWallClock(): Promise<number> {
    return Math.min(Math.max(LEAST_BATCH_MS, 20 * (await this.wait())), MOST_BATCH_MS);
  }

  /** How many repeats of the work make a batch that the clock can measure. */
  async repeatsFor(work: Work): Promise<number> {
    const least = this.stamps ? LEAST_BATCH_MS : await this.leastForWallClock();
    return (await growBatch((repeats) => this.submit(work, repeats), least)).repeats;
  }

  /** How long the work takes, in milliseconds. By default hardware repeats it, since a clock is too coarse for one run. */
  async time(work: Work, repeats?: number): Promise<number> {
    repeats ??= this.software ? 1 : await this.repeatsFor(work);
    const { stamped, wall } = await this.submit(work, repeats);
    return (stamped || wall) / repeats;
  }
}

/** The best time of each work, in milliseconds. */
export async function timeAll<Name extends string>(
  rig: Rig,
  works: Record<Name, Work>,
  rounds?: number,
): Promise<Record<Name, number>> {
  const contenders = {} as Record<Name, () => Promise<number>>;
  for (const name in works) {
    const repeats = await rig.repeatsFor(works[name]);
    contenders[name] = () => rig.time(works[name], repeats);
  }
  return race(contenders, rounds);
}

/** Microseconds of CPU time to record the work. */
export async function recordingTime({ device }: Rig, work: Work): Promise<number> {
  async function record(): Promise<number> {
    const encoder = device.createCommandEncoder();
    const start = performance.now();
    let calls = 0;
    for (; performance.now() - start < LEAST_BATCH_MS; calls++) work(encoder);
    return (1000 * (performance.now() - start)) / calls;
  }
  return (await race({ record }, 5)).record;
}
