// For tests: a few thousand cities that are as hard on the camera as the real ones, which take seconds to load.

import { Random } from '../../../../parity/runner/random.ts';
import type { City } from '../../cities/globe.ts';

const random = new Random(1);
const LARGE: City[] = [
  ['Shanghai', 121.46, 31.22, 22e6],
  ['Paris', 2.35, 48.85, 2e6],
  ['Suva', 179.9, -18.1, 8e4],
];

const ALONE: City = ['Honolulu', -157.86, 21.31, 4e5];

/** Each large city has towns around it, which are packed more closely toward the middle. */
const towns = Array.from({ length: 2400 }, (_, i): City => {
  const [name, longitude, latitude] = LARGE[i % LARGE.length];
  const [distance, angle] = [random.between(0.03, 1.2), random.between(0, 2 * Math.PI)];
  const population = 10 ** random.between(3, 4.8);
  return [
    `Near ${name}`,
    longitude + distance * Math.cos(angle),
    latitude + distance * Math.sin(angle),
    population,
  ];
});

/** The largest first. */
export const cities: readonly City[] = [...LARGE, ALONE, ...towns].sort((a, b) => b[3] - a[3]);
