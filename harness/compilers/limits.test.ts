// The command itself proves on each run that a real spill is seen. These are the rules that need no driver.

import { expect, test } from 'vitest';
import { breachesOf } from './limits.ts';
import { driftsOf } from './sizes.ts';

const lean = { instructions: 100, waves: 32, spills: 0, scratch: 0, waits: 9 };

test('a shader fails below its floor and above its ceilings', () => {
  expect(breachesOf('newKernel', 'RDNA2', lean)).toEqual([]);
  expect(breachesOf('newKernel', 'RDNA2', { ...lean, waves: 6, scratch: 1024 })).toEqual([
    'waves is 6, and the floor is 10',
    'scratch is 1024, and the ceiling is 0',
  ]);
});

test('an exception changes only the limits that it names', () => {
  expect(breachesOf('bvhCastRays (raycast)', 'RDNA2', { ...lean, waves: 6, scratch: 1024 })).toEqual([
    'waves is 6, and the floor is 10',
  ]);
  expect(breachesOf('scanTile (compact)', 'RDNA2', lean)).toEqual(['waits is 9, and the ceiling is 4']);
});

test('a mirror fails if its count is not on file, or is far from it either way', () => {
  const known = { small: { Mali: 10 }, large: { Mali: 1000, RDNA2: 5 } };
  expect(driftsOf(known, { small: { Mali: 16 }, large: { Mali: 1200 } })).toEqual([]);
  expect(driftsOf(known, { small: { Mali: 20 }, large: { Mali: 700 }, added: { Mali: 10 } })).toEqual([
    expect.stringContaining('small on Mali: 20 instructions, but mirror-sizes.json has 10.'),
    expect.stringContaining('large on Mali: 700 instructions'),
    expect.stringContaining('added on Mali: 10 instructions, but mirror-sizes.json has none.'),
  ]);
});
