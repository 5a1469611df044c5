import { basename, dirname } from 'node:path';
import { WgslParser } from 'wgsl_reflect/wgsl_reflect.module.js';
import type { Snippet } from '../../../src/wgsl/snippet.ts';
import { isReference, tokenize } from '../../../src/core/tokens.ts';
import { read, sourcesIn } from './files.ts';

/** A module-scope declaration in `shaders/`. Those whose names start with an underscore are private. */
export interface Declaration extends Snippet {
  /** The path in `shaders/`, without its extension. */
  readonly family: string;
  readonly kind: string;
  readonly isPublic: boolean;
  readonly dependencies: Declaration[];
}

function declarationsIn(file: string): Declaration[] {
  const source = read(`shaders/${file}`).replaceAll('\r\n', '\n');
  try {
    return new WgslParser().parse(source).map((node) => {
      const name = String(Reflect.get(node, 'name'));
      const code = source.slice(node.start, node.end).replace(/\s*\/\/.*/g, '');
      return {
        name,
        code,
        dependencies: [],
        family: file.replace(/\.wgsl$/, ''),
        kind: node.astNodeType,
        isPublic: !name.startsWith('_'),
      };
    });
  } catch (cause) {
    throw new SyntaxError(`shaders/${file}: ${String(cause)}`, { cause });
  }
}

/** The family of the constants that are made from TypeScript, and are in no file. */
export const OFFSETS_FAMILY = 'operations/offsets';

/** Each number that a structure's `offsets.ts` exports. `NODE_WORDS` in the folder `bvh` is `_BVH_NODE_WORDS`. */
async function offsetsIn(file: string): Promise<Declaration[]> {
  const folder = basename(dirname(file));
  const numbers: Record<string, number> = await import(/* @vite-ignore */ `../../../src/structures/${file}`);
  return Object.entries(numbers).map(([key, value]) => {
    const name = `_${folder.toUpperCase()}_${key}`;
    const code = `const ${name} = ${value};`;
    return { name, code, dependencies: [], family: OFFSETS_FAMILY, kind: 'const', isPublic: false };
  });
}

const OFFSETS = (await Promise.all(sourcesIn('src/structures', '/offsets.ts', true).map(offsetsIn))).flat();

/** The names that a declaration may be referring to. */
export function referencesOf({ code, kind, name }: Declaration): Set<string> {
  const tokens = tokenize(code);
  return new Set(
    tokens
      .filter(({ text }, i) => text !== name && isReference(tokens, i, kind === 'struct'))
      .map(({ text }) => text),
  );
}

/** Every declaration in `shaders/`, file by file and in order, and then the structures' offsets. */
export function readShaders(): Declaration[] {
  const declarations = [...sourcesIn('shaders', '.wgsl', true).flatMap(declarationsIn), ...OFFSETS];
  const byName = new Map(declarations.map((declaration) => [declaration.name, declaration]));
  for (const declaration of declarations) {
    const twin = byName.get(declaration.name)!;
    if (twin !== declaration)
      throw new Error(
        `${declaration.name} is in both shaders/${declaration.family}.wgsl and shaders/${twin.family}.wgsl`,
      );
    declaration.dependencies.push(
      ...[...referencesOf(declaration)].flatMap((name) => byName.get(name) ?? []),
    );
  }
  return declarations;
}
