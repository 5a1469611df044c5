import { describe, expect, test } from 'vitest';
import { deviceFor } from '../../tests/support/settings.ts';
import { createLineModel } from './lines.ts';
import { workloads } from './workloads.ts';

async function modelFor(hardware) {
  const model = createLineModel(await deviceFor({ hardware, subgroups: false }));
  return async (name) => {
    const lines = await model(workloads.find((workload) => workload.name === name));
    return (access) => Math.max(...lines.filter((row) => row.access === access).map(({ most }) => most));
  };
}

describe('the most lines that 32 lanes touch in one access, under hardware settings', async () => {
  const model = await modelFor(true);

  test.each([
    ['cullSpheres', { 'load items': 4, 'store indices': 2 }],
    ['cullAabbs', { 'load items': 6, 'store indices': 2 }],
    ['compact', { 'load items': 1, 'store indices': 2 }],
    ['prefixSum', { 'load values': 1, 'store sums': 2 }],
    ['boundsOfPoints', { 'load points': 3 }],
    ['sliceTetrahedra', { 'load tetrahedra': 16 }],
    ['scene cull', { 'load instances': 16, 'store lists': 2 }],
  ])('%s: %o', async (name, expected) => {
    const mostOf = await model(name);
    expect(Object.fromEntries(Object.keys(expected).map((access) => [access, mostOf(access)]))).toEqual(
      expected,
    );
  });
});

test('the model sees that runs touch a line for each lane', async () => {
  const mostOf = await (await modelFor(false))('cullSpheres');
  expect(mostOf('load items')).toBe(32);
});
