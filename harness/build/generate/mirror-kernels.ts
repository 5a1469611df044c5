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

async function compile(source: string, name: string): Promise<{ module?: string; missing?: string }> {
  const { compileKernel, NoSimdError } = await import('../simd/compile.ts');
  try {
    return { module: compileKernel(source, name) };
  } catch (cause) {
    if (cause instanceof NoSimdError) return { missing: cause.missing };
    throw new Error(`${name} does not compile to SIMD. Lines count from the start of link([${name}])`, {
      cause,
    });
  }
}

export async function mirrorKernels(
  mirrors: readonly Snippet[],
  byHand: Readonly<Record<string, string>>,
): Promise<MirrorKernels> {
  const compiler = hashOf(
    ['harness/build/simd', 'src/compile', 'src/wgsl/tree'].flatMap((folder) =>
      sourcesIn(folder, '.ts').map((file) => read(`${folder}/${file}`)),
    ),
  );
  const kernels: MirrorKernels = { modules: { ...byHand }, onLoops: {} };
  for (const mirror of mirrors) {
    const { name } = mirror;
    if (name in byHand) continue;
    const source = link([mirror]);
    const { module, missing } = await cached(`kernel-${name}`, [compiler, source], () =>
      compile(source, name),
    );
    if (module) kernels.modules[name] = module;
    else kernels.onLoops[name] = `It needs \`${missing}\`, which Wasm SIMD lacks.`;
    if (FASTER_AS_LOOPS.includes(name)) kernels.onLoops[name] = 'It is faster than the SIMD kernel.';
  }
  return kernels;
}
