// The three kernels, each with a bug.

import type { KernelMirror } from 'twinmath/parity';
import { blur } from './blur.parity.ts';
import { histogram } from './histogram.parity.ts';
import { particleStep } from './particles.parity.ts';

const plant = (mirror: KernelMirror, right: string, wrong: string): KernelMirror => ({
  ...mirror,
  code: mirror.code.replace(right, wrong),
});

export const planted = [
  plant(particleStep, 'p.age += params.dt', 'p.age += params.drag'),
  plant(blur, 'id.xy >= size', 'id.xy >= size - 1u'),
  plant(histogram, 'atomicAdd(&bins[lane]', 'atomicMax(&bins[lane]'),
];
