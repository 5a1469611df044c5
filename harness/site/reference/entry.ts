import ts from 'typescript-5';
import type { Passage } from './mentions.ts';

/** A labelled line under an entry: a declaration, or a sentence in Markdown. */
export type Row = { readonly label: string } & ({ readonly code: string } | { readonly text: string });

/** One public name, as the reference shows it. */
export interface Entry {
  /** As a caller writes it, such as `vec3Add`, `domains.between` or `compute.encode.map`. */
  readonly name: string;
  readonly symbol: ts.Symbol;
  readonly page: string;
  readonly section: (typeof SECTIONS)[number];
  /** The entries of the package that export it. A method has none. */
  readonly modules: string[];
  /** Its doc comment, in Markdown. */
  readonly doc: string;
  readonly rows: readonly Row[];
  /** Where the guides explain it. */
  readonly guides?: readonly Passage[];
}

/** In the order of a page. An object is a type that has methods, and each method is an entry after it. */
export const SECTIONS = ['Functions', 'Objects', 'Constants', 'Types'] as const;

export const isMethod = ({ section, symbol }: Entry): boolean =>
  section === 'Objects' && !(symbol.flags & ts.SymbolFlags.Type);
