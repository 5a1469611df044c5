import { link } from '../wgsl/link.ts';
import type { Snippet } from '../wgsl/snippet.ts';
import { librarySnippets } from './library.ts';

/** A library, as the `libs` option of WESL's `link` takes it. */
export interface WeslBundle {
  /** The package name that a shader imports from, which is `twinmath`. */
  name: string;
  /** The edition of WESL that it is written in. */
  edition: string;
  /** The source of each module, by its path. */
  modules: Record<string, string>;
}

/** A WESL library named `twinmath` with only these snippets, for a page that links at run time. */
export function createWeslBundle(chosen: readonly Snippet[]): WeslBundle {
  return { name: 'twinmath', edition: '2026_pre', modules: { 'lib.wgsl': link(chosen) } };
}

/** The WESL library of every function, struct and constant, for `import twinmath::{quatRotateVec3};`. */
export const weslBundle: WeslBundle = /* @__PURE__ */ createWeslBundle(/* @__PURE__ */ librarySnippets());
