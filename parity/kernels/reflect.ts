// What a whole shader asks of its caller: its entry points, bindings and overrides. Types and constant
// expressions are left to the reader in src/layout/source.

import { isReference } from '../../src/core/tokens.ts';
import { readInteger } from '../../src/layout/source/constants.ts';
import { Cursor } from '../../src/layout/source/cursor.ts';
import { WgslModule } from '../../src/layout/source/module.ts';
import { type Schema, typeName } from '../../src/layout/types.ts';

interface Slot {
  readonly name: string;
  readonly group: number;
  readonly binding: number;
  readonly writable: boolean;
}

export interface BufferResource extends Slot {
  readonly kind: 'buffer';
  readonly space: 'uniform' | 'storage';
  readonly type: Schema;
}

export interface TextureResource extends Slot {
  readonly kind: 'texture';
  readonly dimension: GPUTextureViewDimension;
  /** The scalar type of a sampled texture. */
  readonly sampled?: string;
  readonly storage?: { readonly format: GPUTextureFormat; readonly access: GPUStorageTextureAccess };
}

export type Resource = BufferResource | TextureResource | (Slot & { readonly kind: 'sampler' });

/** A function, variable or override at module scope. */
interface Item {
  readonly keyword: string;
  /** At the name. */
  readonly at: Cursor;
  /** The place after the name of each attribute. */
  readonly attributes: ReadonlyMap<string, Cursor>;
  /** The index of the token after it. */
  end: number;
}

const ACCESS: Readonly<Record<string, GPUStorageTextureAccess>> = {
  read: 'read-only',
  write: 'write-only',
  read_write: 'read-write',
};

export class Shader {
  private readonly module: WgslModule;
  private readonly items = new Map<string, Item>();

  /** It reads no types yet, so a shader with a fault in it gets as far as the compiler. */
  constructor(code: string) {
    this.module = new WgslModule(code);
    const { source } = this.module;
    let attributes = new Map<string, Cursor>();
    let open: Item | undefined;
    let braces = 0;
    source.tokens.forEach(({ text }, i) => {
      if (text === '{') braces++;
      else if (text === '}') braces = Math.max(0, braces - 1);
      if (braces > 0) return;
      if (text === '}' || text === ';') {
        if (open) open.end = i + 1;
        open = undefined;
      } else if (text === '@' && !open) attributes.set(source.tokens[i + 1]?.text, new Cursor(source, i + 2));
      else if (/^(fn|var|override)$/.test(text)) {
        const at = new Cursor(source, i + 1);
        if (at.accept('<')) while (at.next && !at.accept('>')) at.index++;
        this.items.set(at.next, (open = { keyword: text, at, attributes, end: source.tokens.length }));
        attributes = new Map();
      }
    });
  }

  private namesOf(isWanted: (item: Item) => boolean): string[] {
    return [...this.items].filter(([, item]) => isWanted(item)).map(([name]) => name);
  }

  /** Those of the compute stage. */
  get entryPoints(): string[] {
    return this.namesOf(({ attributes }) => attributes.has('compute'));
  }

  get bindings(): string[] {
    return this.namesOf(({ keyword, attributes }) => keyword === 'var' && attributes.has('binding'));
  }

  get overrides(): string[] {
    return this.namesOf(({ keyword }) => keyword === 'override');
  }

  isFunction(name: string): boolean {
    return this.items.get(name)?.keyword === 'fn';
  }

  private integer(name: string, attribute: string): number | undefined {
    const cursor = this.items.get(name)!.attributes.get(attribute)?.copy();
    cursor?.expect('(');
    return cursor && readInteger(cursor, this.module);
  }

  /** WebGPU knows an override that has an `@id` only by that number. */
  keyOfOverride(name: string): string {
    return String(this.integer(name, 'id') ?? name);
  }

  /** The bindings that a function names, itself or through those that it calls. */
  bindingsOf(root: string): string[] {
    const { tokens } = this.module.source;
    const reached = new Set([root]);
    for (const name of reached) {
      const { keyword, at, end } = this.items.get(name)!;
      if (keyword !== 'fn') continue;
      // A parameter hides a name from the whole body, and a local from the end of its statement to that of its block.
      const scopes = [new Set<string>()];
      let declared: string | undefined;
      for (let i = at.index + 1; i < end; i++) {
        const { text } = tokens[i];
        const before = tokens[i - 1].text;
        if (text === '{') scopes.push(new Set());
        else if (text === '}') scopes.pop();
        else if (text === ';' && declared) {
          scopes.at(-1)!.add(declared);
          declared = undefined;
        } else if (!this.items.has(text)) continue;
        else if (scopes.length === 1 && tokens[i + 1]?.text === ':') scopes[0].add(text);
        // The counter of a `for` has a scope of its own, and is taken to hide nothing. That errs towards binding.
        else if (/^(let|var|const)$/.test(before)) declared = tokens[i - 2].text === '(' ? undefined : text;
        else if (isReference(tokens, i, false) && !scopes.some((scope) => scope.has(text))) reached.add(text);
      }
    }
    return this.bindings.filter((name) => reached.has(name));
  }

  resource(name: string): Resource {
    const { at } = this.items.get(name)!;
    const slot = { name, group: this.integer(name, 'group')!, binding: this.integer(name, 'binding')! };
    const buffer = this.module.bindings.find((binding) => binding.at.index === at.index);
    if (buffer) {
      const writable = at.source.tokens
        .slice(at.index - 3, at.index)
        .some(({ text }) => text === 'read_write');
      return { ...slot, kind: 'buffer', writable, space: buffer.space, type: this.module.typeOf(buffer) };
    }
    let cursor = new Cursor(at.source, at.index + 2);
    for (let alias; (alias = this.module.own(cursor.next));)
      cursor = new Cursor(at.source, alias.at.index + 2);
    const type = cursor.name('a type');
    if (type === 'sampler') return { ...slot, kind: 'sampler', writable: false };
    const [, isStorage, shape] = /^texture_(storage_)?([123]d|2d_array|cube|cube_array)$/.exec(type) ?? [];
    if (!shape) at.fail(`${name} is a ${type}, which a kernel mirror cannot fill`);
    const texture = {
      ...slot,
      kind: 'texture',
      dimension: shape.replace('_', '-') as GPUTextureViewDimension,
    } as const;
    cursor.expect('<');
    if (!isStorage) return { ...texture, writable: false, sampled: typeName(this.module.type(cursor)) };
    const format = cursor.name('a texel format') as GPUTextureFormat;
    cursor.expect(',');
    return { ...texture, writable: cursor.next !== 'read', storage: { format, access: ACCESS[cursor.next] } };
  }
}
