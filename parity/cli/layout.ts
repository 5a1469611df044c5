import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { isSnippet } from '../../src/wgsl/snippet.ts';
import { messageOf } from '../report/text.ts';
import { colors } from './colors.ts';

async function readSources(files: readonly string[]): Promise<Map<string, string>> {
  const sources = new Map<string, string>();
  // A file that is named twice would clash with its own declarations.
  for (const file of new Map(files.map((name) => [resolve(name), name])).values()) {
    try {
      sources.set(file, new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file)));
    } catch (error) {
      throw new Error(`cannot read ${file}: ${messageOf(error)}`, { cause: error });
    }
  }
  return sources;
}

/** The declarations that the sources import from twinmath, as they may under the Vite plugin. */
async function importedDeclarations(sources: ReadonlyMap<string, string>): Promise<string> {
  const { link, ...snippets } = await import('../../src/wgsl/index.ts');
  const { SceneInstance } = await import('../../src/operations/scene/snippets.ts');
  const imports = [...sources.values()].flatMap((text) => text.match(/\bimport\s+twinmath\s*::[^;]*/g) ?? []);
  const names = new Set(imports.join(' ').match(/\w+/g));
  return link(
    [...Object.values(snippets), SceneInstance].flatMap((value) =>
      isSnippet(value) && names.has(value.name) ? [value] : [],
    ),
  );
}

export function addLayoutCommand(program: Command): void {
  program
    .command('layout')
    .description("print each struct's offsets, sizes and padding, and check that uniforms are portable")
    .argument('<files...>', 'WGSL files, which may use what the others declare')
    .action(async (files: string[]) => {
      const { reportLayouts } = await import('../../src/layout/source/report.ts');
      const sources = await readSources(files);
      sources.set('(twinmath)', await importedDeclarations(sources));
      const reports = reportLayouts(sources).slice(0, -1);
      for (const { file, tables } of reports)
        console.log(`${colors.bold(file)}\n\n${tables.join('\n\n') || 'no structs to show'}\n`);
      const problems = reports.flatMap((report) => report.problems);
      for (const { file, line, cause } of problems) console.error(`${file}:${line}: ${cause}`);
      if (problems.some(({ kind }) => kind === 'unreadable'))
        throw new Error('some layouts could not be read');
      process.exitCode = problems.length > 0 ? 1 : 0;
    });
}
