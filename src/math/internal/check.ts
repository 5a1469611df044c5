// Argument checks for the few functions that write into a caller's buffer.

export function checkType(
  path: string,
  array: unknown,
  type: Float32ArrayConstructor | Int32ArrayConstructor,
): void {
  if (array instanceof type) return;
  const found = Object.prototype.toString.call(array).slice(8, -1);
  // An array from another realm is no instance of this realm's class.
  if (found !== type.name) throw new TypeError(`${path} has type ${found}; it must be ${type.name}`);
}

export function checkOffset(path: string, offset: number): void {
  if (!Number.isInteger(offset) || offset < 0)
    throw new RangeError(`${path} is ${offset}; it must be a whole number, 0 or more`);
}

export function checkLength(path: string, array: ArrayLike<number>, offset: number, count: number): void {
  if (!(array.length >= offset + count))
    throw new RangeError(
      `${path} has length ${array.length}; it must hold ${count} numbers from index ${offset}`,
    );
}
