// Turns the names in Markdown into links to their entries.

import { posix } from 'node:path';
import { type Entry, isMethod } from './entry.ts';

/** The address of a name from the page being written, if the reference has it. */
export type Resolve = (name: string) => string | undefined;

export const pathOf = ({ page, name }: Entry): string => `reference/${page}.html#${name}`;

/** Finds the entries that a name may mean. It may lack `bulk.`, or be a math function's other form. */
export function indexByName(entries: readonly Entry[]): (name: string) => Entry[] {
  const byName = new Map<string, Entry[]>();
  for (const entry of entries) byName.set(entry.name, [...(byName.get(entry.name) ?? []), entry]);
  return (name) =>
    byName.get(name) ?? byName.get(`bulk.${name}`) ?? byName.get(name.replace(/^(bulk|shader)\./, '')) ?? [];
}

/** Names that can only be ours. `map` may be an array's, and `Sphere` may be that of three.js. */
const DISTINCT = /^[a-z].*[A-Z.]|_|Options$/;

const FENCE_HEADING_OR_LINK = /^ *```[^]*?^ *```|^#.*|\[[^[\]]*\]\([^)]*\)/;
const CODE_SPAN = /(`+)([^`][^]*?)\1/;
const PARTS = new RegExp(`${FENCE_HEADING_OR_LINK.source}|${CODE_SPAN.source}`, 'gm');

export const inMarkdown = (text: string, href: string): string => `[${text}](${href})`;

/** Links each code span that is a name or a call of one, unless it is in a link or a heading. */
export function linkNames(markdown: string, resolve: Resolve, link = inMarkdown): string {
  return markdown.replace(PARTS, (part, _, code = '') => {
    const name = /^[\w.]+(?=\(|$)/.exec(code)?.[0];
    const href = name && DISTINCT.test(name) && resolve(name);
    return href ? link(part, href) : part;
  });
}

/** For a guide, where a name that two entries have stays unlinked, and `scene.add` may be another library's. */
export function resolveInGuide(file: string, named: (name: string) => Entry[]): Resolve {
  return (name) => {
    const [entry, other] = named(name);
    if (!entry || other) return undefined;
    const isElsewhere = isMethod(entry) && !entry.guides?.some(({ guide }) => guide.file === file);
    return isElsewhere ? undefined : posix.relative(posix.dirname(file), pathOf(entry));
  };
}
