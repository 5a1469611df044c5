// Turns one of the checker's symbols into entries: its own, and one for each of its methods.

import ts from 'typescript-5';
import { checker, fileOf, isOurs, isPublic, targetOf } from '../../build/program.ts';
import type { Entry } from './entry.ts';
import { formatSignature, type Signature, signatureOf, typeText, withoutGenerics } from './signature.ts';

export type Described = Pick<Entry, 'name' | 'symbol' | 'section' | 'doc' | 'rows'>;

const { Alias, Class, Interface, Method, Optional, Type, Value } = ts.SymbolFlags;

/** TypeScript leaves the comment's margin in a link that is broken over two lines. */
function docOf(symbol: ts.Symbol): string {
  return ts.displayPartsToString(symbol.getDocumentationComment(checker)).replace(/(?<=\{@link\s+)\*\s/g, '');
}

export const isType = (symbol: ts.Symbol): boolean => !!(symbol.flags & Type);

export function signaturesOf(symbol: ts.Symbol): readonly ts.Signature[] {
  return symbol.flags & Value ? checker.getTypeOfSymbol(symbol).getCallSignatures() : [];
}

const inTypeScript = (code: string): Entry['rows'] => [{ label: 'TypeScript', code }];

const isOverArrays = ({ typeParameters }: Signature): boolean =>
  typeParameters.some((text) => text.startsWith('Out '));

function describeFunction(name: string, symbol: ts.Symbol, section: Entry['section']): Described {
  const overloads = signaturesOf(symbol)
    .map(signatureOf)
    .map((signature) =>
      formatSignature(name, isOverArrays(signature) ? withoutGenerics(signature) : signature),
    );
  return { name, symbol, section, doc: docOf(symbol), rows: inTypeScript(overloads.join('\n')) };
}

/** A constant shows its value if that is a literal, and otherwise its type. */
function describeConstant(name: string, symbol: ts.Symbol): Described {
  const declaration = symbol.valueDeclaration as ts.VariableDeclaration;
  const value = declaration.initializer?.getText().replace(/^Object\.freeze\(|(?: as const)?\)?$/g, '');
  const code =
    value && value.length < 60 && !/[({]|\.\.\./.test(value)
      ? `const ${symbol.name} = ${value}`
      : `const ${symbol.name}: ${typeText(checker.getTypeOfSymbol(symbol), declaration)}`;
  return { name, symbol, section: 'Constants', doc: docOf(symbol), rows: inTypeScript(code) };
}

/** A field that is inherited through a mapped type, such as `Partial`, has no declaration of a value. */
const membersOf = (type: ts.Type): ts.Symbol[] =>
  type
    .getProperties()
    .filter((member) => isOurs(member) && !member.name.startsWith('#'))
    .filter((member) => !member.valueDeclaration || isPublic(member));

/** A field that holds a callback is not one. The generator writes the dispatcher's methods as fields. */
const isMethod = (member: ts.Symbol): boolean =>
  !!(member.flags & Method) || fileOf(member).endsWith('methods.generated.ts');

/** The methods of a field such as `compute.encode`, which has nothing else. */
function groupedIn(member: ts.Symbol): ts.Symbol[] {
  const inner = checker.getTypeOfSymbol(member).getProperties();
  return inner.every((next) => isOurs(next) && isMethod(next)) ? inner : [];
}

/** As it was written, unless it is inherited from a generic type whose parameters it names. */
function fieldType(field: ts.Symbol, owner: ts.Node): string {
  const declaration = field.declarations![0];
  const written = ts.isPropertySignature(declaration) ? declaration.type?.getText() : undefined;
  const { typeParameters } = declaration.parent as ts.InterfaceDeclaration;
  const isInstantiated =
    declaration.parent !== owner && typeParameters?.some(({ name }) => written?.includes(name.text));
  if (written && !isInstantiated) return written;
  return typeText(checker.getTypeOfSymbol(field), owner).replace(/ \| undefined$/, '');
}

function fieldText(field: ts.Symbol, owner: ts.Node): string {
  const doc = docOf(field);
  const type = groupedIn(field).length > 0 ? '{ /* methods */ }' : fieldType(field, owner);
  return `${doc && `  /** ${doc} */\n`}  ${field.name}${field.flags & Optional ? '?' : ''}: ${type};`;
}

/** Another library's fields are not listed, so the types that bring them are named. */
function foreignBases(type: ts.Type): string {
  const names = (type.getBaseTypes() ?? [])
    .filter((base) => base.symbol && base.getProperties().some((member) => !isOurs(member)))
    .map(({ symbol }) => symbol.name);
  return names.length > 0 ? ` extends ${names.join(', ')}` : '';
}

/** An interface lists its inherited fields with its own, so that a reader need not chase them. */
function describeType(name: string, symbol: ts.Symbol): Described[] {
  const declaration = symbol.declarations!.find((node) => !ts.isVariableDeclaration(node))!;
  const doc = docOf(symbol);
  if (!(symbol.flags & (Interface | Class))) {
    const code = declaration.getText().replace(/^export |;$/g, '');
    return [{ name, symbol, section: 'Types', doc, rows: inTypeScript(code) }];
  }
  const type = checker.getDeclaredTypeOfSymbol(symbol);
  const members = membersOf(type);
  const owner = symbol.name[0].toLowerCase() + symbol.name.slice(1);
  const methodsOf = (path: string, all: readonly ts.Symbol[]): Described[] =>
    all.map((method) => describeFunction(`${path}.${method.name}`, method, 'Objects'));
  const methods = [
    ...methodsOf(owner, members.filter(isMethod)),
    ...members.flatMap((member) => methodsOf(`${owner}.${member.name}`, groupedIn(member))),
  ];
  const constructors = (symbol.flags & Class ? checker.getTypeOfSymbol(symbol).getConstructSignatures() : [])
    .filter((signature) => signature.declaration)
    .map((signature) => `  constructor(${signatureOf(signature).parameters.join(', ')});`);
  const { typeParameters } = declaration as ts.InterfaceDeclaration;
  const generics = typeParameters ? `<${typeParameters.map((node) => node.getText()).join(', ')}>` : '';
  const code = [
    `${symbol.flags & Class ? 'class' : 'interface'} ${symbol.name}${generics}${foreignBases(type)} {`,
    ...constructors,
    ...members.filter((member) => !isMethod(member)).map((field) => fieldText(field, declaration)),
    '}',
  ].join('\n');
  if (methods.length === 0) return [{ name, symbol, section: 'Types', doc, rows: inTypeScript(code) }];
  const list = { label: 'Methods', text: methods.map((method) => `{@link ${method.name}}`).join(' · ') };
  const rows = [...inTypeScript(code.replace(' {\n}', '')), list];
  return [{ name, symbol, section: 'Objects', doc, rows }, ...methods];
}

/** What a name means where `symbol` is declared. */
export function lookUp(name: string, symbol: ts.Symbol): ts.Symbol | undefined {
  const scope = signaturesOf(symbol)[0]?.declaration ?? symbol.declarations![0];
  const found = checker.resolveName(name, scope, Type | Alias, false);
  return found && targetOf(found);
}

/** The types that an entry's declarations name. */
export function typesIn({ symbol, rows }: Described): ts.Symbol[] {
  const code = rows.map((row) => ('code' in row ? row.code : '')).join('\n');
  const names = new Set(code.replace(/\/\*.*?\*\//gs, '').match(/\b[A-Z]\w+/g));
  return [...names].flatMap((name) => lookUp(name, symbol) ?? []);
}

export function describeSymbol(name: string, symbol: ts.Symbol): Described[] {
  if (isType(symbol)) return describeType(name, symbol);
  if (signaturesOf(symbol).length > 0) return [describeFunction(name, symbol, 'Functions')];
  return [describeConstant(name, symbol)];
}
