import { closureOf } from '../../../src/wgsl/snippet.ts';
import { signatureOf } from '../../../src/wgsl/signature.ts';
import { argumentType, resultType } from './array-types.ts';
import { emit } from './files.ts';
import { minify } from './minify.ts';
import type { MathExport } from './read-math.ts';
import type { Declaration } from './read-shaders.ts';

function snippetType(declaration: Declaration): string {
  if (declaration.kind !== 'function' || !declaration.isPublic) return 'Snippet';
  const { parameters, result } = signatureOf(declaration);
  const args = parameters.map(({ name, type }) => `${name}: ${argumentType(declaration.name, type)}`);
  return `FunctionSnippet<[${args.join(', ')}], ${resultType(declaration.name, result)}>`;
}

/** One plain object per declaration, so that a bundler keeps only those that are reached. */
export function emitSnippets(declarations: readonly Declaration[], math: readonly MathExport[]): void {
  const docs = new Map(math.map(({ name, doc }) => [name, doc]));
  emit('src/wgsl/declarations.generated.ts', [
    "import type { ArrayInput } from '../arrays/types.ts';",
    "import type * as math from '../math/index.ts';",
    "import type { FunctionSnippet, Snippet } from './snippet.ts';",
    // Reading a private name from the code spares a bundle a second copy of it.
    'const ofKernels = (code: string, ...dependencies: Snippet[]): Snippet => ({ name: /_\\w+/.exec(code)![0], code, dependencies });',
    ...(closureOf(declarations) as Declaration[]).flatMap((declaration) => {
      const { name, code, family, isPublic } = declaration;
      const dependencies = declaration.dependencies.map((next) => next.name);
      const value =
        family.startsWith('operations/') && !isPublic
          ? `/* @__PURE__ */ ofKernels(${[JSON.stringify(minify(code)), ...dependencies].join(', ')})`
          : `{ name: '${name}', code: ${JSON.stringify(code)}, dependencies: [${dependencies.join(', ')}] }`;
      return [docs.get(name) ?? '', `export const ${name}: ${snippetType(declaration)} = ${value};`];
    }),
  ]);
  const names = declarations.filter(({ isPublic }) => isPublic).map(({ name }) => name);
  emit('src/wgsl/snippets.generated.ts', [
    `export { ${names.join(', ')} } from './declarations.generated.ts';`,
  ]);
}
