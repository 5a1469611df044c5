// Finds every export of every entry of the package, and gives each its page.

import { posix } from 'node:path';
import ts from 'typescript-5';
import { checker, entries, fileOf, isOurs, moduleOf, targetOf } from '../../build/program.ts';
import type { Entry, Row } from './entry.ts';
import { mathRows, wgslRows } from './forms.ts';
import { findGuides } from './guides.ts';
import { readPeers } from './peers.ts';
import { describeSymbol, isType, typesIn } from './symbols.ts';

const exportsOf = (module: ts.Symbol): Map<string, ts.Symbol> =>
  new Map(checker.getExportsOfModule(module).map((symbol) => [symbol.name, targetOf(symbol)]));

const modules = new Map([...entries.keys()].map((entry) => [entry, exportsOf(moduleOf(entry))]));
const math = modules.get('twinmath')!;

const prefixOf = (name: string): string => /^(?:un(?=pack))?(dualQuat|(?!compute)[a-z\d]*|)/.exec(name)![1];

/** Functions go under the first word of their names where several share it, and otherwise under their file. */
function familyOf(name: string, symbol: ts.Symbol): string {
  if (isType(symbol)) return 'types';
  const prefix = prefixOf(name);
  const isShared = prefix && [...math.keys()].filter((other) => prefixOf(other) === prefix).length > 2;
  return isShared ? prefix : posix.basename(fileOf(symbol), '.ts');
}

/** Whether an export of another entry is a form of a name of `twinmath`. `twinmath/layout` only happens to share some. */
const isMathForm = (entry: string, name: string): boolean => math.has(name) && entry !== 'twinmath/layout';

/** In the order of their names, since a family comes from several files. */
function mathEntries(): Entry[] {
  const sorted = [...math].sort(([a], [b]) => a.localeCompare(b, 'en'));
  return sorted.map(([name, symbol]) => {
    const [described] = describeSymbol(name, symbol);
    return {
      ...described,
      page: `math/${familyOf(name, symbol)}`,
      modules: [...modules.keys()].filter(
        (entry) => modules.get(entry)!.has(name) && isMathForm(entry, name),
      ),
      rows: mathRows(described, modules.get('twinmath/bulk')!.get(name)),
    };
  });
}

function otherEntries(): Entry[] {
  const found = new Map<ts.Symbol, Entry[]>();
  const add = (entry: string, name: string, symbol: ts.Symbol): void => {
    if (symbol.flags & ts.SymbolFlags.ValueModule) {
      for (const [member, inner] of exportsOf(symbol)) add(entry, `${name}.${member}`, inner);
      return;
    }
    const page = posix.basename(entry);
    // What only `twinmath/bulk` has goes by that name, which tells it from the dispatcher's method.
    const isOnlyInBulk = page === 'bulk' && modules.get('twinmath/compute')!.get(name) !== symbol;
    const shown = isType(symbol) ? symbol.name : isOnlyInBulk ? `bulk.${name}` : name;
    if (!found.has(symbol)) {
      const all = describeSymbol(shown, symbol).map((next): Entry => ({ ...next, page, modules: [] }));
      found.set(symbol, all.with(0, { ...all[0], rows: [...all[0].rows, ...wgslRows(shown)] }));
    }
    const [{ modules: from }] = found.get(symbol)!;
    if (!from.includes(entry)) from.push(entry);
  };
  for (const [entry, exported] of modules)
    for (const [name, symbol] of exported)
      if (!isMathForm(entry, name) && name !== 'default') add(entry, name, symbol);
  return [...found.values()].flat();
}

/** The types that no entry exports, but that a reader of the exported declarations will meet. */
function supportingEntries(exported: readonly Entry[]): Entry[] {
  const { Class, Interface, TypeAlias } = ts.SymbolFlags;
  const all = [...exported];
  const found: Entry[][] = [];
  // The loop also reaches the entries that it adds.
  for (const entry of all)
    for (const symbol of typesIn(entry)) {
      const isNew = !all.some((other) => other.symbol === symbol);
      if (!isNew || !isOurs(symbol) || !(symbol.flags & (Class | Interface | TypeAlias))) continue;
      if (fileOf(symbol).includes('.generated.') || found.some(([{ name }]) => name === symbol.name))
        continue;
      found.push(
        describeSymbol(symbol.name, symbol).map((next) => ({ ...next, page: 'supporting', modules: [] })),
      );
      all.push(...found.at(-1)!);
    }
  return found.sort(([a], [b]) => a.name.localeCompare(b.name, 'en')).flat();
}

export function collectEntries(): Entry[] {
  const peers = readPeers();
  const peerRows = (name: string): Row[] =>
    peers.has(name)
      ? [
          {
            label: 'Elsewhere',
            text: peers
              .get(name)!
              .map(({ text, library }) => `${text} in ${library}`)
              .join('; '),
          },
        ]
      : [];
  const exported = [...mathEntries(), ...otherEntries()];
  const all = [...exported, ...supportingEntries(exported)];
  const guides = findGuides(all);
  return all.map((entry) => ({
    ...entry,
    guides: guides.get(entry)!,
    rows: [...entry.rows, ...peerRows(entry.name)],
  }));
}
