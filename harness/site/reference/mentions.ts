// Where the guides speak of a name.

import { marked, type Token } from 'marked';
import { read } from '../../build/generate/files.ts';
import { anchorOf } from '../../tests/docs/pages.ts';
import { BACKGROUND, type Guide, readContents } from '../manual/contents.ts';
import { MIGRATING } from './peers.ts';

/** What stands under one heading of a guide. */
export interface Passage {
  readonly guide: Guide;
  /** It is empty before the first heading after the title. */
  readonly heading: string;
  readonly anchor: string;
  readonly spans: string[];
  readonly samples: string[];
}

function passagesOf(guide: Guide): Passage[] {
  const found: Passage[] = [{ guide, heading: '', anchor: '', spans: [], samples: [] }];
  // A name that is a link is explained where the link leads.
  const linked = new Set<Token>();
  void marked.walkTokens(marked.lexer(read(guide.file)), (token) => {
    if (token.type === 'link') for (const inner of token.tokens ?? []) linked.add(inner);
    if (token.type === 'heading' && token.depth > 1)
      found.push({ guide, heading: token.text, anchor: anchorOf(token.text), spans: [], samples: [] });
    if (token.type === 'codespan' && !linked.has(token)) found.at(-1)!.spans.push(token.text);
    if (token.type === 'code') found.at(-1)!.samples.push(token.text.replace(/^import [^;]+;/gm, ''));
  });
  return found;
}

/** Those of the guides that teach. The guide to migrating only lists names. */
export const passages: readonly Passage[] = [...readContents()]
  .flatMap(([group, guides]) => (group === BACKGROUND ? [] : guides))
  .filter(({ file }) => file !== MIGRATING)
  .flatMap(passagesOf);

/** A sentence explains a name, and a sample may only use it. */
export const IN_PROSE = 3;
const IN_SAMPLE = 1;

/** A name in lower case, such as `map` or `vec3f`, may also be a word of another language. */
export const isPlain = (name: string): boolean => !/[A-Z]\w*$/.test(name);

/** How much a passage says about a name. It may drop the `bulk.` of a function, or have any object before a method. */
export function weightIn({ spans, samples }: Passage, name: string, isMethod = false): number {
  const word = name.split('.').at(-1)!;
  const short = isMethod ? `(^|\\.)${word}` : isPlain(name) ? name : `(?<!\\.)${word}`;
  const pattern = new RegExp(`(?<![\\w.])${name}\\b|\\b${short}\\b`);
  const count = (texts: readonly string[]): number => texts.filter((text) => pattern.test(text)).length;
  return IN_PROSE * count(spans) + IN_SAMPLE * Math.min(count(samples), 2);
}
