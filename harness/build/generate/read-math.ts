import { parseSync } from 'vite';
import { read, sourcesIn } from './files.ts';

interface MathParameter {
  readonly name: string;
  /** With its type and default. */
  readonly text: string;
}

/** Something that a module exports. */
export interface MathExport {
  readonly name: string;
  /** The file's name, without its extension. */
  readonly family: string;
  readonly kind: 'function' | 'constant' | 'type';
  /** The whole doc comment, or ''. */
  readonly doc: string;
  /** The reason after a `@cpuOnly` tag. */
  readonly cpuOnly: string | undefined;
  readonly typeParameters: readonly string[];
  readonly parameters: readonly MathParameter[];
  /** With its colon. */
  readonly returnType: string;
}

/** The declarations that a TypeScript file exports, in order. Each overload is one. */
export function readExports(folder: string, file: string): MathExport[] {
  const source = read(`${folder}/${file}`);
  const { program, comments, errors } = parseSync(file, source);
  if (errors.length > 0) throw new SyntaxError(`${folder}/${file}: ${errors[0].message}`);
  const text = (node?: { start: number; end: number } | null): string =>
    node ? source.slice(node.start, node.end) : '';

  return program.body.flatMap((statement): MathExport[] => {
    if (statement.type !== 'ExportNamedDeclaration' || !statement.declaration) return [];
    const { declaration } = statement;
    const doc = text(
      comments.find(
        ({ end, value }) =>
          value.startsWith('*') && end <= statement.start && !source.slice(end, statement.start).trim(),
      ),
    );
    const base = {
      family: file.replace(/\.ts$/, ''),
      doc,
      cpuOnly: /@cpuOnly([^]*?)\*\//
        .exec(doc)?.[1]
        .replace(/\s*\n\s*\*?/g, ' ')
        .trim(),
      typeParameters: [],
      parameters: [],
      returnType: '',
    };
    if (declaration.type === 'VariableDeclaration') {
      return declaration.declarations.map(({ id }) => ({
        ...base,
        kind: 'constant',
        name: text(id).split(':')[0],
      }));
    }
    const name = text(declaration.id);
    if (declaration.type !== 'FunctionDeclaration' && declaration.type !== 'TSDeclareFunction')
      return [{ ...base, kind: 'type', name }];
    const parameters = declaration.params.map((node) => ({
      name: /\w+/.exec(text(node))![0],
      text: text(node),
    }));
    const typeParameters = declaration.typeParameters?.params.map(text) ?? [];
    return [
      {
        ...base,
        kind: 'function',
        name,
        typeParameters,
        parameters,
        returnType: text(declaration.returnType),
      },
    ];
  });
}

/** Everything that `twinmath` exports. */
export function readMath(): MathExport[] {
  const all = sourcesIn('src/math', '.ts')
    .filter((file) => file !== 'index.ts' && file !== 'f64.ts')
    .flatMap((file) => readExports('src/math', file));
  const repeated = all.find(({ name }, i) => name === all[i + 1]?.name);
  if (repeated)
    throw new SyntaxError(
      `src/math/${repeated.family}.ts: ${repeated.name} has overloads; use a type parameter`,
    );
  return all;
}
