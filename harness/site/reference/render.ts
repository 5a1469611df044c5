// Writes the reference as Markdown pages.

import { posix } from 'node:path';
import { Marked } from 'marked';
import { Markup, markup } from '../../../parity/report/markup.ts';
import { type Entry, type Row, SECTIONS } from './entry.ts';
import { isType, lookUp } from './symbols.ts';

/** The address of a name from the page being written, if the reference has it. */
type Resolve = (name: string) => string | undefined;

const LINK_TAG = /\{@link\s+([^}\s]+)\s*\}/g;

/** A doc comment's "<" is a sign, and never a tag. */
const markdown = new Marked({ renderer: { html: ({ text }) => markup`${text}`.source } });

function prose(text: string, resolve: Resolve): Markup {
  const linked = text.replace(LINK_TAG, (_, name: string) => {
    const href = resolve(name);
    return href ? `[\`${name}\`](${href})` : `\`${name}\``;
  });
  return new Markup(markdown.parse(linked, { async: false }));
}

/** A declaration, with links to the types that it names. */
function declaration(code: string, own: string, resolve: Resolve): Markup {
  const parts = code.split(/(\/\*[^]*?\*\/|\/\/.*|\w+)/).map((part) => {
    if (/^\/[*/]/.test(part)) return markup`<i>${part.replace(LINK_TAG, '$1')}</i>`;
    if (part === own.split('.').at(-1)) return markup`<b>${part}</b>`;
    const href = /^[A-Z]/.test(part) && resolve(part);
    return href ? markup`<a href="${href}">${part}</a>` : part;
  });
  return markup`<pre>${parts}</pre>`;
}

function renderEntry({ name, modules, doc, rows }: Entry, resolve: Resolve): string {
  const renderRow = (row: Row): Markup =>
    markup`<dt>${row.label}</dt> <dd>${'code' in row ? declaration(row.code, name, resolve) : prose(row.text, resolve)}</dd> `;
  const from =
    modules.length > 0 ? [{ label: 'From', text: modules.map((next) => `\`${next}\``).join(' ') }] : [];
  const body = markup`<div class="entry" v-pre>${prose(doc, resolve)} <dl>${[...rows, ...from].map(renderRow)}</dl></div>`;
  // An empty line would end the block of HTML.
  return `### \`${name}\` {#${name}}\n\n${body.source.replaceAll('\n\n', '\n&#10;')}`;
}

export function titleOf(page: string): string {
  if (page === 'supporting') return 'Supporting types';
  return page.startsWith('math/') ? posix.basename(page) : `twinmath/${page}`;
}

/** Each page's Markdown, by its path in the reference without an extension. */
export function renderPages(entries: readonly Entry[]): Map<string, string> {
  const bySymbol = new Map(entries.map((entry) => [entry.symbol, entry]));
  // The first of a name wins, which is the math's.
  const byName = new Map(entries.toReversed().map((entry) => [entry.name, entry]));

  const render = (entry: Entry): string =>
    renderEntry(entry, (name) => {
      const meant = lookUp(name, entry.symbol);
      const found =
        meant && isType(meant) ? bySymbol.get(meant) : (byName.get(name) ?? byName.get(`bulk.${name}`));
      return found && `${posix.relative(posix.dirname(entry.page), found.page)}.html#${found.name}`;
    });
  const renderPage = (page: string): string[] =>
    SECTIONS.flatMap((section) => {
      const members = entries.filter((entry) => entry.page === page && entry.section === section);
      return members.length > 0 ? [`## ${section}`, ...members.map(render)] : [];
    });
  const pages = [...new Set(entries.map(({ page }) => page))];
  return new Map(pages.map((page) => [page, [`# ${titleOf(page)}`, ...renderPage(page)].join('\n\n')]));
}
