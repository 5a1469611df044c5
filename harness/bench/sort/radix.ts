// The usual fast sort in JavaScript: three passes of 11 bits, as in Michael Herf's "Radix Tricks".

/** A sort of `count` f32 keys, with all its arrays made beforehand. It does not order NaN, or tie −0 with 0. */
export function createRadixSort(count: number): (keys: Float32Array, out: Uint32Array) => Uint32Array {
  const [keysA, keysB, indices] = [0, 1, 2].map(() => new Int32Array(count));
  const counts = new Int32Array(3 * 2048);
  return (keys, out) => {
    const bits = new Int32Array(keys.buffer, keys.byteOffset, count);
    counts.fill(0);
    for (let i = 0; i < count; i++) {
      const key = bits[i] ^ ((bits[i] >> 31) | 0x80000000);
      keysA[i] = key;
      counts[key & 2047]++;
      counts[2048 + ((key >>> 11) & 2047)]++;
      counts[4096 + (key >>> 22)]++;
    }
    for (let digit = 0, sum = 0; digit < counts.length; digit++) {
      if (digit % 2048 === 0) sum = 0;
      const own = counts[digit];
      counts[digit] = sum;
      sum += own;
    }
    for (let i = 0; i < count; i++) {
      const key = keysA[i];
      const to = counts[key & 2047]++;
      keysB[to] = key;
      out[to] = i;
    }
    for (let i = 0; i < count; i++) {
      const key = keysB[i];
      const to = counts[2048 + ((key >>> 11) & 2047)]++;
      keysA[to] = key;
      indices[to] = out[i];
    }
    for (let i = 0; i < count; i++) out[counts[4096 + (keysA[i] >>> 22)]++] = indices[i];
    return out;
  };
}
