// A camera that looks at a place on the ground: straight down from orbit, and toward the horizon from nearby.

import * as math from 'twinmath/f64';
import type { SceneView } from 'twinmath/compute';
import { EARTH_RADIUS, upAt } from '../../cities/globe.ts';
import { TALLEST } from './world.ts';

export const ORBIT = 1.6e7;
export const GROUND = 3e4;
const FOV_Y = 0.8;

export interface Pose {
  longitude: number;
  latitude: number;
  /** From the place, in metres. */
  distance: number;
}

export function pan(pose: Pose, dx: number, dy: number): void {
  const degrees = math.radToDeg((FOV_Y * pose.distance) / EARTH_RADIUS);
  pose.longitude -= (dx * degrees) / Math.cos(math.degToRad(pose.latitude));
  pose.latitude = math.scalarClamp(pose.latitude + dy * degrees, -85, 85);
}

export function zoom(pose: Pose, factor: number): void {
  pose.distance = math.scalarClamp(pose.distance * factor, 100, 4 * ORBIT);
}

/** Keeps what may rise above the horizon, for a camera at `position`. */
function horizonPlane(position: math.Vec3): math.Plane {
  const distance = math.vec3Length(position);
  const reach =
    math.scalarAcos(EARTH_RADIUS / distance) + math.scalarAcos(EARTH_RADIUS / (EARTH_RADIUS + TALLEST));
  const up = math.vec3Normalize(position);
  return math.planeFromPointNormal(math.vec3Scale(up, EARTH_RADIUS * Math.cos(reach) - distance), up);
}

/** The matrix is relative to the camera, so nothing in it is as large as the Earth. */
export function viewOf(
  { longitude, latitude, distance }: Pose,
  aspect: number,
): Required<Pick<SceneView, 'viewProj' | 'origin' | 'frustum'>> {
  const up = upAt(longitude, latitude);
  const north = upAt(longitude, latitude + 90);
  const tilt = 1.2 * (1 - math.scalarSmoothstep(Math.log(GROUND), Math.log(ORBIT), Math.log(distance)));
  const target = math.vec3Scale(up, EARTH_RADIUS);
  const position = math.vec3AddScaled(
    math.vec3AddScaled(target, up, distance * Math.cos(tilt)),
    north,
    -distance * Math.sin(tilt),
  );
  const viewProj = math.computeViewProjMatrix(
    { position, target, up: north, fovY: FOV_Y, aspect, near: 1, depth: 'ReverseZ' },
    position,
  );
  const frustum = math.frustumFromMatrix(viewProj);
  // The far plane is at infinity, which leaves its place free.
  frustum.planes[4] = horizonPlane(position);
  return { origin: position, viewProj, frustum };
}
