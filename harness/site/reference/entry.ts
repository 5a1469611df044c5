/** One public name, as the reference shows it. */
export interface Entry {
  readonly name: string;
  /** The heading that it goes under. */
  readonly group: string;
  readonly kind: 'function' | 'constant' | 'type';
  /** The entries of the package that export it. */
  readonly modules: readonly string[];
  /** Plain paragraphs, with `code` and links as in a doc comment. */
  readonly paragraphs: readonly string[];
  readonly typescript: string;
  readonly wgsl?: string;
  /** Why it has no WGSL form. */
  readonly cpuOnly?: string;
  /** Why its form in `twinmath/bulk` is a plain loop, and not SIMD. */
  readonly plainLoop?: string;
}
