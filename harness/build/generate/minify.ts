// The kernels ship in every game that uses the GPU and nobody links or reads them, so their text is made small.

import { isReference, tokenize } from '../../../src/core/tokens.ts';

const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

const isWord = (text: string): boolean => /^\w/.test(text);

/** The same declaration with no blank space that it can do without, and with a letter for each local name. */
export function minify(code: string): string {
  const tokens = tokenize(code);
  const texts = tokens.map(({ text }) => text);
  const letters = new Map<string, string>();
  if (texts[0] === 'fn') {
    const declared = texts.filter(
      (text, i) =>
        /^[a-z]/i.test(text) &&
        (/^(let|var)$/.test(texts[i - 1]) || (/^[(,]$/.test(texts[i - 1]) && texts[i + 1] === ':')),
    );
    // A name that is also called, such as `step` or `min`, may be the built-in in another scope.
    const locals = new Set(
      declared.filter((name) => !texts.some((text, i) => text === name && texts[i + 1] === '(')),
    );
    const free = LETTERS.split('').filter(
      (letter) => locals.has(letter) || !texts.some((text, i) => text === letter && texts[i - 1] !== '.'),
    );
    if (locals.size <= free.length) [...locals].forEach((name, i) => letters.set(name, free[i]));
  }
  return tokens
    .map(({ text, start }, i) => {
      const before = texts[i - 1] ?? '';
      const spaced = /\s/.test(code[start - 1] ?? '');
      // Two operators could fuse, and wgsl_reflect reads a minus sign next to a number as part of it.
      const needed =
        (isWord(before) && isWord(text)) ||
        (/[-+*/&|<>=]/.test(before) && /[-+*/&|<>=]/.test(text)) ||
        (before === '-' && /^\d/.test(text));
      return (spaced && needed ? ' ' : '') + ((isReference(tokens, i, false) && letters.get(text)) || text);
    })
    .join('');
}
