import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build, type Rolldown } from 'vite';
import { ROOT } from '../../build/generate/files.ts';

export interface Bundle {
  readonly code: string;
  readonly gzipped: number;
  /** The files that gave it any code. */
  readonly modules: readonly string[];
}

/** What a game ships of a module with this source: a production build. */
export async function bundleOf(source: string, { minify = true } = {}): Promise<Bundle> {
  const input = join(ROOT, 'harness/game.ts');
  const { output } = (await build({
    configFile: false,
    logLevel: 'silent',
    resolve: { tsconfigPaths: true },
    plugins: [
      {
        name: 'game',
        enforce: 'pre',
        resolveId: (id) => (id === input ? id : undefined),
        load: (id) => (id === input ? source : undefined),
      },
    ],
    build: {
      write: false,
      minify,
      modulePreload: false,
      rolldownOptions: { input, preserveEntrySignatures: 'strict' },
    },
  })) as Rolldown.RolldownOutput;
  const { code, modules } = output[0];
  return {
    code,
    gzipped: gzipSync(code, { level: 9 }).length,
    modules: Object.keys(modules).filter((id) => modules[id].renderedLength > 0),
  };
}
