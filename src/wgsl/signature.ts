// Reads a function's parameter and result types from its header, and from the declarations that it names.

import type { Field, ScalarName, Shape, Signature } from '../arrays/packing.ts';
import { closureOf, type Snippet } from './snippet.ts';
import { tokenize } from '../core/tokens.ts';

const SCALAR_BY_SUFFIX: Readonly<Record<string, ScalarName>> = { f: 'f32', u: 'u32', i: 'i32' };
const MAX_NESTING = 16;

class HeaderReader {
  private readonly words: readonly string[];
  private readonly owner: string;
  private at = 0;
  private nesting = 0;

  constructor(snippet: Snippet) {
    this.owner = snippet.name;
    this.words = closureOf([snippet]).flatMap(({ code }) => tokenize(code).map((token) => token.text));
  }

  signature(): Signature {
    if (!this.seek('fn', this.owner)) this.fail('it is not a function');
    this.expect('(');
    const parameters = this.fields(')');
    if (!this.accept('-')) this.fail('it returns nothing');
    this.expect('>');
    return { name: this.owner, parameters, result: this.shape() };
  }

  private fail(cause: string): never {
    throw new TypeError(`${this.owner} cannot run over arrays: ${cause}`);
  }

  /** Moves past `keyword name` at module scope, if it is there. */
  private seek(keyword: string, name: string): boolean {
    let depth = 0;
    const found = this.words.findIndex((word, i) => {
      depth += word === '{' ? 1 : word === '}' ? -1 : 0;
      return depth === 0 && word === keyword && this.words[i + 1] === name;
    });
    if (found >= 0) this.at = found + 2;
    return found >= 0;
  }

  private accept(word: string): boolean {
    const found = this.words[this.at] === word;
    if (found) this.at++;
    return found;
  }

  private next(): string {
    return this.words[this.at++] ?? this.fail('its code ends in the middle of a declaration');
  }

  private expect(word: string): void {
    if (!this.accept(word))
      this.fail(`expected "${word}" after "${this.words[this.at - 1]}", found "${this.next()}"`);
  }

  private closeTemplate(): void {
    this.accept(',');
    this.expect('>');
  }

  private skipAttributes(): void {
    while (this.accept('@')) {
      this.next();
      for (let depth = Number(this.accept('(')); depth > 0;) {
        const word = this.next();
        depth += word === '(' ? 1 : word === ')' ? -1 : 0;
      }
    }
  }

  private fields(close: string): Field[] {
    const fields: Field[] = [];
    while (!this.accept(close)) {
      this.skipAttributes();
      const name = this.next();
      this.expect(':');
      fields.push({ name, shape: this.shape() });
      this.accept(',');
    }
    return fields;
  }

  private shape(): Shape {
    const name = this.next();
    if (name === 'f32' || name === 'u32' || name === 'i32' || name === 'bool')
      return { kind: 'scalar', scalar: name };
    const vector = /^vec([234])([fui]?)$/.exec(name);
    if (vector) return { kind: 'vector', size: Number(vector[1]), scalar: this.component(vector[2]) };
    const matrix = /^mat([234])x([234])(f?)$/.exec(name);
    if (matrix) {
      this.component(matrix[3]);
      return { kind: 'matrix', columns: Number(matrix[1]), rows: Number(matrix[2]) };
    }
    if (name !== 'array') return this.follow(name, () => this.declaredShape(name));
    this.expect('<');
    const element = this.shape();
    this.expect(',');
    const count = this.count();
    this.closeTemplate();
    return { kind: 'array', element, count };
  }

  private component(suffix: string): ScalarName {
    if (suffix) return SCALAR_BY_SUFFIX[suffix];
    this.expect('<');
    const shape = this.shape();
    this.closeTemplate();
    return shape.kind === 'scalar' ? shape.scalar : this.fail('the components of a vector must be scalars');
  }

  private count(): number {
    const word = this.next();
    const count = Number(word.replace(/[ui]$/, ''));
    if (count > 0) return count;
    return this.follow(word, () => {
      if (!this.seek('const', word))
        this.fail(`the array size ${word} must be a positive number, or a const that is one`);
      if (this.accept(':')) this.next();
      this.expect('=');
      const value = this.count();
      this.expect(';');
      return value;
    });
  }

  private declaredShape(name: string): Shape {
    if (this.seek('alias', name)) {
      this.expect('=');
      return this.shape();
    }
    if (!this.seek('struct', name)) {
      this.fail(
        `the type ${name} must be made of f32, u32, i32 or bool, and declared in the snippet or its dependencies`,
      );
    }
    this.expect('{');
    return { kind: 'struct', name, fields: this.fields('}') };
  }

  /** Reads another declaration, then comes back. */
  private follow<T>(name: string, read: () => T): T {
    if (++this.nesting > MAX_NESTING)
      this.fail(`${name} refers to itself, or is nested over ${MAX_NESTING} deep`);
    const back = this.at;
    const result = read();
    this.at = back;
    this.nesting--;
    return result;
  }
}

const signatures = /* @__PURE__ */ new WeakMap<Snippet, Signature>();

/** The signature of the function that a snippet is named after. */
export function signatureOf(snippet: Snippet): Signature {
  let signature = signatures.get(snippet);
  if (!signature) signatures.set(snippet, (signature = new HeaderReader(snippet).signature()));
  return signature;
}
