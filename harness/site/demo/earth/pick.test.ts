import { expect, test } from 'vitest';
import { EVERYTHING } from '../shared/gpu.ts';
import { Camera, ORBIT } from './camera.ts';
import { pickCity } from './pick.ts';
import { cities } from './towns.ts';
import { createWorld } from './world.ts';

const world = createWorld(cities);
world.setCount(cities.length);

/** Five pixels of a view that is 800 high. */
const REACH = 5 / 800;
const HONOLULU = [-157.86, 21.31];
const PARIS = [2.35, 48.85];
/** Where a bunny's body is, in a view that frames it. */
const BODY = [0, 0.25];

const viewOf = ([longitude, latitude], distance) =>
  new Camera(world, { longitude, latitude, distance }).view(1);
const nameAt = (ndc, view, culled = view, within = world) =>
  cities[pickCity(within, view, culled, ndc, REACH)]?.[0];

test('a dot is picked from within reach, and from no further', () => {
  const view = viewOf(HONOLULU, ORBIT);
  // A view is 2 high in NDC.
  expect(nameAt([0.9 * 2 * REACH, 0], view)).toBe('Honolulu');
  expect(nameAt([0, -1.1 * 2 * REACH], view)).toBeUndefined();
});

test('of the dots in one spot, the largest city is picked', () => {
  expect(nameAt([0.002, 0], viewOf(PARIS, ORBIT))).toBe('Paris');
  expect(nameAt([0.1, 0], viewOf(PARIS, 1.5e6))).toBe('Near Paris');
});

test('a dot behind the Earth is not picked, though the cull kept it', () => {
  const view = viewOf([HONOLULU[0] + 180, -HONOLULU[1]], ORBIT);
  expect(nameAt([0, 0], view, { ...view, frustum: EVERYTHING })).toBeUndefined();
});

test('what a frozen cull left out is not picked, as a mesh or as a dot', () => {
  const elsewhere = viewOf(PARIS, 1e5);
  for (const [ndc, distance] of [
    [BODY, 2.2e4],
    [[0, 0], ORBIT],
  ]) {
    const view = viewOf(HONOLULU, distance);
    expect(nameAt(ndc, view)).toBe('Honolulu');
    expect(nameAt(ndc, view, elsewhere)).toBeUndefined();
    expect(nameAt(ndc, view, { ...elsewhere, frustum: EVERYTHING }) === 'Honolulu').toBe(distance === ORBIT);
  }
});

test('a bunny that was frozen as a dot has no body to pick', () => {
  expect(nameAt(BODY, viewOf(HONOLULU, 2.2e4), viewOf(HONOLULU, ORBIT))).toBeUndefined();
});

test('the count decides which cities there are, however it has changed', () => {
  const few = createWorld(cities);
  const view = viewOf(HONOLULU, ORBIT);
  for (const count of [2, 100, 1, 3]) {
    few.setCount(count);
    expect(nameAt([0, 0], view, view, few)).toBe(count > 2 ? 'Honolulu' : undefined);
  }
});
