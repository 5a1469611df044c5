import { describe, expect, test } from 'vitest';
import { device } from '../harness/testing/gpu.ts';
import { families, formatReport, operations, runParity } from './index.ts';

const seed = Number(process.env.PARITY_SEED ?? 1);
const cases = Number(process.env.PARITY_CASES ?? 4096);

describe.each(Object.entries({ ...families, operations }).filter(([, list]) => list.length > 0))(
  '%s on Dawn',
  (_, mirrors) => {
    test.each(mirrors.map((mirror) => [mirror.name, mirror] as const))('%s', async (_, mirror) => {
      const report = await runParity(device, [mirror], { seed, cases });
      expect(report.passed, formatReport(report)).toBe(true);
    });
  },
);
