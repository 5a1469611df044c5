// The site's sidebar is made from the README's "Docs" section, so a page that is not listed there cannot be reached.

import { marked } from 'marked';
import { expect, test } from 'vitest';
import { read } from '../../build/generate/files.ts';
import { PAGES } from './pages.ts';

test("the README's groups of pages list every guide once", () => {
  const [, section] = /^## Docs\n([^]*?)^## /m.exec(read('README.md'));
  const blocks = marked.lexer(section).filter(({ type }) => type !== 'space');
  expect(blocks.map(({ type }) => type).join(' ')).toMatch(/^(heading table ?)+$/);

  const firstCells = blocks.flatMap(({ rows = [] }) => rows.map(([first]) => first.text));
  const listed = firstCells.map((text) => /^\[[^\]]+\]\((.+)\)$/.exec(text)?.[1] ?? text);
  const guides = PAGES.filter((page) => page.startsWith('docs/'));
  expect(new Set(listed)).toEqual(new Set(guides));
  expect(listed).toHaveLength(guides.length);
});
