import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../build/generate/files.ts';
import { partsOf } from './pages.ts';

/** Runs the first sample on a page that has `marker` in it, as it stands, and gives its exports. */
export async function importRecipe(page: string, marker: string): Promise<unknown> {
  const { text } = partsOf(page, 'code').find((part) => part.text.includes(marker))!;
  // Inside the repository, so that imports resolve as they do for our own code.
  mkdirSync(join(ROOT, 'out'), { recursive: true });
  const folder = mkdtempSync(join(ROOT, 'out/recipe-'));
  try {
    writeFileSync(join(folder, 'tsconfig.json'), '{ "extends": "../../tsconfig.json", "include": ["*.ts"] }');
    writeFileSync(join(folder, 'recipe.ts'), text);
    return await import(join(folder, 'recipe.ts'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
