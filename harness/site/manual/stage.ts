// Gathers the Markdown that VitePress reads: the home page, the guides and the generated reference.

import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DefaultTheme } from 'vitepress';
import { read, ROOT } from '../../build/generate/files.ts';
import { PAGES } from '../../tests/docs/pages.ts';
import { collectEntries } from '../reference/collect.ts';
import { indexByName, linkNames, resolveInGuide } from '../reference/links.ts';
import { renderPages, titleOf } from '../reference/render.ts';
import { readContents } from './contents.ts';
import { searchFields } from './search-fields.ts';

const STAGE = join(ROOT, 'out/manual');

function write(path: string, text: string): void {
  mkdirSync(dirname(join(STAGE, path)), { recursive: true });
  writeFileSync(join(STAGE, path), text);
}

/** VitePress would put the anchor of a link in Markdown into lower case. */
const inHtml = (text: string, href: string): string => `<a href="${href}">${text}</a>`;

function referenceGroups(pages: readonly string[]): DefaultTheme.SidebarItem[] {
  const itemsOf = (isMath: boolean): DefaultTheme.SidebarItem[] =>
    pages
      .filter((page) => page.startsWith('math/') === isMath)
      .map((page) => ({ text: titleOf(page), link: `/reference/${page}` }));
  return [
    { text: 'Reference', items: [{ text: 'Overview', link: '/reference/' }, ...itemsOf(false)] },
    { text: 'twinmath', items: itemsOf(true).sort((a, b) => a.text!.localeCompare(b.text!, 'en')) },
  ];
}

export function stageManual(): void {
  rmSync(STAGE, { recursive: true, force: true });
  cpSync(join(ROOT, 'docs/pictures'), join(STAGE, 'public/pictures'), { recursive: true });
  cpSync(join(ROOT, 'docs/pictures'), join(STAGE, 'docs/pictures'), { recursive: true });

  const entries = collectEntries();
  const pages = renderPages(entries);
  for (const [page, text] of pages) write(`reference/${page}.md`, text);
  write('reference/index.md', read('harness/site/reference/index.md'));

  const named = indexByName(entries);
  const linked = (file: string): string => linkNames(read(file), resolveInGuide(file, named), inHtml);
  for (const file of PAGES.filter((page) => page !== 'README.md')) write(file, linked(file));
  // The home page has a title of its own, and then says what the README does.
  write('index.md', read('harness/site/manual/home.md') + linked('README.md').replace(/^# .*/, ''));

  const contents = readContents();
  const guides = [...contents].map(([text, group]) => ({
    text,
    items: group.map(({ label, file }) => ({ text: label, link: `/${file}` })),
  }));
  write('sidebar.json', JSON.stringify({ '/': guides, '/reference/': referenceGroups([...pages.keys()]) }));
  write('search.json', JSON.stringify(searchFields(entries, contents)));
}
