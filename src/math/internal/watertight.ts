// The watertight ray-triangle test of Woop, Benthin and Wald (2013). Space is sheared so that the ray runs
// along an axis. Each vertex then lands on the same 2D point whichever triangle it belongs to, so the two
// triangles at an edge agree about the side that the ray passes on.

import { F32_MAX } from '../constants.ts';
import type { RayInput, ReadonlyVec3, TriangleHit } from '../types.ts';

/** A ray, with its axes renamed so that it runs mostly along z. */
export interface ShearedRay {
  xAxis: number;
  yAxis: number;
  zAxis: number;
  originX: number;
  originY: number;
  originZ: number;
  slopeX: number;
  slopeY: number;
  directionZ: number;
  tMin: number;
  tMax: number;
}

export function newShearedRay(): ShearedRay {
  return {
    xAxis: 0,
    yAxis: 1,
    zAxis: 2,
    originX: -0,
    originY: -0,
    originZ: -0,
    slopeX: -0,
    slopeY: -0,
    directionZ: -0,
    tMin: -0,
    tMax: -0,
  };
}

/** The part of the test that is done once for each ray. */
export function shearRay(ray: RayInput, out: ShearedRay): ShearedRay {
  const { origin, direction, tMin = 0, tMax = Infinity } = ray;
  const sizeX = Math.abs(direction[0]);
  const sizeY = Math.abs(direction[1]);
  const sizeZ = Math.abs(direction[2]);
  const z = sizeX >= sizeY && sizeX >= sizeZ ? 0 : sizeY >= sizeZ ? 1 : 2;
  const x = (z + 1) % 3;
  const y = (z + 2) % 3;
  out.xAxis = x;
  out.yAxis = y;
  out.zAxis = z;
  out.originX = origin[x];
  out.originY = origin[y];
  out.originZ = origin[z];
  // A zero direction gives slopes of NaN, which fail every comparison.
  out.slopeX = direction[x] / direction[z];
  out.slopeY = direction[y] / direction[z];
  out.directionZ = direction[z];
  out.tMin = tMin;
  out.tMax = tMax;
  return out;
}

/** The part of the test that is done for each triangle. */
export function intersectSheared(
  ray: Readonly<ShearedRay>,
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  c: ReadonlyVec3,
  out: TriangleHit,
): TriangleHit {
  out.hit = false;
  out.t = F32_MAX;
  out.u = out.v = 0;
  const { xAxis, yAxis, zAxis, originX, originY, originZ, slopeX, slopeY } = ray;
  const az = a[zAxis] - originZ;
  const bz = b[zAxis] - originZ;
  const cz = c[zAxis] - originZ;
  const ax = a[xAxis] - originX - slopeX * az;
  const bx = b[xAxis] - originX - slopeX * bz;
  const cx = c[xAxis] - originX - slopeX * cz;
  // Besides being quick, the bounds stop a triangle seen edge-on from being hit anywhere along its line.
  if ((ax > 0 && bx > 0 && cx > 0) || (ax < 0 && bx < 0 && cx < 0)) return out;
  const ay = a[yAxis] - originY - slopeY * az;
  const by = b[yAxis] - originY - slopeY * bz;
  const cy = c[yAxis] - originY - slopeY * cz;
  if ((ay > 0 && by > 0 && cy > 0) || (ay < 0 && by < 0 && cy < 0)) return out;

  const weightA = bx * cy - by * cx;
  const weightB = cx * ay - cy * ax;
  const weightC = ax * by - ay * bx;
  if ((weightA < 0 || weightB < 0 || weightC < 0) && (weightA > 0 || weightB > 0 || weightC > 0)) return out;
  const total = weightA + weightB + weightC;
  // Differences of depth keep t exact for a triangle that is square to the ray's main axis. Dividing their sum,
  // and not each weight, keeps it exact for a tilted triangle on a grid.
  const t = (az + (weightB * (bz - az) + weightC * (cz - az)) / total) / ray.directionZ;
  if (t >= ray.tMin && t <= ray.tMax && Math.abs(t) < F32_MAX) {
    out.hit = true;
    out.t = t;
    out.u = Math.abs(weightB / total);
    out.v = Math.abs(weightC / total);
  }
  return out;
}
