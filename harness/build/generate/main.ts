// Derives everything that is not written by hand from src, shaders and parity.

import { signatureOf } from '../../../src/wgsl/signature.ts';
import { emitEngines } from './engines.ts';
import { emitEntries } from './entries.ts';
import { emitF64 } from './f64.ts';
import { emit } from './files.ts';
import { emitKernels } from './kernels.ts';
import { emitBulk } from './loops.ts';
import { emitParityLists } from './parity-lists.ts';
import { readMath } from './read-math.ts';
import { readShaders } from './read-shaders.ts';
import { emitSignatures } from './signatures.ts';
import { emitSnippets } from './snippets.ts';
import { emitWasm } from './wasm.ts';

const math = readMath();
const declarations = readShaders();

const families = new Set(math.map(({ family }) => family));
emit(
  'src/math/families.generated.ts',
  [...families].map((family) => `export * from './${family}.ts';`),
);
emitF64(math);
emitSnippets(declarations, math);
emitEngines(declarations, math);
const mirrors = declarations.filter(({ kind, isPublic }) => kind === 'function' && isPublic);
const onLoops = await emitWasm(mirrors);
const signatures = mirrors.map(signatureOf);
emitSignatures(declarations, signatures);
emitBulk(
  signatures,
  math,
  mirrors.map(({ name }) => name).filter((name) => !(name in onLoops)),
);
emitKernels(declarations);
emitEntries();
emit('harness/build/on-loops.generated.ts', [
  '/** The mirrors that have no SIMD kernel in `twinmath/bulk`, each with the reason. */',
  `export const onLoops: Readonly<Record<string, string>> = ${JSON.stringify(onLoops)};`,
]);
emitParityLists();
