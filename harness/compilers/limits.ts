// The floors and ceilings that every shader is held to. They have headroom, so that only a real loss fails.

import type { Figures, TargetName } from './targets.ts';

/** `waves` is a floor, and the rest are ceilings. */
type Limits = Partial<Record<TargetName, Partial<Figures>>>;

/** RDNA2 has room for 32 waves, and GCN4 for 10. Mali has few registers, and spills a little in most long shaders. */
const DEFAULTS: Limits = {
  RDNA2: { waves: 10, spills: 8, scratch: 0 },
  GCN4: { waves: 2, spills: 8, scratch: 0 },
  Adreno: { spills: 8 },
  Mali: { spills: 20 },
};

/** What takes the place of a default, or adds to them, for the rows whose titles match. */
const EXCEPTIONS: readonly (readonly [titles: RegExp, limits: Limits])[] = [
  // A search keeps its stack in memory on purpose, since in registers it would halve the waves.
  [
    /^bvh/,
    { RDNA2: { scratch: 80_000 }, GCN4: { scratch: 80_000 }, Adreno: { spills: 320 }, Mali: { spills: 40 } },
  ],
  // These compare every pair of features of two shapes.
  [/^(sweepCapsuleTriangle|segmentTriangleClosestPoints)$/, { RDNA2: { waves: 6 }, Mali: { spills: 60 } }],
  // These are bound by memory, so a lane's loads must be under way together.
  [/^(sort|scan|compact|cullMark|boundsOf)/, { RDNA2: { waits: 4 } }],
  // These would take over twice the loads if they read their vectors a word at a time.
  [/^map \(skin/, { RDNA2: { loads: 32 } }],
  [/^animationLayer/, { RDNA2: { loads: 64 } }],
  // It is half as much again as the function alone.
  [/^map \(mat4Multiply\)/, { RDNA2: { vector: 115 } }],
];

/** A sentence for each limit that the shader with that title is past. */
export function breachesOf(title: string, target: TargetName, figures: Figures): string[] {
  const [, exception] = EXCEPTIONS.find(([titles]) => titles.test(title)) ?? [];
  const limits = Object.entries({ ...DEFAULTS[target], ...exception?.[target] }) as [keyof Figures, number][];
  return limits.flatMap(([key, limit]) => {
    const figure = figures[key]!;
    if (key === 'waves') return figure < limit ? `waves is ${figure}, and the floor is ${limit}` : [];
    return figure > limit ? `${key} is ${figure}, and the ceiling is ${limit}` : [];
  });
}
