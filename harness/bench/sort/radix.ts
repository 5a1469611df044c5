// The usual fast sort in JavaScript: three passes of 11 bits, as in Michael Herf's "Radix Tricks". V8 runs it fastest
// when each loop is a function of its own, over arrays that are constants of a closure that is made only once.

/** A sort of f32 keys into `out`, with all its arrays made beforehand. It does not order NaN, or tie −0 with 0. */
export function createRadixSort(keys: Float32Array, out: Uint32Array): () => void {
  const count = keys.length;
  const bits = new Int32Array(keys.buffer, keys.byteOffset, count);
  const [keysA, keysB, indices] = [0, 1, 2].map(() => new Int32Array(count));
  const counts = new Int32Array(3 * 2048);
  function countDigits(): void {
    for (let i = 0; i < count; i++) {
      const key = bits[i] ^ ((bits[i] >> 31) | (1 << 31));
      keysA[i] = key;
      counts[key & 2047]++;
      counts[2048 + ((key >>> 11) & 2047)]++;
      counts[4096 + (key >>> 22)]++;
    }
  }
  function toStarts(): void {
    for (let digit = 0, sum = 0; digit < counts.length; digit++) {
      if (digit % 2048 === 0) sum = 0;
      const own = counts[digit];
      counts[digit] = sum;
      sum += own;
    }
  }
  function firstPass(): void {
    for (let i = 0; i < count; i++) {
      const key = keysA[i];
      const to = counts[key & 2047]++;
      keysB[to] = key;
      out[to] = i;
    }
  }
  function secondPass(): void {
    for (let i = 0; i < count; i++) {
      const key = keysB[i];
      const to = counts[2048 + ((key >>> 11) & 2047)]++;
      keysA[to] = key;
      indices[to] = out[i];
    }
  }
  function lastPass(): void {
    for (let i = 0; i < count; i++) out[counts[4096 + (keysA[i] >>> 22)]++] = indices[i];
  }
  return () => {
    counts.fill(0);
    for (const step of [countDigits, toStarts, firstPass, secondPass, lastPass]) step();
  };
}
