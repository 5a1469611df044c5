// Gathers the Markdown that VitePress reads: the home page, the guides and the generated reference.

import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { marked, type Tokens } from 'marked';
import type { DefaultTheme } from 'vitepress';
import { read, ROOT } from '../../build/generate/files.ts';
import { collectEntries } from '../reference/collect.ts';
import { renderPages, titleOf } from '../reference/render.ts';

const STAGE = join(ROOT, 'out/manual');

function write(path: string, text: string): void {
  mkdirSync(dirname(join(STAGE, path)), { recursive: true });
  writeFileSync(join(STAGE, path), text);
}

/** The README lists the guides in a table, with a row for each group: its name, and links to its pages. */
function guideGroups(readme: string): DefaultTheme.SidebarItem[] {
  const tokens = marked.lexer(readme.slice(readme.indexOf('\n## Docs')));
  const table = tokens.find(({ type }) => type === 'table') as Tokens.Table;
  return table.rows.map(([group, pages]) => {
    const links = pages.tokens.filter(({ type }) => type === 'link') as Tokens.Link[];
    return { text: group.text, items: links.map(({ text, href }) => ({ text, link: `/${href}` })) };
  });
}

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
  const copies = {
    docs: 'docs',
    'CHANGELOG.md': 'CHANGELOG.md',
    'docs/pictures': 'public/pictures',
    'harness/site/reference/index.md': 'reference/index.md',
  };
  for (const [from, to] of Object.entries(copies))
    cpSync(join(ROOT, from), join(STAGE, to), { recursive: true });

  // The home page has a title of its own, and then says what the README does.
  const readme = read('README.md');
  write('index.md', read('harness/site/manual/home.md') + readme.replace(/^# .*/, ''));

  const pages = renderPages(collectEntries());
  for (const [page, text] of pages) write(`reference/${page}.md`, text);
  const guides = [...guideGroups(readme), { text: 'Changelog', link: '/CHANGELOG' }];
  write('sidebar.json', JSON.stringify({ '/': guides, '/reference/': referenceGroups([...pages.keys()]) }));
}
