// How well the nearest points of a segment and a triangle are determined.

import * as math from '../../../src/math/f64.ts';
import { flatnessOf } from '../../domains/index.ts';

const { vec3Distance: distance, vec3Dot: dot, vec3Normalize: normalize, vec3Subtract: subtract } = math;

export interface Approach {
  readonly gap: number;
  /** The lengths involved, times the error of the triangle's normal. */
  readonly reach: number;
  /** How far the points slide along the shapes when the shapes move by a share of the reach. */
  readonly slide: number;
  /** How far the vector between the points moves then. */
  readonly sway: number;
}

export function approachOf(
  start: math.ReadonlyVec3,
  end: math.ReadonlyVec3,
  a: math.ReadonlyVec3,
  b: math.ReadonlyVec3,
  c: math.ReadonlyVec3,
): Approach {
  const pair = math.segmentTriangleClosestPoints(start, end, a, b, c);
  const gap = Math.sqrt(pair.distanceSquared);
  const size = Math.max(...[end, a, b, c].map((p) => distance(start, p)));
  const reach = size * flatnessOf(a, b, c);
  const along = normalize(subtract(end, start));
  // A feature matters if it is about as near as the nearest.
  const isNear = (other: number): boolean => other <= gap + 2 ** -16 * reach;
  const sines = [
    [a, b],
    [b, c],
    [c, a],
  ]
    .filter(([from, to]) =>
      isNear(Math.sqrt(math.segmentClosestPoints(start, end, from, to).distanceSquared)),
    )
    .map(([from, to]) => math.vec3Length(math.vec3Cross(along, normalize(subtract(to, from)))));
  const tilt = Math.abs(dot(along, math.triangleNormal(a, b, c)));
  const isOverFace = math.triangleBarycentric(a, b, c, pair.onSegment).every((weight) => weight > -1e-3);
  const sine = Math.min(1, ...[...sines, isOverFace ? tilt : 1].filter((value) => value > 0));
  // Moving the ends of a short segment turns it, which matters unless an end is the nearest point.
  const turn = pair.t > 0 && pair.t < 1 ? size / distance(start, end) : 1;
  const sway = reach + (gap * turn) / sine;
  return { gap, reach, slide: sway / sine, sway };
}
