// How a structure in one storage buffer is offered to users' own shaders.

import { checkWhole } from '../core/options.ts';
import type { Snippet } from '../wgsl/snippet.ts';
import { COMPUTE_STAGE, FRAGMENT_STAGE } from './flags.ts';

/** The layout of a bind group that has the buffer at binding 0. */
export function layoutForShaders(device: GPUDevice, label: string): GPUBindGroupLayout {
  return device.createBindGroupLayout({
    label,
    entries: [
      { binding: 0, visibility: FRAGMENT_STAGE | COMPUTE_STAGE, buffer: { type: 'read-only-storage' } },
    ],
  });
}

/** Declares the buffer as an array of vec4u, at the group and binding that a user gave to `snippets`. */
export function variableAt(name: string, group: unknown, binding: unknown): Snippet {
  const place = `@group(${checkWhole('snippets: group', group)}) @binding(${checkWhole('snippets: binding', binding)})`;
  return { name, code: `${place} var<storage> ${name}: array<vec4u>;`, dependencies: [] };
}

/** A function of that name. `rest` is its code from the parameters on. */
export function functionOf(name: string, rest: string, ...dependencies: Snippet[]): Snippet {
  return { name, code: `fn ${name}${rest}`, dependencies };
}
