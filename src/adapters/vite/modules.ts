import { existsSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { type ModuleResolver, parseSrcModule, type WeslAST } from 'wesl/core';
import { weslBundle } from '../wesl.ts';

export const LIBRARY = weslBundle.name;
export const SHADER_EXTENSION = /\.w[eg]sl$/;

function parse(modulePath: string, debugFilePath: string, text: string): WeslAST {
  const src = text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  return parseSrcModule({ modulePath, debugFilePath, src }, { keepComments: false });
}

let library: WeslAST | undefined;

/** The modules of one link: a shader, the files that it imports, and twinmath. */
export class ShaderModules implements ModuleResolver {
  readonly entry: WeslAST;
  /** Every file that was looked for, found or not. A change to any of them may change the result. */
  readonly files = new Set<string>();
  private readonly root: string;
  private readonly parsed = new Map<string, WeslAST>();

  /** `root` is the folder that `package::` names. */
  constructor(root: string, file: string, text: string) {
    this.root = root;
    const parts = relative(root, file).replace(SHADER_EXTENSION, '').split(sep);
    this.entry = parse(['package', ...parts].join('::'), file, text);
    this.parsed.set(this.entry.srcModule.modulePath, this.entry);
  }

  /** The files that may hold one of the user's modules, in order of preference. */
  candidates(modulePath: string): string[] {
    const [owner, ...parts] = modulePath.split('::');
    if (owner !== 'package' || parts.length === 0) return [];
    return ['.wesl', '.wgsl'].map((extension) => join(this.root, ...parts) + extension);
  }

  resolveModule(modulePath: string): WeslAST | undefined {
    if (modulePath === LIBRARY) return (library ??= parse(LIBRARY, LIBRARY, weslBundle.modules['lib.wgsl']));
    if (!this.parsed.has(modulePath)) {
      const candidates = this.candidates(modulePath);
      for (const candidate of candidates) this.files.add(candidate);
      const file = candidates.find(existsSync);
      if (file) this.parsed.set(modulePath, parse(modulePath, file, readFileSync(file, 'utf8')));
    }
    return this.parsed.get(modulePath);
  }
}
