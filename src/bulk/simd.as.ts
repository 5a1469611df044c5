/** Copies the listed elements of a packed table, which are no wider than a vector, to a vector each. */
export function pickElements(count: i32, to: usize, table: usize, bytes: usize, list: usize): void {
  for (; count > 0; count -= 2, to += 32, list += 8) {
    v128.store(to, v128.load(table + bytes * load<u32>(list)));
    v128.store(to, v128.load(table + bytes * load<u32>(list, 4)), 16);
  }
}
