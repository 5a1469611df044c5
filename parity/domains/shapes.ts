import {
  type Aabb,
  type Capsule,
  type Obb,
  type Plane,
  planeFromPointNormal,
  type Ray,
  type ReadonlyVec3,
  triangleArea,
  vec3Distance,
  type Sphere,
  type Vec3,
} from '../../src/math/f64.ts';
import type { Random } from '../runner/random.ts';
import { type Domain, near, unitQuats, unitVec3s, vec3s } from './basic.ts';
import { checkDraws } from './checks.ts';

/** A place where shapes of about one size meet. */
export interface Site {
  /** The point that the shapes are near. */
  readonly center: Vec3;
  /** About how large each shape is, and how far from the center. */
  readonly size: number;
}

/** Draws one shape at a site. */
export type ShapeAt<Value> = (random: Random, site: Site) => Value;

/** An argument list of shapes that share a site, of any size and up to 1,000 sizes from the origin. */
export function together<Values extends unknown[]>(
  ...shapes: { [I in keyof Values]: ShapeAt<Values[I]> }
): Domain<Values> {
  checkDraws('domains.together', shapes, 1);
  return (random) => {
    const size = random.chance(0.9) ? random.magnitude(1e-6, 1e6) : random.magnitude(1e-15, 1e15);
    const center = near(random, [0, 0, 0], size * random.magnitude(0.1, random.pick([3, 30, 1e3])));
    return shapes.map((shape) => shape(random, { center, size })) as Values;
  };
}

/** A point at a site, for {@link together}. */
export const pointAt: ShapeAt<Vec3> = (random, { center, size }) => near(random, center, size);

/** One in five is a plate or a rod. */
const halfExtentsAt: ShapeAt<Vec3> = (random, { size }) => {
  const extent = (): number =>
    size * (random.chance(0.07) ? random.magnitude(1e-3, 0.1) : random.between(0.2, 1.5));
  return [extent(), extent(), extent()];
};

/** An axis-aligned bounding box at a site, for {@link together}. One in five is a plate or a rod. */
export const boxAt: ShapeAt<Aabb> = (random, site) => {
  const center = pointAt(random, site);
  const reach = halfExtentsAt(random, site);
  const corner = (sign: number): Vec3 => center.map((middle, i) => middle + sign * reach[i]) as Vec3;
  return { min: corner(-1), max: corner(1) };
};

/** An oriented bounding box at a site, for {@link together}. One in five is a plate or a rod. */
export const obbAt: ShapeAt<Obb> = (random, site) => ({
  center: pointAt(random, site),
  halfExtents: halfExtentsAt(random, site),
  rotation: unitQuats(random),
});

/** A sphere at a site, for {@link together}. */
export const sphereAt: ShapeAt<Sphere> = (random, site) => [
  ...pointAt(random, site),
  site.size * (random.chance(0.1) ? random.magnitude(1e-3, 1) : random.between(0.2, 2)),
];

/** A capsule at a site, for {@link together}. One in ten is a sphere. */
export const capsuleAt: ShapeAt<Capsule> = (random, site) => {
  const [x, y, z, radius] = sphereAt(random, site);
  return { a: [x, y, z], b: random.chance(0.1) ? [x, y, z] : pointAt(random, site), radius: 0.5 * radius };
};

/** A plane through a site, for {@link together}. */
export const planeAt: ShapeAt<Plane> = (random, site) =>
  planeFromPointNormal(pointAt(random, site), unitVec3s(random));

/** A ray through `aim`, from inside the site or up to 100 sizes away. Some run along an axis, and some away. */
export function rayThrough(random: Random, aim: Readonly<Vec3>, size: number): Ray {
  const speed = random.magnitude(1e-3, 1e3);
  const direction = vec3s(size * speed, size * speed)(random);
  const distance = (random.sign() * random.magnitude(0.1, random.pick([3, 100])) + 1) / speed;
  const origin = aim.map((component, i) => component - distance * direction[i]) as Vec3;
  const tMin = random.chance(0.7) ? 0 : distance * random.between(-1, 1);
  const tMax = random.chance(0.7) ? Infinity : tMin + Math.abs(distance) * random.between(0.1, 2);
  return { origin, direction, tMin, tMax };
}

/** A ray whose line passes through a site, for {@link together}. */
export const rayAt: ShapeAt<Ray> = (random, site) => rayThrough(random, pointAt(random, site), site.size);

/**
 * The corners of a triangle at a site, for {@link together}. One in five is a needle or a sliver, down to 1/1000 as
 * wide as it is long.
 */
export const triangleAt: ShapeAt<[Vec3, Vec3, Vec3]> = (random, site) => {
  const [a, b, c] = [pointAt(random, site), pointAt(random, site), pointAt(random, site)];
  if (random.chance(0.8)) return [a, b, c];
  const along = random.pick([0, 1, random.between(-1, 2)]);
  const onLine = a.map((component, i) => component + along * (b[i] - component)) as Vec3;
  const third = near(random, onLine, site.size * random.magnitude(1e-3, 0.1));
  return random.pick<[Vec3, Vec3, Vec3]>([
    [a, b, third],
    [b, third, a],
    [third, a, b],
  ]);
};

/** 1 over the sine of a triangle's widest angle, which magnifies the error of its normal. With no area, it is 1. */
export function flatnessOf(a: ReadonlyVec3, b: ReadonlyVec3, c: ReadonlyVec3): number {
  const [short, middle] = [vec3Distance(a, b), vec3Distance(b, c), vec3Distance(c, a)].sort((x, y) => x - y);
  const area = triangleArea(a, b, c);
  return area > 0 ? (short * middle) / (2 * area) : 1;
}
