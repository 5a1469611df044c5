// What the search's index holds for a page or an entry, beside or in place of what VitePress reads from the page.

import { anchorOf, partsOf } from '../../tests/docs/pages.ts';
import { type Entry, isMethod } from '../reference/entry.ts';
import { pathOf } from '../reference/links.ts';
import { isPlain, passages, weightIn } from '../reference/mentions.ts';
import { namesOf, readPeers } from '../reference/peers.ts';
import { BACKGROUND, type Guide } from './contents.ts';

export interface SearchFields {
  readonly names?: string;
  readonly aliases?: string | undefined;
  readonly text?: string;
  /** Multiplies its score. */
  readonly weight: number;
}

const peers = readPeers();

/** The functions that other libraries have too are the everyday ones. A class of theirs stands for many of ours. */
const peerCallsOf = ({ name }: Entry): string[] =>
  (peers.get(name) ?? []).filter(({ text }) => text.includes('(')).flatMap(namesOf);

/** A reader more often wants a call than its types, and an everyday call, or one of its family, most of all. */
function weightOf(entry: Entry, everyday: readonly Entry[]): number {
  if (entry.page === 'supporting') return 0.2;
  // Parity's helpers, such as `domains.angles` and `random.pick`, are seldom what their words mean.
  if (entry.page === 'parity' && entry.name.includes('.')) return 0.4;
  if (entry.section !== 'Functions') return isMethod(entry) ? 0.7 : 0.5;
  // WebGPU clips half of GL's depths.
  if (entry.name.endsWith('GL')) return 1;
  const guides = new Set(passages.filter((next) => weightIn(next, entry.name) > 0).map(({ guide }) => guide));
  const inFamily = everyday.filter(({ page }) => page === entry.page).length;
  return (
    1 + (everyday.includes(entry) ? 0.4 : 0) + 0.04 * Math.min(inFamily, 8) + 0.05 * Math.min(guides.size, 3)
  );
}

/** Its name, and that without its type or "create": `dot` for `vec3Dot`, and `bvh` for `createBvh`. */
function ownNames({ name, section }: Entry): string[] {
  const word = name.split('.').at(-1)!;
  const hasStart = section === 'Functions' && /^(create|(vec|mat)\d|quat|scalar)[A-Z]/.test(word);
  // A search for "add" does not mean `scene.add`.
  if (word !== name && isPlain(word) && !name.startsWith('bulk.')) return [];
  return hasStart ? [word, word.replace(/^[^A-Z]+/, '')] : [word];
}

/** Its doc comments, without the signatures and tolerances, which have the same words in every entry. */
function textOf({ doc, rows, section }: Entry): string {
  const fields = section === 'Functions' ? [] : rows.map((row) => ('code' in row ? row.code : ''));
  return [doc, ...fields].join('\n').replaceAll('@link', '');
}

function ofEntries(entries: readonly Entry[]): [string, SearchFields][] {
  const everyday = entries.filter((entry) => peerCallsOf(entry).length > 0);
  return entries.map((entry) => {
    const theirs = peerCallsOf(entry).map((name) => name.split('.').at(-1)!);
    const fields = {
      names: [...new Set([...ownNames(entry), ...theirs])].join(' '),
      aliases: peers.get(entry.name)?.flatMap(namesOf).join(' '),
      text: textOf(entry),
      weight: weightOf(entry, everyday),
    };
    return [`/${pathOf(entry)}`, fields];
  });
}

/** The start of a page is also found by its label in the sidebar, which may differ from its title. */
function ofPage({ file, label }: Guide, aliases: string, weight: number): [string, SearchFields][] {
  const path = `/${file.replace(/md$/, 'html')}`;
  const [title] = partsOf(file, 'heading');
  return [
    [path, { weight }],
    [
      `${path}#${anchorOf(title.text)}`,
      {
        names: label.replace(/\W/g, '').toLowerCase(),
        aliases: title.text === label ? aliases : `${label} ${aliases}`,
        weight,
      },
    ],
  ];
}

/** By the address of an entry or a section, or by that of a page for its other sections. */
export function searchFields(
  entries: readonly Entry[],
  contents: ReadonlyMap<string, readonly Guide[]>,
): Record<string, SearchFields> {
  return Object.fromEntries([
    ...entries.map(({ page }) => [`/reference/${page}.html`, { weight: 0.3 }]),
    ...ofEntries(entries),
    ...[...contents].flatMap(([group, guides]) =>
      // A group's first page is its introduction.
      guides.flatMap((guide, i) =>
        ofPage(guide, i === 0 ? group : '', group === BACKGROUND ? 0.8 : i === 0 ? 1.5 : 1.25),
      ),
    ),
    ...ofPage({ file: 'CHANGELOG.md', label: 'Changelog' }, 'releases, versions and breaking changes', 0.8),
  ]);
}
