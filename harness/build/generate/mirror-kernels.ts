// Gives each mirror a SIMD kernel, compiled from its WGSL, unless src/operations/map/cpu/simd.as.ts has one by its name.

import { link } from '../../../src/wgsl/link.ts';
import type { Snippet } from '../../../src/wgsl/snippet.ts';
import { cached, hashOf } from './cache.ts';
import { read, sourcesIn } from './files.ts';

/** Mirrors whose kernels lose to their loops in Node or Chromium. The `functions` benchmark goes on timing both. */
const FASTER_AS_LOOPS: readonly string[] = [
  'mat3Inverse',
  'mat3IsInvertible',
  'mat3NormalFromMat4',
  'mat4Inverse',
  'mat4InverseAffine',
  'mat4IsInvertible',
  'pcg32Advance',
  'pcg32AdvanceWide',
  'triangleBarycentric',
];

export interface MirrorKernels {
  /** Each kernel's module, in base 64. */
  readonly modules: Record<string, string>;
  /** For each mirror that stays on its plain loop, the reason. */
  readonly onLoops: Record<string, string>;
}

/** On the CPU these pack NaN as 0, as docs/formats.md promises. */
const PACKS_NAN_AS_ZERO = /^pack(?!Half)/;

async function compile(source: string, name: string): Promise<string> {
  const { compileKernel } = await import('../../../src/compile/simd/kernel.ts');
  const { TypedModule } = await import('../../../src/wgsl/tree/module.ts');
  try {
    return compileKernel(new TypedModule(source).function(name), { nanAsZero: PACKS_NAN_AS_ZERO.test(name) })
      .base64;
  } catch (cause) {
    throw new Error(`${name} does not compile to SIMD. Lines count from the start of link([${name}])`, {
      cause,
    });
  }
}

export async function mirrorKernels(
  mirrors: readonly Snippet[],
  byHand: Readonly<Record<string, string>>,
): Promise<MirrorKernels> {
  const compiler = hashOf([
    read('harness/build/generate/mirror-kernels.ts'),
    read('src/arrays/packing.ts'),
    ...['src/compile', 'src/wgsl/tree', 'src/layout'].flatMap((folder) =>
      sourcesIn(folder, '.ts', true).map((file) => read(`${folder}/${file}`)),
    ),
  ]);
  const kernels: MirrorKernels = { modules: { ...byHand }, onLoops: {} };
  for (const mirror of mirrors) {
    const { name } = mirror;
    if (name in byHand) continue;
    const source = link([mirror]);
    kernels.modules[name] = await cached(`kernel-${name}`, [compiler, source], () => compile(source, name));
    if (FASTER_AS_LOOPS.includes(name)) kernels.onLoops[name] = 'It is faster than the SIMD kernel.';
  }
  return kernels;
}
