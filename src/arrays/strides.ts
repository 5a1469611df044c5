// The rules for counts and overlap, which typed arrays and GPU buffers share.

/** Where the elements of one argument lie. All distances are in 32-bit words. */
export interface Strided {
  /** The operation and the argument, for error messages. */
  readonly label: string;
  /** The ArrayBuffer or GPUBuffer. */
  readonly memory: object;
  /** From the start of the memory to the first element. */
  readonly start: number;
  /** From one element to the next, or 0 if one element is broadcast. */
  readonly stride: number;
  readonly width: number;
  /** How many elements there is room for. */
  readonly count: number;
}

/** How many whole elements fit in `words`. The last needs no padding after it. */
export function countElements(words: number, stride: number, width: number): number {
  if (words < width) return 0;
  return stride === 0 ? 1 : Math.floor((words - width) / stride) + 1;
}

/** The number of elements that the inputs agree on, or undefined if all of them are broadcast. */
export function commonCount(inputs: readonly Strided[]): number | undefined {
  let first: Strided | undefined;
  for (const input of inputs) {
    if (input.count === 1) continue;
    first ??= input;
    if (input.count !== first.count) {
      throw new RangeError(
        `${input.label} has ${input.count} elements, but ${first.label} has ${first.count}; it must have as many, or 1`,
      );
    }
  }
  return first?.count;
}

/** Throws unless there is room for `count` elements. */
export function checkRoom(stream: Strided, count: number): void {
  if (stream.count < count) {
    throw new RangeError(
      `${stream.label} has room for ${stream.count} elements; it must have room for ${count}`,
    );
  }
}

/** One past the last word of the first `count` elements. */
export function endOf(stream: Strided, count: number): number {
  return count === 0 ? stream.start : stream.start + (count - 1) * stream.stride + stream.width;
}

/** Whether the words from the first to the last element of each have any in common. */
export function spansMeet(a: Strided, countA: number, b: Strided, countB: number): boolean {
  return a.memory === b.memory && Math.max(a.start, b.start) < Math.min(endOf(a, countA), endOf(b, countB));
}

/** Whether element i of `a` shares a word with some element j of `b`, leaving out j = i if `inPlace`. */
function collide(a: Strided, b: Strided, count: number, inPlace: boolean): boolean {
  if (!spansMeet(a, count, b, count)) return false;
  if (count === 1) return !inPlace;
  if (a.stride !== b.stride) return true;
  const lowest = Math.floor((a.start - b.start - b.width) / a.stride) + 1;
  const highest = Math.ceil((a.start - b.start + a.width) / a.stride) - 1;
  return lowest <= highest && !(inPlace && lowest === 0 && highest === 0);
}

/** Throws if writing one element could change another's input, or if two outputs share a word. */
export function checkOverlap(inputs: readonly Strided[], outputs: readonly Strided[], count: number): void {
  for (const output of outputs) {
    const other =
      inputs.find((input) => collide(output, input, count, true)) ??
      outputs.find((next) => next !== output && collide(output, next, count, false));
    if (other) {
      throw new RangeError(
        `${output.label} overlaps ${other.label}; an output may only replace its own element of an input, at the same stride`,
      );
    }
  }
}

/** Throws if `count` elements of an output reach into any input, or if two outputs share a word. */
export function checkSeparate(inputs: readonly Strided[], outputs: readonly Strided[], count: number): void {
  for (const output of outputs) {
    const input = inputs.find((next) => spansMeet(output, count, next, next.count));
    if (input) throw new RangeError(`${output.label} overlaps ${input.label}; it must be separate`);
  }
  checkOverlap([], outputs, count);
}
