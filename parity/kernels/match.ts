// Pairs the elements of an unordered output with those of the reference, each once.

/** After this many elements have found no partner the verdict is settled, and the rest search only nearby. */
const MOST_UNPAIRED = 16;
const NEARBY = 64;

function sorted(indices: readonly number[], rowOf: (index: number) => readonly number[]): number[] {
  const rows = indices.map((index) => ({
    index,
    row: rowOf(index).map((value) => (Number.isNaN(value) ? Infinity : value)),
  }));
  rows.sort((a, b) => {
    const k = a.row.findIndex((value, i) => value !== b.row[i]);
    return k < 0 ? 0 : a.row[k] - b.row[k];
  });
  return rows.map(({ index }) => index);
}

/**
 * Gives a slot for each index, with as many pairs that `accepts` as there can be. Sorting both sides puts most
 * partners side by side. Within a tolerance one element may suit several, so one that finds every partner taken
 * makes others move along an augmenting path, as in Kuhn's matching algorithm.
 */
export function match(
  indices: readonly number[],
  expectedAt: (index: number) => readonly number[],
  actualAt: (slot: number) => readonly number[],
  accepts: (index: number, slot: number) => boolean,
): [index: number, slot: number][] {
  const [wanted, slots] = [sorted(indices, expectedAt), sorted(indices, actualAt)];
  const count = indices.length;
  // These hold positions in the two sorted lists, or −1.
  const ownerOf = new Int32Array(count).fill(-1);
  const slotOf = new Int32Array(count).fill(-1);

  const takeFree = (w: number, reach: number): boolean => {
    for (let step = 0; step <= 2 * reach; step++) {
      const s = w + (step % 2 ? (step + 1) / 2 : -step / 2);
      if (ownerOf[s] !== -1 || !accepts(wanted[w], slots[s])) continue;
      [ownerOf[s], slotOf[w]] = [w, s];
      return true;
    }
    return false;
  };
  const augment = (first: number): boolean => {
    const cameFrom = new Map<number, number>();
    const queue = [first];
    for (const w of queue) {
      for (let s = 0; s < count; s++) {
        if (cameFrom.has(s) || !accepts(wanted[w], slots[s])) continue;
        cameFrom.set(s, w);
        if (ownerOf[s] >= 0) queue.push(ownerOf[s]);
        else {
          for (let free = s; free >= 0;) {
            const taker = cameFrom.get(free)!;
            ownerOf[free] = taker;
            [slotOf[taker], free] = [free, slotOf[taker]];
          }
          return true;
        }
      }
    }
    return false;
  };

  let unpaired = 0;
  for (let w = 0; w < count; w++) {
    const isPaired = unpaired < MOST_UNPAIRED ? takeFree(w, count) || augment(w) : takeFree(w, NEARBY);
    if (!isPaired) unpaired++;
  }
  const leftOver = slots.filter((_, s) => ownerOf[s] < 0).reverse();
  return wanted.map((index, w) => [index, slotOf[w] < 0 ? leftOver.pop()! : slots[slotOf[w]]]);
}
