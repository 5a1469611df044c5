// Reads the types of a WGSL module. A declaration is parsed only when something asks for it, so nothing else
// in the file can get in the way, and every name may be used before it is declared.

import { aligned, array, sized, struct } from '../schema.ts';
import {
  atomicOf,
  type Attributed,
  type Field,
  primitiveOf,
  type Scalar,
  type Schema,
  type Signature,
  type StructSchema,
} from '../types.ts';
import type { Constant, Scope } from './constants.ts';
import { Cursor, Source, WgslError } from './cursor.ts';
import { EVALUATOR, type Evaluator } from './evaluator.ts';

/** How deep brackets, and names that refer to other names, may nest. */
const MAX_READ_DEPTH = 200;

/** These never occur in a function, so they also recover from a body with unbalanced braces. */
const MODULE_KEYWORDS = new Set(['struct', 'alias', 'override', 'fn']);
const INTERFACE_ATTRIBUTES = new Set(['builtin', 'location', 'interpolate', 'invariant', 'blend_src']);
const SCALAR_BY_SUFFIX: Readonly<Record<string, Scalar>> = { f: 'f32', h: 'f16', i: 'i32', u: 'u32' };

const fieldPlaces = new WeakMap<StructSchema, Map<string, Cursor>>();

export interface Declaration {
  readonly keyword: string;
  readonly name: string;
  /** At the name. */
  readonly at: Cursor;
  readonly module: ModuleReader;
  /** A second declaration of the same name, which is an error. */
  duplicate?: Declaration;
  result?: Schema | Constant | WgslError | 'reading';
}

/** A `var<uniform>` or a `var<storage>`. */
interface Binding {
  readonly space: 'uniform' | 'storage';
  readonly name: string;
  /** At the name. */
  readonly at: Cursor;
}

/** Where a field of a struct that was read from WGSL is declared. */
export function placeOfField(schema: StructSchema, field: string): Cursor {
  return fieldPlaces.get(schema)!.get(field)!;
}

let depth = 0;

/** Without an evaluator it reads only counts that are plain numbers, which is all that the library's own WGSL has. */
class ModuleReader implements Scope {
  readonly structs: Declaration[] = [];
  readonly bindings: Binding[] = [];
  readonly source: Source;
  /** A buffer cannot hold a `bool`, and the values of a function can. */
  protected readonly allowsBool: boolean = false;

  // A minifier shortens these names, and every bundle with `createCompute` has this class.
  readonly #declarations = new Map<string, Declaration>();
  readonly #evaluator: Evaluator | undefined;

  constructor(text: string, evaluator?: Evaluator, file?: string) {
    this.#evaluator = evaluator;
    const source = (this.source = new Source(text, file));
    let braces = 0;
    source.tokens.forEach(({ text: word }, i) => {
      if (word === '{') braces++;
      else if (word === '}') braces = Math.max(0, braces - 1);
      else if (word === 'var') this.#addBinding(new Cursor(source, i + 1));
      else if (MODULE_KEYWORDS.has(word) || (word === 'const' && braces === 0)) {
        braces = 0;
        this.#addDeclaration(word, new Cursor(source, i + 1));
      }
    });
  }

  #addBinding(at: Cursor): void {
    if (!at.accept('<')) return;
    const space = at.next;
    if (space !== 'uniform' && space !== 'storage') return;
    at.index++;
    while (/^(?:,|read|read_write)$/.test(at.next)) at.index++;
    at.accept('>');
    this.bindings.push({ space, name: at.next, at });
  }

  #addDeclaration(keyword: string, at: Cursor): void {
    const declaration: Declaration = { keyword, name: at.next, at, module: this };
    const first = this.#declarations.get(declaration.name);
    if (first) first.duplicate ??= declaration;
    else this.#declarations.set(declaration.name, declaration);
    if (keyword === 'struct' && !first) this.structs.push(declaration);
  }

  /** The declaration of a name in this source. */
  own(name: string): Declaration | undefined {
    return this.#declarations.get(name);
  }

  declares(name: string): boolean {
    return this.#declarations.has(name);
  }

  /** The declaration that the next name refers to. */
  protected lookUp(cursor: Cursor): Declaration | undefined {
    return this.own(cursor.next);
  }

  #evaluatorAt(cursor: Cursor): Evaluator {
    return (
      this.#evaluator ??
      cursor.fail('only a snippet from defineSnippet may have a constant expression in its types')
    );
  }

  #readInteger(cursor: Cursor, inTemplate?: boolean): number {
    const plain = !this.#evaluator && cursor.match(/\d+(?=\s*[>)])/y);
    return plain ? Number(plain) : this.#evaluatorAt(cursor).readInteger(cursor, this, inTemplate);
  }

  #find(cursor: Cursor, what: string): Declaration {
    return this.lookUp(cursor) ?? cursor.fail(`${cursor.next} is not ${what} that is declared here`);
  }

  nested<Result>(cursor: Cursor, read: () => Result): Result {
    if (depth === MAX_READ_DEPTH)
      cursor.fail(`brackets and names nest deeper than the limit of ${MAX_READ_DEPTH} levels`);
    depth++;
    try {
      return read();
    } finally {
      depth--;
    }
  }

  /** The type that a struct or an alias declares, or the value of a constant. */
  resolve(declaration: Declaration): Schema | Constant {
    const { name, at, duplicate, module } = declaration;
    if (duplicate) duplicate.at.fail(`${name} is declared twice; the first is on line ${at.line}`);
    if (declaration.result === 'reading') return at.fail(`${name} is defined in terms of itself`);
    if (declaration.result === undefined) {
      declaration.result = 'reading';
      declaration.result = attempt(() => module.readDeclaration(declaration));
    }
    if (declaration.result instanceof WgslError) throw declaration.result;
    return declaration.result;
  }

  typeOf({ at }: Binding): Schema {
    const cursor = at.copy();
    cursor.name("a variable's name");
    cursor.expect(':');
    const type = this.type(cursor);
    cursor.expect(';');
    return type;
  }

  /** The parameters and the result in a function's header. */
  signatureOf({ name, at }: Declaration): Signature {
    const cursor = at.copy();
    const parameters: Field[] = [];
    cursor.index++;
    cursor.expect('(');
    while (!cursor.accept(')')) {
      this.#readAttributes(cursor);
      const parameter = cursor.name("a parameter's name");
      cursor.expect(':');
      parameters.push({ name: parameter, type: this.type(cursor) });
      cursor.accept(',');
    }
    if (!cursor.match(/->/y)) cursor.fail('it returns nothing');
    this.#readAttributes(cursor);
    return { name, parameters, result: this.type(cursor) };
  }

  readDeclaration({ keyword, at }: Declaration): Schema | Constant {
    const cursor = at.copy();
    const name = cursor.name('a name');
    if (keyword === 'struct') return this.#readStruct(cursor, name, at);
    const type = keyword === 'const' && cursor.accept(':') ? this.type(cursor) : undefined;
    cursor.expect('=');
    let result =
      keyword === 'alias' ? this.type(cursor) : this.#evaluatorAt(cursor).readExpression(cursor, this);
    if (type) result = this.#evaluatorAt(at).construct(at, type, [result as Constant]);
    cursor.expect(';');
    return result;
  }

  #readStruct(cursor: Cursor, name: string, at: Cursor): StructSchema {
    const fields: [string, Schema | Attributed][] = [];
    const places = new Map<string, Cursor>();
    cursor.expect('{');
    do {
      if (cursor.next === '}') break;
      const { size, align } = this.#readAttributes(cursor);
      const here = cursor.copy();
      const key = cursor.name("a field's name");
      if (places.has(key)) here.fail(`${name} has two fields named ${key}`);
      cursor.expect(':');
      let field: Schema | Attributed = this.type(cursor);
      here.blame(() => {
        if (size !== undefined) field = sized(size, field);
        if (align !== undefined) field = aligned(align, field);
        // Placing the field alone finds its faults while its line is at hand.
        this.#evaluator?.place(struct(name, { [key]: field }));
      });
      fields.push([key, field]);
      places.set(key, here);
    } while (cursor.accept(','));
    if (!cursor.accept('}')) cursor.unexpected("',' or '}'");
    const schema = at.blame(() => struct(name, Object.fromEntries(fields)));
    at.blame(() => this.#evaluator?.place(schema));
    fieldPlaces.set(schema, places);
    return schema;
  }

  #readAttributes(cursor: Cursor): { size?: number; align?: number } {
    const found: { size?: number; align?: number } = {};
    while (cursor.accept('@')) {
      const name = cursor.next;
      if (name === 'size' || name === 'align') {
        if (name in found) cursor.fail(`@${name} is given twice`);
        cursor.index++;
        cursor.expect('(');
        found[name] = this.#readInteger(cursor);
        cursor.close(')');
      } else if (INTERFACE_ATTRIBUTES.has(name)) {
        cursor.index++;
        for (let open = Number(cursor.accept('(')); open > 0; cursor.index++) {
          if (/^[{}]?$/.test(cursor.next)) cursor.unexpected("')'");
          open += Number(cursor.next === '(') - Number(cursor.next === ')');
        }
      } else cursor.fail(`@${name} is not an attribute of a field`);
    }
    return found;
  }

  constant(cursor: Cursor): Constant {
    const declaration = this.#find(cursor, 'a constant');
    const { keyword, name } = declaration;
    if (keyword === 'override')
      cursor.fail(`${name} is an override, so its value is not known until a pipeline is made`);
    if (keyword !== 'const') cursor.fail(`${name} is not a constant`);
    cursor.index++;
    return this.resolve(declaration) as Constant;
  }

  type(cursor: Cursor): Schema {
    return this.nested(cursor, () => {
      const at = cursor.copy();
      const name = cursor.name('a type');
      // A module may give a predeclared name another meaning.
      const builtIn = this.declares(name) ? undefined : this.#readPredeclared(cursor, name, at);
      if (builtIn) return builtIn;
      const declaration = this.#find(at, 'a type');
      if (declaration.keyword !== 'struct' && declaration.keyword !== 'alias')
        at.fail(`${name} is not a type`);
      return this.resolve(declaration) as Schema;
    });
  }

  #readPredeclared(cursor: Cursor, name: string, at: Cursor): Schema | undefined {
    if (name === 'bool' && !this.allowsBool) at.fail('a bool cannot be in a buffer', true);
    if (/^(?:[fiu]32|f16|bool)$/.test(name)) return primitiveOf(name as Scalar);
    const parts = /^(?:array|atomic|(?:vec|mat([234])x)([234])([fhiu]?))$/.exec(name);
    if (!parts) return undefined;
    const [, columns = 1, rows, suffix] = parts;
    let element: Schema = primitiveOf(SCALAR_BY_SUFFIX[suffix] ?? 'f32');
    if (!suffix) {
      cursor.expect('<');
      element = this.type(cursor);
      if (name === 'array') {
        const count = cursor.accept(',') && cursor.next !== '>' ? this.#readInteger(cursor, true) : undefined;
        cursor.close('>');
        const schema = at.blame(() => array(element, count));
        at.blame(() => this.#evaluator?.place(schema));
        return schema;
      }
      cursor.close('>');
    }
    if (element.kind === 'scalar' && element.name === element.scalar) {
      const { scalar } = element;
      if (rows && (columns === 1 || scalar[0] === 'f')) return primitiveOf(scalar, +rows, +columns);
      if (!rows && (scalar === 'i32' || scalar === 'u32')) return atomicOf(scalar);
    }
    if (suffix) return undefined;
    return at.fail(`${name} cannot be made of ${element.kind === 'array' ? 'arrays' : element.name}`);
  }
}

/** Reads a user's WGSL, whose types may have constant expressions in them. */
export class WgslModule extends ModuleReader {
  constructor(text: string, file?: string) {
    super(text, EVALUATOR, file);
  }
}

/** Reads the types that functions work on, which need not fit in a buffer. */
export class ValueModule extends ModuleReader {
  protected override readonly allowsBool = true;
}

/** The result of `read`, or its complaint about the WGSL. */
export function attempt<Result>(read: () => Result): Result | WgslError {
  try {
    return read();
  } catch (error) {
    if (error instanceof WgslError) return error;
    throw error;
  }
}
