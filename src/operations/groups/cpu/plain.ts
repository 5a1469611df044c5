import type { ArrayStream } from '../../../arrays/streams.ts';
import { rangeOf } from '../../../arrays/strides.ts';
import { F32_MAX } from '../../../math/constants.ts';
import { emptyBounds, writeBounds } from '../../bounds/description.ts';

/** Makes the bounds of each group of boxes, which may arrive in pieces that end inside a group. */
export class Grouper {
  readonly #size: number;
  readonly #total: number;
  readonly #corners: readonly ArrayStream[];
  /** Whether writing a face may round it, as when boxes of f64 go to f32. */
  readonly #narrows: boolean;
  /** The box of the group that the last piece ended in. */
  readonly #open = emptyBounds();

  constructor(size: number, total: number, corners: readonly ArrayStream[], narrows: boolean) {
    this.#size = size;
    this.#total = total;
    this.#corners = corners;
    this.#narrows = narrows;
  }

  /** Adds the boxes of a piece from `from` up to `to`. The piece starts at box `first` of the call. */
  add({ data, offset, stride }: ArrayStream, first: number, from: number, to: number): void {
    const [size, total, corners] = [this.#size, this.#total, this.#corners];
    const [
      { data: lows, offset: lowStart, stride: lowStep },
      { data: highs, offset: highStart, stride: highStep },
    ] = corners;
    const open = this.#open;
    // The plus signs let V8 keep these in registers.
    let minX = +open[0];
    let minY = +open[1];
    let minZ = +open[2];
    let maxX = +open[3];
    let maxY = +open[4];
    let maxZ = +open[5];
    let group = Math.floor((first + from) / size);
    let left = Math.min((group + 1) * size, total) - first - from;
    for (let i = from, at = offset + from * stride; i < to; i++, at += stride) {
      const lowX = data[at];
      const lowY = data[at + 1];
      const lowZ = data[at + 2];
      const highX = data[at + 3];
      const highY = data[at + 4];
      const highZ = data[at + 5];
      // An empty box fails this, and so does one with a NaN in it.
      if (lowX <= highX && lowY <= highY && lowZ <= highZ) {
        minX = Math.min(minX, lowX);
        minY = Math.min(minY, lowY);
        minZ = Math.min(minZ, lowZ);
        maxX = Math.max(maxX, highX);
        maxY = Math.max(maxY, highY);
        maxZ = Math.max(maxZ, highZ);
      }
      if (--left > 0) continue;
      // Adding 0 turns −0 into 0, as the GPU does.
      if (this.#narrows)
        this.#writeOutward(group, [minX + 0, minY + 0, minZ + 0, maxX + 0, maxY + 0, maxZ + 0]);
      else {
        const low = lowStart + group * lowStep;
        const high = highStart + group * highStep;
        lows[low] = minX + 0;
        lows[low + 1] = minY + 0;
        lows[low + 2] = minZ + 0;
        highs[high] = maxX + 0;
        highs[high + 1] = maxY + 0;
        highs[high + 2] = maxZ + 0;
      }
      minX = minY = minZ = +F32_MAX;
      maxX = maxY = maxZ = -F32_MAX;
      left = Math.min(size, total - ++group * size);
    }
    open.splice(0, 6, minX, minY, minZ, maxX, maxY, maxZ);
  }

  #writeOutward(group: number, box: readonly number[]): void {
    writeBounds(
      this.#corners.map((corner) => rangeOf(corner, group, 1)),
      box,
    );
  }
}
