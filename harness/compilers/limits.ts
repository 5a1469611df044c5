// The floors and ceilings that every shader is held to. They have headroom, so that only a real loss fails.

import type { Figures, TargetName } from './targets.ts';

/** `waves` is a floor, and the rest are ceilings. */
export type Limit = Partial<Pick<Figures, 'waves' | 'registers' | 'spills' | 'scratch'>>;

const DEFAULTS: Readonly<Record<TargetName, Limit>> = {
  RDNA2: { waves: 10, spills: 0, scratch: 0 },
  GCN4: { waves: 2, spills: 0, scratch: 0 },
  Adreno: { spills: 0 },
  Mali: { spills: 0 },
};

interface Exception extends Partial<Record<TargetName, Limit>> {
  /** The kernels and mirrors that it is for. */
  readonly names: RegExp;
}

const EXCEPTIONS: readonly Exception[] = [];

/** A sentence for each limit that a shader of that name is past. */
export function breachesOf(name: string, target: TargetName, figures: Figures): string[] {
  const exception = EXCEPTIONS.find(({ names }) => names.test(name));
  const limits = Object.entries({ ...DEFAULTS[target], ...exception?.[target] }) as [keyof Limit, number][];
  return limits
    .filter(([key, limit]) => (key === 'waves' ? figures[key]! < limit : figures[key]! > limit))
    .map(
      ([key, limit]) =>
        `${key} is ${figures[key]}, and the ${key === 'waves' ? 'floor' : 'ceiling'} is ${limit}`,
    );
}
