import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../build/generate/files.ts';
import { anchorOf, PAGES, partsOf } from './pages.ts';

const anchorsOf = (page) => partsOf(page, 'heading').map(({ text }) => anchorOf(text));

function resolves(page, href) {
  const [path, anchor] = decodeURI(href).split('#');
  const target = path ? posix.join(posix.dirname(page), path) : page;
  if (!existsSync(join(ROOT, target))) return false;
  return !anchor || !target.endsWith('.md') || anchorsOf(target).includes(anchor);
}

test('every relative link and image in the docs resolves', () => {
  const links = PAGES.flatMap((page) =>
    [...partsOf(page, 'link'), ...partsOf(page, 'image')].map(({ href }) => [page, href]),
  ).filter(([, href]) => !URL.canParse(href));
  expect(links.length).toBeGreaterThan(0);
  expect(links.filter(([page, href]) => !resolves(page, href))).toEqual([]);
});
