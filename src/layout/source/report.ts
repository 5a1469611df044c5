import { formatLayout } from '../table.ts';
import type { StructSchema } from '../types.ts';
import { type UniformProblem, uniformProblems } from './bindings.ts';
import { crossCheck } from './cross-check.ts';
import { WgslError } from './cursor.ts';
import { attempt, WgslModule } from './module.ts';

export interface LayoutReport {
  readonly file: string;
  /** A table for each struct, or the reason why it has no layout. */
  readonly tables: readonly string[];
  /** Uniforms that are not portable, and structs and bindings that could not be read. */
  readonly problems: readonly UniformProblem[];
}

function reportOn(module: WgslModule, file: string): LayoutReport {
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
  return { file, tables, problems };
}

/** Every struct and buffer binding in each source, by file name. A file may use what another one declares. */
export function reportLayouts(sources: ReadonlyMap<string, string>): LayoutReport[] {
  const modules: WgslModule[] = [];
  for (const [file, text] of sources) modules.push(new WgslModule(text, file, modules));
  return [...sources.keys()].map((file, i) => reportOn(modules[i], file));
}
