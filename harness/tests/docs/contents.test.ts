// The site's sidebar is made from the README's "Docs" section, so a page that is not listed there cannot be reached.

import { marked } from 'marked';
import { expect, test } from 'vitest';
import { read } from '../../build/generate/files.ts';
import { PAGES } from './pages.ts';

test("the README's groups of pages list every guide once", () => {
  const [, section] = /^## Docs\n([^]*?)^## /m.exec(read('README.md'));
  const [table, ...others] = marked.lexer(section).filter(({ type }) => type !== 'space');
  expect(others).toEqual([]);

  const listed = table.rows.flatMap(([, pages]) => pages.tokens.flatMap(({ href }) => href ?? []));
  const guides = PAGES.filter((page) => page.startsWith('docs/'));
  expect(new Set(listed)).toEqual(new Set(guides));
  expect(listed).toHaveLength(guides.length);
});

test('the install steps and the changelog name the version of the package', () => {
  const { version } = JSON.parse(read('package.json'));
  for (const page of ['README.md', 'docs/installing.md'])
    expect(read(page).match(/twinmath-[\d.]+\.tgz/g), page).toEqual([`twinmath-${version}.tgz`]);
  expect(/^## (.*)/m.exec(read('CHANGELOG.md'))[1]).toBe(version);
});
