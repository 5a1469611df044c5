// Chooses the guide of each entry, from what the guides say. There is no list to keep.

import { posix } from 'node:path';
import type { Tokens } from 'marked';
import { partsOf } from '../../tests/docs/pages.ts';
import type { Guide } from '../manual/contents.ts';
import { type Entry, isMethod } from './entry.ts';
import { IN_PROSE, isPlain, type Passage, passages, weightIn } from './mentions.ts';
import { isType, typesIn } from './symbols.ts';

/** A guide names only some of a family, but a type goes to a guide only if most of its users do. */
const SHARE_OF_FAMILY = 1 / 4;
const SHARE_OF_USERS = 2 / 3;

const isMath = ({ page }: Entry): boolean => page.startsWith('math/');
const openingOf = (file: string): Passage | undefined => passages.find(({ guide }) => guide.file === file);

/** All the passages of the guides that these are in. */
const wholeGuides = (some: readonly (Passage | undefined)[]): Passage[] =>
  passages.filter(({ guide }) => some.some((next) => next?.guide === guide));

/** Whether a title has the start of one of a name's words, as "Sorting" does for `sortIndices`. */
function echoes(title: string, name: string): boolean {
  const words = name.replace(/.*\.|^create/, '').split(/(?=[A-Z])/);
  return words.some(
    (word) => word.length > 3 && title.toLowerCase().includes(word.slice(0, 4).toLowerCase()),
  );
}

/** Whether a guide is named for an entry or for its adapter. Such a guide need not repeat the name as often. */
const isAbout = ({ label, file }: Guide, { name, page }: Entry): boolean =>
  echoes(label, name) || (file === `docs/${page}.md` && !name.includes('.'));

/** In the guide that says most about an entry, the first passage with a sample of it, under a fitting heading if any. */
function namedIn(entry: Entry, among: readonly Passage[]): Passage | undefined {
  const weightOf = (passage: Passage): number => weightIn(passage, entry.name, isMethod(entry));
  const naming = among.filter((passage) => weightOf(passage) > 0);
  const ranked = naming.map((passage) => ({
    passage,
    total: naming.reduce((sum, other) => sum + (other.guide === passage.guide ? weightOf(other) : 0), 0),
    bonus: isAbout(passage.guide, entry) ? 2 * IN_PROSE : 0,
    sample: Math.sign(weightOf({ ...passage, spans: [] })),
    heading: Number(echoes(passage.heading, entry.name)),
  }));
  const [best] = ranked.sort(
    (a, b) => b.total + b.bonus - a.total - a.bonus || b.sample - a.sample || b.heading - a.heading,
  );
  // Every sample uses some math, so a sample alone does not count for that.
  return best && (!isMath(entry) || best.total >= IN_PROSE) ? best.passage : undefined;
}

/** The guide that more than that share of the votes are for: at their passage if they have only one, or at its start. */
function agreedOn(votes: readonly (Passage | undefined)[], share: number): Passage | undefined {
  const groups = votes.map((vote) => votes.filter((other) => other && other.guide === vote?.guide));
  const [most = []] = groups.sort((a, b) => b.length - a.length);
  if (most.length <= share * votes.length) return undefined;
  return new Set(most).size === 1 ? most[0] : openingOf(most[0]!.guide.file);
}

/** Installing has a table that links each entry of the package to a guide. */
function guideOfModule(module: string): Passage | undefined {
  const rows = partsOf('docs/installing.md', 'table').flatMap((table) => table.rows);
  const [, job] = rows.find(([first]) => first.text.includes(`\`${module}\``)) ?? [];
  const link = job?.tokens.find(({ type }) => type === 'link') as Tokens.Link | undefined;
  return link && openingOf(posix.join('docs', link.href.split('#')[0] || 'installing.md'));
}

/**
 * A function or a method goes to the passage that says most about it. What no guide names goes where its relatives do:
 * a function with its family, a type with the calls that take or give it, and a method with its object. After that
 * comes the guide of its entry of the package, which has the rules that all its calls share.
 */
export function findGuides(entries: readonly Entry[]): Map<Entry, Passage[]> {
  const modules = new Set(entries.flatMap((entry) => entry.modules));
  const ofModules = new Map([...modules].map((module) => [module, guideOfModule(module)]));
  const ofModule = (entry: Entry): Passage | undefined => ofModules.get(entry.modules[0]);

  const values = entries.filter((entry) => !isType(entry.symbol) && !isMethod(entry));
  const named = new Map(
    values.map((entry) => {
      const isAmbiguous = isPlain(entry.name) && !entry.name.includes('.');
      return [entry, namedIn(entry, isAmbiguous ? wholeGuides([ofModule(entry)]) : passages)];
    }),
  );
  const types = new Map(entries.map((entry) => [entry, typesIn(entry)]));
  const usersOf = (type: Entry): Entry[] =>
    entries.filter(
      (user) => user !== type && types.get(user)!.includes(type.symbol) && (isMath(user) || !isMath(type)),
    );

  function ofMethod(method: Entry): Passage | undefined {
    const owner = entries.slice(0, entries.indexOf(method)).findLast(({ symbol }) => isType(symbol))!;
    const home = guideOf(owner);
    // Many objects have a `destroy`.
    if (isPlain(method.name)) return home;
    const onCpu = values.find(({ name }) => name === method.name.replace(/^compute\.(encode\.)?/, 'bulk.'));
    if (onCpu) return guideOf(onCpu);
    // Some objects share longer names too, so only the guides that make or use this one count.
    const makers = usersOf(owner).filter((user) => named.has(user));
    const uses = passages.filter((next) => makers.some(({ name }) => weightIn(next, name) > 0));
    return namedIn(method, wholeGuides(uses)) ?? home;
  }

  function ofRelatives(entry: Entry): Passage | undefined {
    if (isMethod(entry)) return ofMethod(entry);
    if (named.has(entry)) {
      const family = values.filter(({ page }) => page === entry.page);
      return agreedOn(
        family.map((next) => named.get(next)),
        SHARE_OF_FAMILY,
      );
    }
    const users = usersOf(entry);
    const makers = users.filter(({ name }) => name.endsWith(`create${entry.name}`));
    return agreedOn((makers.length > 0 ? makers : users).map(guideOf), SHARE_OF_USERS);
  }

  const found = new Map<Entry, Passage | undefined>();
  function guideOf(entry: Entry): Passage | undefined {
    if (!found.has(entry)) {
      // Types may name each other, so this stands in while the answer is worked out.
      found.set(entry, ofModule(entry));
      found.set(entry, named.get(entry) ?? ofRelatives(entry) ?? ofModule(entry));
    }
    return found.get(entry);
  }

  return new Map(
    entries.map((entry) => {
      const [own, general] = [guideOf(entry), ofModule(entry)];
      return [
        entry,
        [own, general?.guide === own?.guide ? undefined : general].filter((next) => next !== undefined),
      ];
    }),
  );
}
