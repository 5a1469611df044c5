import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Plugin } from 'vite';
import { mustBe } from '../core/describe.ts';
import { checkKeys, isRecord } from '../core/options.ts';
import { checkInstalled } from './installed.ts';
import { linkShader, type Problem } from './vite/link.ts';
import { SHADER_EXTENSION, ShaderModules } from './vite/modules.ts';

/** The options of the Vite plugin. */
export interface TwinmathOptions {
  /** The folder that `package::` names, from Vite's root. By default it is that root. */
  readonly shaderRoot?: string;
  /** The flags that WESL's `@if` reads. */
  readonly conditions?: Readonly<Record<string, boolean>>;
}

/** Queries with which Vite gives the file itself. */
const UNTOUCHED = /(?:^|&)(?:raw|url|inline|no-inline)\b/;

interface Report {
  readonly message: string;
  readonly loc: { file: string; line: number; column: number };
  readonly frame: string;
}

function reportOf({ file, text, offset, cause }: Problem): Report {
  const before = text.slice(0, offset).split('\n');
  const [line, column] = [before.length, before.at(-1)!.length + 1];
  const margin = `${line} | `;
  const indent = (margin + before.at(-1)!).replace(/[^\t]/g, ' ');
  return {
    message: `${file}:${line}:${column}: ${cause}`,
    loc: { file, line, column },
    frame: `${margin}${text.split('\n')[line - 1]}\n${indent}^`,
  };
}

/**
 * The Vite plugin. It lets `.wgsl` and `.wesl` files import from twinmath and from each other, in WESL's syntax.
 * Importing such a file gives the linked WGSL. A uniform whose layout is not portable fails the build.
 */
export function twinmath(options: TwinmathOptions = {}): Plugin {
  checkInstalled('vite');
  checkKeys('twinmath: options', options, ['shaderRoot', 'conditions']);
  const { shaderRoot = '.', conditions = {} } = options;
  // A list, a Map or the string 'false' would set no flag, or the wrong one.
  if (!isRecord(conditions))
    throw new TypeError(mustBe('twinmath: conditions', conditions, 'an object, such as { shadows: true }'));
  for (const [flag, value] of Object.entries(conditions))
    if (typeof value !== 'boolean' && value !== undefined)
      throw new TypeError(mustBe(`twinmath: conditions.${flag}`, value, 'true or false'));
  let root = '';
  /** For each shader, the files that its last link looked for. */
  const sought = new Map<string, ReadonlySet<string>>();
  return {
    name: 'twinmath',
    enforce: 'pre',

    configResolved(config) {
      root = resolve(config.root, shaderRoot);
    },

    transform(text, id) {
      const [file, query = ''] = id.split('?');
      if (!SHADER_EXTENSION.test(file) || UNTOUCHED.test(query)) return undefined;
      const modules = new ShaderModules(root, file, text);
      const { code, errors, warnings } = linkShader(modules, conditions);
      sought.set(file, modules.files);
      for (const imported of modules.files) if (existsSync(imported)) this.addWatchFile(imported);
      for (const warning of warnings) this.warn(reportOf(warning));
      if (errors.length > 0) {
        const reports = errors.map(reportOf);
        const message = reports.map((report) => report.message).join('\n');
        this.error({ ...reports[0], id: reports[0].loc.file, message });
      }
      return { code: `export default ${JSON.stringify(code)};`, map: { mappings: '' }, moduleType: 'js' };
    },

    // Vite's own graph lacks the imports of a shader that failed, and files that did not exist yet.
    hotUpdate({ file, modules }) {
      const shaders = [...sought].filter(([, files]) => files.has(resolve(file)));
      if (shaders.length === 0) return undefined;
      const { moduleGraph } = this.environment;
      return [
        ...modules,
        ...shaders.flatMap(([shader]) => [...(moduleGraph.getModulesByFile(shader) ?? [])]),
      ];
    },
  };
}

export default twinmath;
