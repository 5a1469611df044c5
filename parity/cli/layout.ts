import type { Command } from 'commander';
import { colors } from './colors.ts';

export function addLayoutCommand(program: Command): void {
  program
    .command('layout')
    .description("print each struct's offsets, sizes and padding, and check that uniforms are portable")
    .argument('<files...>', 'WGSL or WESL files, which may use what they import or what the others declare')
    .option(
      '--root <folder>',
      'the folder that package:: names (default: the one above a file that has its import)',
    )
    .action(async (files: string[], { root }: { root?: string }) => {
      const { reportLayouts } = await import('../../src/layout/source/report.ts');
      const { readShaderFiles } = await import('./shader-files.ts');
      const reports = readShaderFiles(files, root).map(reportLayouts);
      for (const { file, tables } of reports)
        console.log(`${colors.bold(file)}\n\n${tables.join('\n\n') || 'no structs to show'}\n`);
      const problems = reports.flatMap((report) => report.problems);
      for (const { file, line, cause } of problems) console.error(`${file}:${line}: ${cause}`);
      if (problems.some(({ kind }) => kind === 'unreadable'))
        throw new Error('some layouts could not be read');
      process.exitCode = problems.length > 0 ? 1 : 0;
    });
}
