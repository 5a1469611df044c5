import { readdirSync } from 'node:fs';
import { marked, type MarkedToken } from 'marked';
import { read, ROOT, sourcesIn } from '../../build/generate/files.ts';

/** Every Markdown page, as a path from the root. */
export const PAGES: readonly string[] = [
  ...readdirSync(ROOT).filter((file) => file.endsWith('.md')),
  ...sourcesIn('docs', '.md').map((file) => `docs/${file}`),
];

/** A page's parts of one type, at any depth and in order. */
export function partsOf<Type extends MarkedToken['type']>(
  page: string,
  type: Type,
): Extract<MarkedToken, { type: Type }>[] {
  const parts: Extract<MarkedToken, { type: Type }>[] = [];
  void marked.walkTokens(marked.lexer(read(page)), (token) => {
    if (token.type === type) parts.push(token as (typeof parts)[number]);
  });
  return parts;
}

/** A heading's anchor, as GitHub makes it. */
export const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');
