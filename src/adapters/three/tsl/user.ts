// Users' snippets as TSL nodes. Each snippet has one node, so three.js emits it once however many others need it.

import type { Untyped } from '../../../arrays/compiled.ts';
import { mustBe } from '../../../core/describe.ts';
import { isRecord } from '../../../core/options.ts';
import { declaredNames } from '../../../core/tokens.ts';
import { WgslError } from '../../../layout/source/cursor.ts';
import { attempt, ValueModule } from '../../../layout/source/module.ts';
import { fieldsOf, type Schema, type Signature, type StructSchema, typeName } from '../../../layout/types.ts';
import { closureOf, isSnippet, type Snippet, withDependencies } from '../../../wgsl/snippet.ts';
import { refusal } from '../../peers.ts';
import { tslType } from './types.ts';
import { VERSION_FAULT } from '../version.ts';
import {
  type Include,
  newFunction,
  newStruct,
  tslCode,
  tslFunction,
  type TslFunction,
  tslStruct,
} from './wrap.ts';

type Callable = TslFunction<Untyped[], Untyped>;

/** What three.js has of one snippet. It must declare the structs itself, to know their fields. */
interface Nodes {
  readonly code: Include;
  readonly structs: ReadonlyMap<string, Callable>;
}

const ofUsers = /* @__PURE__ */ new WeakMap<Snippet, Nodes>();

const membersOf = (type: StructSchema): Record<string, string> =>
  Object.fromEntries(fieldsOf(type).map((field) => [field.name, tslType(field.type)]));

/** The nodes of a snippet and of all that it needs. */
class Conversion {
  readonly module: ValueModule;
  readonly structs = new Map<string, Callable>();
  private readonly codes = new Map<string, Include>();

  constructor(snippet: Snippet) {
    const given = withDependencies([snippet]);
    // Snippets that are converted apart may meet in one shader, so every helper is named after its own.
    const helpers = given.flatMap(({ code, resolve }) => (resolve ? declaredNames(code) : []));
    const overrides = given.flatMap(({ code }) =>
      Array.from(code.matchAll(/\boverride\s+(\p{XIDC}+)/gu), ([, name]) => name),
    );
    const linked = closureOf(
      [snippet],
      helpers.filter((name) => !overrides.includes(name)),
    );
    this.module = new ValueModule(linked.map(({ code }) => code).join('\n'), snippet.evaluator);
    given.forEach((part, i) => {
      const includes = part.dependencies.map(({ name }) => this.codes.get(name)!);
      if (part.resolve && !ofUsers.has(part)) ofUsers.set(part, this.ofUser(linked[i], includes));
      const { code, structs } = ofUsers.get(part) ?? this.ofLibrary(part, includes);
      this.codes.set(part.name, code);
      for (const [name, struct] of structs) this.structs.set(name, struct);
    });
  }

  codeOf({ name }: Snippet): Include {
    return this.codes.get(name)!;
  }

  resultOf({ result }: Signature): Parameters<typeof newFunction>[3] {
    return result.kind === 'struct'
      ? { structTypeNode: this.structs.get(result.name)!.structTypeNode! }
      : tslType(result);
  }

  /** The node that twinmath/three has for it. */
  private ofLibrary(snippet: Snippet, includes: Include[]): Nodes {
    const { name } = snippet;
    const declaration = this.module.own(name)!;
    if (declaration.keyword === 'struct' && !name.startsWith('_')) {
      const struct = tslStruct(name, membersOf(this.module.resolve(declaration) as StructSchema));
      return { code: struct, structs: new Map([[name, struct]]) };
    }
    const signature =
      declaration.keyword === 'fn' && !name.startsWith('_') && this.module.signatureOf(declaration);
    const code = signature
      ? tslFunction(snippet, signature.parameters.length, includes, this.resultOf(signature))
      : tslCode(snippet, includes);
    return { code, structs: new Map() };
  }

  private ofUser(snippet: Snippet, includes: Include[]): Nodes {
    const structs = new Map<string, Callable>();
    let { code } = snippet;
    for (const { name, at } of new ValueModule(code).structs.toReversed()) {
      const type = this.module.resolve(this.module.own(name)!) as StructSchema;
      const tokens = at.source.tokens.slice(at.index - 1);
      const end = tokens.find(({ text }) => text === '}')!.start + 1;
      structs.set(name, newStruct(name, membersOf(type)));
      code = code.slice(0, tokens[0].start) + code.slice(end);
    }
    return { code: tslCode({ ...snippet, code }, [...includes, ...structs.values()]), structs };
  }
}

function convert(snippet: Snippet): Callable {
  const { name } = snippet;
  const conversion = new Conversion(snippet);
  const { module, structs } = conversion;
  const declaration = module.own(name)!;
  if (structs.has(name)) return structs.get(name)!;
  if (declaration.keyword !== 'fn') throw new TypeError(`toTsl: ${name} is neither a function nor a struct`);
  const signature = module.signatureOf(declaration);
  const { parameters, result } = signature;
  // three.js reads a header with a pattern that knows no aliases, comments or Unicode, so it is given a plain one.
  const names = parameters.map((_, i) => `p${i}_`);
  const header = names.map((parameter, i) => `${parameter}: ${typeName(parameters[i].type)}`).join(', ');
  const foreign = [...parameters.map(({ type }) => type), result]
    .map(typeName)
    .find((type) => /[^ -~]/.test(type));
  if (foreign) throw new TypeError(`toTsl: three.js cannot read the name ${foreign}; write it in ASCII`);
  const caller = `tsl_${name.replace(/\W/g, (letter) => `_${letter.charCodeAt(0)}`)}`;
  const code = `fn ${caller}(${header}) -> ${typeName(result)} { return ${name}(${names.join(', ')}); }`;
  const hasState = module.source.tokens.some(
    ({ text }, i, tokens) => text === 'var' && tokens[i + 1].text === '<',
  );
  const includes = [conversion.codeOf(snippet), ...structs.values()];
  const call = newFunction<unknown[], unknown>(
    { name, code },
    names.length,
    includes,
    conversion.resultOf(signature),
    hasState,
  );
  /** A struct may be given as an object of its fields. */
  const nodeOf = (value: Untyped, type?: Schema): unknown => {
    if (type?.kind !== 'struct' || !isRecord(value) || value.isNode) return value;
    const fields = Object.entries(value).map(([key, field]) => [
      key,
      nodeOf(field, fieldsOf(type).find((next) => next.name === key)?.type),
    ]);
    return structs.get(type.name)!(Object.fromEntries(fields));
  };
  return Object.assign(
    (...args: unknown[]) => call(...args.map((arg, i) => nodeOf(arg, parameters[i]?.type))),
    call,
  );
}

const converted = /* @__PURE__ */ new WeakMap<Snippet, Callable>();

/**
 * Your own function or struct from `defineSnippet`, for three.js. Call it in TSL, or list it among the includes of a
 * `wgslFn`. A struct argument may be an object of its fields, and those of a struct result are read with `get`.
 */
export function toTsl(snippet: Snippet): TslFunction<Untyped[], Untyped> {
  if (VERSION_FAULT) return refusal(VERSION_FAULT);
  if (!isSnippet(snippet))
    throw new TypeError(mustBe('toTsl: snippet', snippet, 'a function or a struct from defineSnippet'));
  const made = converted.get(snippet) ?? attempt(() => convert(snippet));
  if (made instanceof WgslError)
    throw new TypeError(`toTsl: ${snippet.name} cannot be called from TSL: ${made.cause}`);
  converted.set(snippet, made);
  return made;
}
