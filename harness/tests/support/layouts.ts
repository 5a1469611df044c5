import { expect } from 'vitest';
import { ProjectFile } from '../../../src/layout/source/project.ts';
import { reportLayouts } from '../../../src/layout/source/report.ts';

/** Holds modules that the dispatcher compiled to the check of `twinmath layout`. */
export function expectSoundLayouts(codes: ReadonlySet<string>): void {
  for (const code of codes) {
    const { tables, problems } = reportLayouts(new ProjectFile(code, 'module'));
    expect(problems, code).toEqual([]);
    expect(tables, code).toHaveLength(code.match(/^struct /gm)?.length ?? 0);
  }
  expect([...codes].filter((code) => code.includes('var<uniform> _params')).length).toBeGreaterThan(5);
}
