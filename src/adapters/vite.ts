import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Plugin } from 'vite';
import { mustBe } from '../core/describe.ts';
import { checkKeys, isRecord } from '../core/options.ts';
import { checkInstalled } from './installed.ts';
import { compileShader } from './vite/cpu.ts';
import { linkShader, type Problem } from './vite/link.ts';
import { SHADER_EXTENSION, ShaderModules } from './vite/modules.ts';

/** The options of the Vite plugin. */
export interface TwinmathOptions {
  /** The folder that `package::` names, from Vite's root. By default it is that root. */
  readonly shaderRoot?: string;
  /** The flags that WESL's `@if` reads. By default none is set. */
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

function errorOf(problems: readonly Problem[]): Report & { readonly id: string } {
  const reports = problems.map(reportOf);
  return {
    ...reports[0],
    id: reports[0].loc.file,
    message: reports.map(({ message }) => message).join('\n'),
  };
}

/**
 * The Vite plugin. It lets `.wgsl` and `.wesl` files import from twinmath and from each other, in WESL's syntax.
 * Importing such a file gives the linked WGSL. A uniform whose layout is not portable fails the build. With `?cpu`
 * after its name, it gives the file's functions as `compileSnippet` would, but compiled at build time. `?cpu&f32`
 * rounds them as f32.
 *
 * A declaration of yours that hides a built-in, such as `dot`, also fails the build if the imported code calls that
 * built-in.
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
  /** For each `?cpu` module, what is wrong with each function that cannot be compiled. */
  const refused = new Map<string, ReadonlyMap<string, Problem>>();
  return {
    name: 'twinmath',
    enforce: 'pre',

    configResolved(config) {
      root = resolve(config.root, shaderRoot);
    },

    // A build would say that a file which is not UTF-8 does not exist, if its import has a query.
    load(id) {
      const [file, query] = id.split('?');
      const isCompiled = SHADER_EXTENSION.test(file) && new URLSearchParams(query).has('cpu');
      if (!isCompiled || this.environment.mode !== 'build' || !existsSync(file)) return undefined;
      this.addWatchFile(file);
      return readFileSync(file, 'utf8');
    },

    transform(text, id) {
      const [file, query = ''] = id.split('?');
      if (!SHADER_EXTENSION.test(file) || UNTOUCHED.test(query)) return undefined;
      const modules = new ShaderModules(root, file, text);
      const { map, errors, warnings } = linkShader(modules, conditions);
      sought.set(file, modules.files);
      for (const imported of modules.files) if (existsSync(imported)) this.addWatchFile(imported);
      for (const warning of warnings) this.warn(reportOf(warning));
      if (!map || errors.length > 0) return this.error(errorOf(errors));
      const flags = new URLSearchParams(query);
      if (!flags.has('cpu'))
        return {
          code: `export default ${JSON.stringify(map.dest.text)};`,
          map: { mappings: '' },
          moduleType: 'js',
        };
      const { code, sourceMap, names, problems } = compileShader(
        modules.entry,
        map,
        flags.has('f32') ? 'f32' : 'f64',
      );
      if (problems.size > 0 && problems.size >= names.length) this.error(errorOf([...problems.values()]));
      refused.set(id, problems);
      return { code, map: sourceMap, moduleType: 'js' };
    },

    // A shader also has entry points and functions that use its bindings. Those are a fault only if they are imported.
    renderChunk(_code, { modules }) {
      const problems = Object.entries(modules).flatMap(([id, { renderedExports }]) =>
        renderedExports.flatMap((name) => refused.get(id)?.get(name) ?? []),
      );
      if (problems.length > 0) this.error(errorOf(problems));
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
