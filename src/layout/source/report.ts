import { formatLayout } from '../table.ts';
import type { StructSchema } from '../types.ts';
import { type UniformProblem, uniformProblems } from './bindings.ts';
import { crossCheck } from './cross-check.ts';
import { WgslError } from './cursor.ts';
import { attempt } from './module.ts';
import type { ProjectFile } from './project.ts';

export interface LayoutReport {
  readonly file: string;
  /** A table for each struct, or the reason why it has no layout. */
  readonly tables: readonly string[];
  /** Uniforms that are not portable, and structs and bindings that could not be read. */
  readonly problems: readonly UniformProblem[];
}

/** Every struct and buffer binding in a file. */
export function reportLayouts(module: ProjectFile): LayoutReport {
  const problems = uniformProblems(module);
  const addProblem = (subject: string, { file: where, line, cause }: WgslError): void => {
    problems.push({ kind: 'unreadable', file: where, line, cause: `${subject}: ${cause}` });
  };
  const checked = new Set<StructSchema>();
  const tables = module.structs.flatMap((declaration) => {
    const subject = `struct ${declaration.name}`;
    const table = attempt(() => {
      const schema = module.resolve(declaration) as StructSchema;
      crossCheck(schema, checked);
      return formatLayout(schema);
    });
    if (!(table instanceof WgslError)) return [table];
    if (table.noLayout) return [`${subject}: no layout, since ${table.cause}`];
    addProblem(subject, table);
    return [];
  });
  for (const binding of module.bindings) {
    const type = binding.space === 'storage' && attempt(() => module.typeOf(binding));
    if (type instanceof WgslError) addProblem(`var<storage> ${binding.name}`, type);
  }
  return { file: module.source.file!, tables, problems };
}
