// How the site's search reads names and questions. The build makes the index with these options, and the theme gives
// the same ones to the browser.

import type { Options } from 'minisearch';
import { stemmer } from 'stemmer';

/** The words of a question that say nothing of its subject. */
const FILLERS = new Set(
  `a an and are as at be by can do does for from get getting how i if in into is it its make me my need not of
  on one or should that the there this to two use using want what when where which why with you your`.split(
    /\s+/,
  ),
);

/** What the short words in our names stand for. */
const IN_FULL = new Map([
  ['aabb', ['bounding', 'box']],
  ['obb', ['oriented', 'box']],
  ['mat', ['matrix']],
  ['quat', ['quaternion']],
  ['vec', ['vector']],
  ['deg', ['degrees']],
  ['rad', ['radians']],
  ['inverse', ['invert']],
  ['pcg', ['random']],
  ['wgsl', ['shader']],
  ['compute', ['gpu']],
  ['sdf', ['signed', 'distance', 'field']],
]);

const tokensOf = (text: string): string[] => text.replace(/&#?\w+;/g, ' ').match(/[\p{L}\p{N}]+/gu) ?? [];
const wordsOf = (name: string): string[] =>
  name.split(/(?<=[a-z\d])(?=[A-Z])/).map((word) => word.toLowerCase());

/** Each run of neighbouring words as one: `transformpoint` is in mat4TransformPoint, and `raycasts` in "Ray casts". */
function runsOf(words: readonly string[], longest: number): string[] {
  return words.flatMap((_, i) =>
    words.slice(i + 1, i + longest).map((__, more) => words.slice(i, i + more + 2).join('')),
  );
}

function indexTerms(text: string, field?: string): string[] {
  const names = tokensOf(text).map(wordsOf);
  const words = names.flat();
  const wholes = names.map((name) => name.join(''));
  if (field === 'names') return wholes;
  if (field === 'text') return [...words, ...wholes.filter((_, i) => names[i].length > 1)];
  const telling = words.filter((word) => !FILLERS.has(word));
  const inFull = words.flatMap((word) => IN_FULL.get(word.replace(/\d+$/, '')) ?? []);
  return [
    ...new Set([
      ...words,
      ...inFull,
      ...runsOf(telling, 2),
      ...names.flatMap((name) => runsOf(name, Infinity)),
    ]),
  ];
}

function queryTerms(text: string): string[] {
  const names = tokensOf(text).map(wordsOf);
  const words = names.flat();
  const wholes = names.map((name) => name.join(''));
  const stems = [...words, ...runsOf(words, 2), ...wholes].filter((term) => !FILLERS.has(term)).map(stemmer);
  // A word on its own also counts in its very form, so that "normalize" comes before "normal".
  return [...new Set([...stems, ...(names.length === 1 ? wholes : [])])];
}

/** Whether a term of a query joins several of its words. */
const isRun = (term: string, terms: readonly string[]): boolean =>
  terms.some((word) => word !== term && term.endsWith(word));

export const searchOptions: Options = {
  // `names` has an entry's own name and other libraries' names for it, whole. `aliases` has the words of the latter.
  fields: ['names', 'title', 'aliases', 'titles', 'text'],
  storeFields: ['title', 'titles', 'weight'],
  tokenize: indexTerms,
  processTerm: (term, field) => {
    if (FILLERS.has(term)) return null;
    // Names and headings also keep each word's very form.
    return field === 'text' ? stemmer(term) : [...new Set([stemmer(term), term])];
  },
  searchOptions: {
    tokenize: queryTerms,
    processTerm: (term) => term,
    boost: { names: 5, title: 4, aliases: 2, titles: 1, text: 2 },
    prefix: (term) => term.length > 1,
    // Two names that differ by a letter are two functions, so only words may have slips.
    fuzzy: (term, _, terms) => term.length > 4 && !isRun(term, terms) && (term.length > 7 ? 2 : 1),
    weights: { prefix: 0.12, fuzzy: 0.2 },
    boostDocument: (_id, _term, stored) => stored!.weight as number,
  },
};
