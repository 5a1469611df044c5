// The types that a snippet declares, as bulk data needs them.

import { WgslError } from '../layout/source/cursor.ts';
import { attempt, ValueModule } from '../layout/source/module.ts';
import { fieldsOf, type Schema, type Signature, typeName } from '../layout/types.ts';
import { closureOf, type Snippet } from './snippet.ts';

function moduleOf(snippet: Snippet): ValueModule {
  // The snippet goes first, so that a name means its own declaration and a line number is its own.
  const all = closureOf([snippet]).reverse();
  return new ValueModule(
    all.map(({ code }) => code).join('\n'),
    all.find((next) => next.evaluator)?.evaluator,
  );
}

/** A part of the type that is not a fixed number of 32-bit words. */
function unpackable(type: Schema): Schema | undefined {
  if (type.kind === 'array') return type.count ? unpackable(type.element) : type;
  if (type.kind !== 'struct') return type.scalar === 'f16' || /^atomic/.test(type.name) ? type : undefined;
  return fieldsOf(type)
    .map((field) => unpackable(field.type))
    .find(Boolean);
}

function readSignature(snippet: Snippet): Signature {
  const fail = (cause: string): never => {
    throw new TypeError(`${snippet.name} cannot run over arrays: ${cause}`);
  };
  const module = moduleOf(snippet);
  const declaration = module.own(snippet.name);
  if (declaration?.keyword !== 'fn') return fail('it is not a function');
  const signature = attempt(() => module.signatureOf(declaration));
  if (signature instanceof WgslError) return fail(signature.cause);
  for (const type of [...signature.parameters.map((parameter) => parameter.type), signature.result]) {
    const part = unpackable(type);
    if (part) fail(`${typeName(part)} must be a fixed number of f32, u32, i32 or bool`);
  }
  return signature;
}

const signatures = /* @__PURE__ */ new WeakMap<Snippet, Signature>();

/** The signature of the function that a snippet is named after. */
export function signatureOf(snippet: Snippet): Signature {
  let signature = signatures.get(snippet);
  if (!signature) signatures.set(snippet, (signature = readSignature(snippet)));
  return signature;
}

/** The type that a snippet declares with `struct` or `alias`. */
export function schemaOf(snippet: Snippet): Schema {
  const module = moduleOf(snippet);
  return module.type(module.own(snippet.name)!.at.copy());
}
