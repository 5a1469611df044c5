import type { Quat, Vec2, Vec3, Vec4 } from '../../src/math/index.ts';
import type { Random } from '../runner/random.ts';
import { checkDraws, checkIntegers, checkMagnitudes, checkRange } from './checks.ts';

/** Draws one test input. Floats are rounded to f32 afterwards. */
export type Domain<Value> = (random: Random) => Value;

/** An argument list whose entries are drawn independently. */
export function args<Values extends unknown[]>(
  ...domains: { [I in keyof Values]: Domain<Values[I]> }
): Domain<Values> {
  checkDraws('domains.args', domains, 0);
  return (random) => domains.map((domain) => domain(random)) as Values;
}

/** Draws from one of the domains, each as often. */
export function oneOf<Value>(...domains: Domain<Value>[]): Domain<Value> {
  checkDraws('domains.oneOf', domains, 1);
  return (random) => random.pick(domains)(random);
}

/** Numbers spread evenly from `low` to `high`. */
export function between(low: number, high: number): Domain<number> {
  checkRange('domains.between', low, high);
  return (random) => random.between(low, high);
}

/** Positive numbers of every order of magnitude in the range, which must lie above 0. It is 1e-6 to 1e7 by default. */
export function magnitudes(low = 1e-6, high = 1e7): Domain<number> {
  checkMagnitudes('domains.magnitudes', low, high);
  return (random) => random.magnitude(low, high);
}

/** Numbers of either sign and of every order of magnitude. `low` and `high` bound the magnitude, as for {@link magnitudes}. */
export function floats(low = 1e-6, high = 1e7): Domain<number> {
  checkMagnitudes('domains.floats', low, high);
  return (random) => random.sign() * random.magnitude(low, high);
}

/** Whole numbers from `low` to `high`, both included. */
export function integers(low: number, high: number): Domain<number> {
  checkIntegers('domains.integers', low, high);
  return (random) => random.integer(low, high);
}

/** Unsigned 32-bit integers, each as likely as any other. */
export const u32s: Domain<number> = (random) => random.u32();

/** Angles in radians: within a turn or so, tiny ones, and some up to 1,000, as from a clock that has run for a while. */
export const angles: Domain<number> = oneOf(between(-Math.PI, Math.PI), between(-7, 7), floats(1e-6, 1e3));

/** A vector of no set length. One in four lies on or close to an axis or a coordinate plane. */
function direction(random: Random, size: number): number[] {
  const components: number[] = [];
  for (let i = 0; i < size; i++) components.push(random.gaussian());
  if (random.chance(0.25)) {
    const kept = random.integer(0, size - 1);
    for (let i = 0; i < size; i++)
      if (i !== kept) components[i] *= random.pick([0, 1, random.magnitude(1e-7, 1)]);
  }
  return components;
}

function vectors<Vector>(size: number, low: number, high: number): Domain<Vector> {
  checkMagnitudes(`domains.vec${size}s`, low, high);
  return (random) => {
    const length = random.magnitude(low, high);
    const vector = direction(random, size);
    let squared = 0;
    for (let i = 0; i < size; i++) squared += vector[i] * vector[i];
    const drawn = Math.sqrt(squared);
    for (let i = 0; i < size; i++) vector[i] = (vector[i] / drawn) * length;
    return vector as Vector;
  };
}

/** 2D vectors whose lengths have every order of magnitude in the range. */
export const vec2s = (low = 1e-6, high = 1e7): Domain<Vec2> => vectors(2, low, high);
/** 3D vectors whose lengths have every order of magnitude in the range. */
export const vec3s = (low = 1e-6, high = 1e7): Domain<Vec3> => vectors(3, low, high);
/** 4D vectors whose lengths have every order of magnitude in the range. */
export const vec4s = (low = 1e-6, high = 1e7): Domain<Vec4> => vectors(4, low, high);

/** 2D directions of length 1. Some lie on or close to an axis. */
export const unitVec2s: Domain<Vec2> = vec2s(1, 1);
/** 3D directions of length 1, such as normals. Some lie on or close to an axis or a coordinate plane. */
export const unitVec3s: Domain<Vec3> = vec3s(1, 1);
/** Unit quaternions, with tiny turns, half turns and turns about an axis among them. */
export const unitQuats: Domain<Quat> = vec4s(1, 1);

/** A point within `radius` of `center` along each axis. */
export function near(random: Random, center: Readonly<Vec3>, radius: number): Vec3 {
  return center.map((component) => component + radius * random.between(-1, 1)) as Vec3;
}
