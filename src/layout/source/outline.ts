// The reader passes over whatever it is not asked for. A check of a whole file must also know that nothing
// which it passed over is a uniform in disguise, so this accounts for every token at module scope.

import { tokenize } from '../../core/tokens.ts';
import { Cursor, type Source, WgslError } from './cursor.ts';

const KEYWORD = /^(fn|struct|const|alias|override|var|const_assert|enable|requires|diagnostic|import)$/;
const ADDRESS_SPACE = /^(uniform|storage|private|workgroup|immediate|push_constant)$/;
const CLOSERS: ReadonlyMap<string, string> = new Map(
  ['()', '[]', '{}'].map(([open, close]) => [open, close]),
);

/** Passes one token or, at an opening bracket, everything up to its partner. */
function skip(cursor: Cursor): void {
  const open: Cursor[] = [];
  do {
    const { next } = cursor;
    const last = open.at(-1);
    if (!next)
      (last ?? cursor).fail(last ? `this '${last.next}' is never closed` : 'the declaration has no end');
    if (CLOSERS.has(next)) open.push(cursor.copy());
    else if (last && next === CLOSERS.get(last.next)) open.pop();
    else if (/^[)\]}]$/.test(next)) cursor.fail(`this '${next}' closes nothing`);
    cursor.index++;
  } while (open.length > 0);
}

/** From after `var` to after the `:` before the type, if it has one. */
function checkVariable(cursor: Cursor, isHandle: (type: string) => boolean): void {
  const hasSpace = cursor.accept('<');
  if (hasSpace) {
    if (!ADDRESS_SPACE.test(cursor.next)) cursor.unexpected('an address space, such as uniform or storage');
    cursor.index++;
    while (/^(,|read|read_write)$/.test(cursor.next)) cursor.index++;
    cursor.expect('>');
  }
  const name = cursor.name("a variable's name");
  if (!(cursor.accept(':') && isHandle(cursor.next)) && !hasSpace)
    cursor.fail(`${name} has no address space; a buffer needs var<uniform> or var<storage>`);
}

/** Throws unless the source is a series of whole declarations. Gives the place after each WESL `import`. */
export function checkOutline(source: Source): Cursor[] {
  const { text, tokens, file } = source;
  // A word that is put after the text is lost only if a comment is still open there.
  const tail = tokens.at(-1)?.start ?? 0;
  if (tokenize(`${text.slice(tail)}\nend`).at(-1)?.start !== text.length - tail + 1) {
    const opening = Array.from(text.slice(tail).matchAll(/\/\*/g), ({ index }) => tail + index)[0];
    const cause = "a comment is never closed; comments nest, so each '/*' inside one needs its own '*/'";
    throw new WgslError(file, source.lineAt(opening), cause);
  }

  const aliases = new Set(
    tokens.filter((_, i) => tokens[i - 1]?.text === 'alias').map((token) => token.text),
  );
  const isHandle = (type: string): boolean =>
    /^(texture_|sampler|binding_array)/.test(type) || aliases.has(type);
  const imports: Cursor[] = [];
  const cursor = new Cursor(source, 0);
  while (cursor.next) {
    if (cursor.accept(';')) continue;
    while (cursor.accept('@')) {
      cursor.name("an attribute's name");
      if (cursor.next === '(') skip(cursor);
    }
    const keyword = cursor.next;
    if (!KEYWORD.test(keyword)) cursor.unexpected('a declaration');
    cursor.index++;
    if (keyword === 'import') imports.push(cursor.copy());
    if (keyword === 'var') checkVariable(cursor, isHandle);
    else if (keyword === 'const' || keyword === 'override') {
      cursor.name('a name');
      cursor.accept(':');
    }
    const end = keyword === 'fn' || keyword === 'struct' ? '{' : ';';
    while (cursor.next !== end) {
      // These belong to the next declaration. A colon that is not half of WESL's `::` comes before its type.
      if (!cursor.match(/::/y)) {
        if (KEYWORD.test(cursor.next) || /^[:;]$/.test(cursor.next)) cursor.unexpected(`'${end}'`);
        skip(cursor);
      }
    }
    skip(cursor);
  }
  return imports;
}
