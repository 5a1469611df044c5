// Writes TypeScript declarations for reading.

import ts from 'typescript-5';
import { checker } from '../../build/program.ts';

export interface Signature {
  readonly typeParameters: readonly string[];
  /** Each with its type and default. */
  readonly parameters: readonly string[];
  readonly result: string;
}

/** Longer signatures take a line for each parameter. */
const WIDTH = 72;

const FLAGS =
  ts.NodeBuilderFlags.NoTruncation |
  ts.NodeBuilderFlags.UseAliasDefinedOutsideCurrentScope |
  ts.NodeBuilderFlags.UseSingleQuotesForStringLiteralType |
  ts.NodeBuilderFlags.IgnoreErrors;
const printer = ts.createPrinter({ removeComments: true });

/** Without what only the compiler needs: the namespaces of imports, and type arguments at their defaults. */
const tidy = (code: string): string =>
  code
    .replace(
      /import\([^)]+\)\.|\b(?:math|schemas|shader)\.|<ArrayBufferLike>|<Object3DEventMap>|<never>|, never(?=>)/g,
      '',
    )
    .replace(/\s+/g, ' ')
    .replace(/; }/g, ' }')
    .replace(/\[ (.*?) \]/g, '[$1]');

function print(node: ts.Node, near: ts.Node): string {
  return tidy(printer.printNode(ts.EmitHint.Unspecified, node, near.getSourceFile()));
}

export function typeText(type: ts.Type, near: ts.Node): string {
  return print(checker.typeToTypeNode(type, near, FLAGS)!, near);
}

/** A function as it was written, or as the checker has it if a factory made it from a generic one. */
export function signatureOf(signature: ts.Signature): Signature {
  const declared = signature.declaration as ts.SignatureDeclaration;
  const isAsWritten = declared.type && checker.getSignatureFromDeclaration(declared) === signature;
  const node = isAsWritten
    ? declared
    : checker.signatureToSignatureDeclaration(signature, ts.SyntaxKind.FunctionType, declared, FLAGS)!;
  return {
    typeParameters: node.typeParameters?.map((parameter) => print(parameter, declared)) ?? [],
    parameters: node.parameters.map((parameter) => print(parameter, declared).replace(/ \| undefined$/, '')),
    result: print(node.type!, declared),
  };
}

/** `remarks` go beside the parameters, in their order. */
export function formatSignature(
  name: string,
  { typeParameters, parameters, result }: Signature,
  remarks: readonly string[] = [],
): string {
  const head = typeParameters.length > 0 ? `${name}<${typeParameters.join(', ')}>` : name;
  const line = `${head}(${parameters.join(', ')}): ${result}`;
  if (parameters.length === 0 || (line.length <= WIDTH && remarks.length === 0)) return line;
  const lines = parameters.map((text, i) => `  ${text},${remarks[i] ? ` // ${remarks[i]}` : ''}`);
  return [`${head}(`, ...lines, `): ${result}`].join('\n');
}

/** Types that only work out an array's kind, each with the place of the argument that a reader cares about. */
const WRAPPERS: Readonly<Record<string, number>> = {
  Allocated: 0,
  AllocatedFor: 0,
  Filled: 0,
  NoInfer: 0,
  OutOr: 1,
};

function unwrap(type: string): string {
  const file = ts.createSourceFile('type.ts', `type T = ${type}`, ts.ScriptTarget.Latest, true);
  const visit = (node: ts.Node): ts.Node =>
    ts.isTypeReferenceNode(node) && Object.hasOwn(WRAPPERS, node.typeName.getText())
      ? visit(node.typeArguments![WRAPPERS[node.typeName.getText()]])
      : ts.visitEachChild(node, visit, undefined);
  return print(visit((file.statements[0] as ts.TypeAliasDeclaration).type), file);
}

/** `Name extends Constraint = Default`, but for a list of arguments. */
const TYPE_PARAMETER = /^(\w+) extends (?!readonly unknown)(.+?)(?: = (.+))?$/;

/**
 * The type parameters of a function over numbers only carry an array's kind from argument to result. So each
 * gives way to what it must extend, and the result is the one that comes without `out`.
 */
export function withoutGenerics({ typeParameters, parameters, result }: Signature): Signature {
  const generics = new Map(
    typeParameters.flatMap((text) => {
      const [, generic, constraint, otherwise = constraint] = TYPE_PARAMETER.exec(text) ?? [];
      const made = otherwise?.startsWith('MatrixFrom') ? constraint : otherwise;
      return generic ? [[generic, { constraint: constraint.replace(/ \| undefined$/, ''), made }]] : [];
    }),
  );
  // What one must extend may name another.
  const substitute = (type: string, form: 'constraint' | 'made'): string =>
    type.replace(/\w+/g, (word) => (generics.has(word) ? substitute(generics.get(word)![form], form) : word));
  const plain = (type: string, form: 'constraint' | 'made'): string =>
    unwrap(substitute(type, form)).replace(/\b(?:Readonly|Writable)(?=[A-Z])(?!Array)|<ArrayBuffer>/g, '');
  return {
    typeParameters: typeParameters.filter((text) => !TYPE_PARAMETER.test(text)),
    parameters: parameters.map((text) => {
      const [, name, type, initial = ''] = /^(.+?): (.+?)( = .+)?$/.exec(text) ?? [];
      if (!type) return text;
      // A single value's `out` is what it returns.
      if (name === 'out') return `out${initial && '?'}: ${plain(type, 'made')}`;
      return `${name}: ${plain(type, 'constraint')}${initial}`;
    }),
    result: plain(result, 'made'),
  };
}
