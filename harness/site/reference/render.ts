// Writes the reference as Markdown pages.

import { posix } from 'node:path';
import { Marked } from 'marked';
import { Markup, markup } from '../../../parity/report/markup.ts';
import { type Entry, type Row, SECTIONS } from './entry.ts';
import { indexByName, inMarkdown, linkNames, type Resolve } from './links.ts';
import type { Passage } from './mentions.ts';
import { isType, lookUp } from './symbols.ts';

const LINK_TAG = /\{@link\s+([^}\s|]+)[\s|]*([^}]*)\}/g;

/** A doc comment's "<" is a sign, and never a tag. */
const markdown = new Marked({ renderer: { html: ({ text }) => markup`${text}`.source } });

function prose(text: string, resolve: Resolve, parse = markdown.parse): Markup {
  const linked = text.replace(LINK_TAG, (_, name: string, label: string) => {
    const [href, shown] = [resolve(name), label.trim() || `\`${name}\``];
    return href ? inMarkdown(shown, href) : shown;
  });
  return new Markup(parse(linkNames(linked, resolve), { async: false }));
}

const COMMENT_OR_WORD = /( *\/\*\*[^]*?\*\/\n?|\/\*.*?\*\/|\/\/.*|\w+)/;

/** A declaration, with links to the types that it names. A field's doc comment becomes a line of prose above it. */
function declaration(code: string, own: string, resolve: Resolve): Markup {
  const parts = code.split(COMMENT_OR_WORD).map((part) => {
    if (/^ *\/\*\*/.test(part)) {
      const text = part
        .replace(/^ *\/\*\*|\*\/\n?$|(?<=\n) *\* /g, '')
        .replace(/\s+/g, ' ')
        .trim();
      return markup`<span class="doc">${prose(text, resolve, markdown.parseInline)}</span>`;
    }
    if (/^\/[*/]/.test(part)) return markup`<i>${part}</i>`;
    if (part === own.split('.').at(-1)) return markup`<b>${part}</b>`;
    const href = /^[A-Z]/.test(part) && resolve(part);
    return href ? markup`<a href="${href}">${part}</a>` : part;
  });
  return markup`<pre>${parts}</pre>`;
}

function guideLink({ guide, heading, anchor }: Passage, page: string): string {
  const path = posix.relative(posix.dirname(`reference/${page}`), guide.file.replace(/md$/, 'html'));
  return heading ? `[${guide.label}: ${heading}](${path}#${anchor})` : `[${guide.label}](${path})`;
}

function renderEntry({ name, page, modules, doc, rows, guides = [] }: Entry, resolve: Resolve): string {
  const renderRow = (row: Row): Markup =>
    markup`<dt>${row.label}</dt> <dd>${'code' in row ? declaration(row.code, name, resolve) : prose(row.text, resolve)}</dd> `;
  const rowOf = (label: string, items: readonly string[], between: string): Row[] =>
    items.length > 0 ? [{ label, text: items.join(between) }] : [];
  const all = [
    ...rowOf(
      'Guide',
      guides.map((guide) => guideLink(guide, page)),
      ' · ',
    ),
    ...rows,
    ...rowOf(
      'From',
      modules.map((module) => `\`${module}\``),
      ' ',
    ),
  ];
  const body = markup`<div class="entry" v-pre>${prose(doc, resolve)} <dl>${all.map(renderRow)}</dl></div>`;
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
  const named = indexByName(entries);

  const render = (entry: Entry): string =>
    renderEntry(entry, (name) => {
      const meant = lookUp(name, entry.symbol);
      // Of several with one name, that on the same page wins, and then the first, which is the math's.
      const namesakes = [...named(name).filter(({ page }) => page === entry.page), ...named(name)];
      const found = meant && isType(meant) ? bySymbol.get(meant) : namesakes[0];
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
