// The package's entries as the type checker sees them. It is TypeScript 5's, since 7 has no compiler API.

import { join } from 'node:path';
import ts from 'typescript-5';
import { ROOT } from './generate/files.ts';

const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), (file) => ts.sys.readFile(file));
const { options } = ts.parseJsonConfigFileContent({ ...config, include: [] }, ts.sys, ROOT);

/** Each entry's source file, by the name that users import. */
export const entries: ReadonlyMap<string, string> = new Map(
  Object.entries(options.paths!).map(([name, [file]]) => [name, join(ROOT, file)]),
);

const program = ts.createProgram([...entries.values()], options);
export const checker = program.getTypeChecker();

export const moduleOf = (entry: string): ts.Symbol =>
  checker.getSymbolAtLocation(program.getSourceFile(entries.get(entry)!)!)!;

/** What an import or a re-export stands for. */
export const targetOf = (symbol: ts.Symbol): ts.Symbol =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

export const fileOf = (symbol: ts.Symbol): string => symbol.declarations?.[0]?.getSourceFile().fileName ?? '';
export const isOurs = (symbol: ts.Symbol): boolean => !fileOf(symbol).includes('/node_modules/');
export const isPublic = ({ valueDeclaration }: ts.Symbol): boolean =>
  !!valueDeclaration &&
  !(ts.getCombinedModifierFlags(valueDeclaration) & ts.ModifierFlags.NonPublicAccessibilityModifier);
