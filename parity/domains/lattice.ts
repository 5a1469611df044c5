import { F32_MAX, type Vec2, type Vec3 } from '../../src/math/index.ts';
import { args, between, type Domain, floats, oneOf } from './basic.ts';

/** Near the origin, far from it, and on or next to the border of a cell or a half cell. */
const coordinates = oneOf(
  between(-4, 4),
  between(-1000, 1000),
  floats(1e-8, 1e7),
  (random) => random.integer(-8, 8) / 2 + random.pick([0, 1, -1]) * random.magnitude(1e-7, 0.1),
  (random) => (random.chance(0.2) ? floats(1e7, 1e18)(random) : random.between(-50, 50)),
);

/** 2D positions for functions that repeat over a grid of unit cells, such as noise. */
export const gridPoints2: Domain<Vec2> = args(coordinates, coordinates);
/** 3D positions for functions that repeat over a grid of unit cells, such as noise. */
export const gridPoints3: Domain<Vec3> = args(coordinates, coordinates, coordinates);

/** Edge cases for 2D noise, by name. Each is a position and a seed. */
export const SEEDED_GRID_CASES_2: Readonly<Record<string, [Vec2, number]>> = {
  'the origin': [[0, 0], 0],
  'just below zero': [[-1e-30, 0.25], 1],
  'past 32 bits': [[-(2 ** 32) - 512, 0.25], 0xffffffff],
  'the largest floats': [[F32_MAX, -F32_MAX], 2],
};
/** Edge cases for 3D noise, by name. Each is a position and a seed. */
export const SEEDED_GRID_CASES_3: Readonly<Record<string, [Vec3, number]>> = {
  'the origin': [[0, 0, 0], 0],
  'just below zero': [[-1e-30, 0.25, -1e-30], 1],
  'past 32 bits': [[-(2 ** 32) - 512, 0.25, 2 ** 31], 0xffffffff],
  'the largest floats': [[F32_MAX, -F32_MAX, 0.25], 2],
};
