// Lets a module of mirrors import a shader file, as it could under Vite.

import type { JitiOptions } from 'jiti';
import { linkShader } from '../../src/adapters/vite/link.ts';
import { SHADER_EXTENSION, ShaderModules } from '../../src/adapters/vite/modules.ts';
import { readText } from './shader-files.ts';

/**
 * jiti drops a `?raw`, so the text decides. Plain WGSL stays as it is: it may be only part of a shader, and its line
 * numbers still hold. A file that names another module is linked, with the Vite plugin's default options.
 */
function codeOf(file: string, text: string): string {
  if (!/\b(?:twinmath|package|super)::/.test(text)) return text;
  const { code, errors } = linkShader(new ShaderModules(process.cwd(), file, text), {});
  if (errors.length === 0) return code;
  const lines = errors.map(
    (at) => `${at.file}:${at.text.slice(0, at.offset).split('\n').length}: ${at.cause}`,
  );
  throw new Error(lines.join('\n'));
}

/** The options of a jiti, changed so that a shader file's default export is its code. */
export function withShaders(options: JitiOptions): JitiOptions {
  return {
    ...options,
    extensions: [...options.extensions!, '.wgsl', '.wesl'],
    transform(input) {
      const { filename = '' } = input;
      if (!SHADER_EXTENSION.test(filename)) return options.transform!(input);
      const code = codeOf(filename, readText(filename));
      return options.transform!({ ...input, source: `export default ${JSON.stringify(code)};` });
    },
  };
}
