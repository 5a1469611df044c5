// Functions that use f16. An f32 holds every f16, so cases and answers travel as f32, and a device runs the
// function inside one that converts them.

import { EVALUATOR } from '../../src/layout/source/evaluator.ts';
import { attempt, ValueModule } from '../../src/layout/source/module.ts';
import { tokenize } from '../../src/core/tokens.ts';
import { array, struct } from '../../src/layout/schema.ts';
import { fieldsOf, primitiveOf, type Schema, type Signature, typeName } from '../../src/layout/types.ts';
import { signatureOf } from '../../src/wgsl/signature.ts';
import { closureOf, type Snippet } from '../../src/wgsl/snippet.ts';

/** A signature as the runner sees it, with f32 in place of f16. */
export interface WideSignature extends Signature {
  /** For a function that uses f16, even if only inside: the types that its source gives. */
  readonly declared?: Signature;
}

/** The name of a type, or the end of a literal. */
const F16_TOKEN = /^(f16|vec[234]h|mat[234]x[234]h|(\d\w*|[\da-f]*p\d+|e\d+)h)$/;
const ENABLE: Snippet = { name: 'enable f16', code: 'enable f16;', dependencies: [] };

function usesF16(snippet: Snippet): boolean {
  return closureOf([snippet]).some(
    // Most snippets are ruled out without being tokenized, which matters when hundreds are defined at once.
    ({ code }) => /f16|\dh/.test(code) && tokenize(code).some(({ text }) => F16_TOKEN.test(text)),
  );
}

/** The type with f32 in place of f16. One that has none is given back as it is. */
export function widened(type: Schema): Schema {
  if (type.kind === 'array') {
    const element = widened(type.element);
    return element === type.element ? type : array(element, type.count);
  }
  if (type.kind !== 'struct')
    return type.scalar === 'f16' ? primitiveOf('f32', type.rows, type.columns) : type;
  const fields = fieldsOf(type).map(({ name, type: field }) => [name, widened(field)] as const);
  const isSame = fieldsOf(type).every((field, i) => field.type === fields[i][1]);
  return isSame ? type : struct(`${type.name}_in_f32`, Object.fromEntries(fields));
}

/** An expression of type `to` for the value at `path`, whose type has the same shape. */
function converted(path: string, from: Schema, to: Schema): string {
  if (from === to) return path;
  let parts = [path];
  if (from.kind === 'array' && to.kind === 'array')
    parts = Array.from({ length: to.count }, (_, i) => converted(`${path}[${i}]`, from.element, to.element));
  else if (from.kind === 'struct' && to.kind === 'struct')
    parts = fieldsOf(from).map(({ name, type }, i) =>
      converted(`${path}.${name}`, type, fieldsOf(to)[i].type),
    );
  return `${typeName(to)}(${parts.join(', ')})`;
}

/** The declarations of the structs that widening made. */
function structsOf(narrow: Schema, wide: Schema): string[] {
  if (narrow === wide) return [];
  if (narrow.kind === 'array' && wide.kind === 'array') return structsOf(narrow.element, wide.element);
  if (narrow.kind !== 'struct' || wide.kind !== 'struct') return [];
  const fields = fieldsOf(wide);
  return [
    ...fieldsOf(narrow).flatMap(({ type }, i) => structsOf(type, fields[i].type)),
    `struct ${wide.name} { ${fields.map(({ name, type }) => `${name}: ${typeName(type)}`).join(', ')} }`,
  ];
}

/** The same code, with `enable f16;` once and first, as WGSL demands, wherever the snippets had it. */
export function enableF16(snippet: Snippet): Snippet {
  const parts = closureOf([snippet])
    .filter(({ name }) => name !== ENABLE.name)
    .map((part) => ({
      ...part,
      code: part.code.replace(/\benable[ \t]+f16[ \t]*;/g, ''),
      dependencies: [],
    }));
  return { ...parts.at(-1)!, dependencies: [ENABLE, ...parts.slice(0, -1)] };
}

/** A function of f32 that calls the snippet's. */
export function wrapInF32(snippet: Snippet, declared: Signature): Snippet {
  const name = `${snippet.name}_in_f32`;
  const types = [...declared.parameters.map(({ type }) => type), declared.result];
  const wide = types.map(widened);
  const parameters = declared.parameters.map((_, i) => `_${i}: ${typeName(wide[i])}`);
  const args = declared.parameters.map(({ type }, i) => converted(`_${i}`, wide[i], type));
  const code = `fn ${name}(${parameters.join(', ')}) -> ${typeName(wide.at(-1)!)} {
  let _result = ${snippet.name}(${args.join(', ')});
  return ${converted('_result', declared.result, wide.at(-1)!)};
}
${[...new Set(types.flatMap((type, i) => structsOf(type, wide[i])))].join('\n')}`;
  return { name, code, dependencies: [enableF16(snippet)] };
}

export function wideSignatureOf(snippet: Snippet): WideSignature {
  if (!usesF16(snippet)) return signatureOf(snippet);
  const codes = closureOf([enableF16(snippet)]).map(({ code }) => code);
  const module = new ValueModule(codes.join('\n'), EVALUATOR);
  const declaration = module.own(snippet.name);
  const declared = declaration?.keyword === 'fn' && attempt(() => module.signatureOf(declaration));
  // What is no function of plain values is refused in the usual words.
  if (!declared || declared instanceof Error) return signatureOf(snippet);
  const { parameters, result } = signatureOf(wrapInF32(snippet, declared));
  return {
    name: snippet.name,
    parameters: parameters.map(({ type }, i) => ({ name: declared.parameters[i].name, type })),
    result,
    declared,
  };
}
