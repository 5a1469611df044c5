// A camera that faces north. It looks straight down from orbit, tilts as it descends, and lands before a bunny.

import * as math from 'twinmath/f64';
import type { SceneView } from 'twinmath/compute';
import { EARTH_RADIUS, upAt } from '../../cities/globe.ts';
import type { World } from './world.ts';

export const ORBIT = 1.6e7;
/** Below this distance the camera keeps its slope, and raises its gaze to the horizon. */
const APPROACH = 3e4;
export const GROUND = 80;
const FOV_Y = 0.8;

/** The camera is on a boom that rises from a place on the ground and leans to the south. */
export interface Pose {
  longitude: number;
  latitude: number;
  /** The length of the boom, in metres. */
  distance: number;
}

/** The matrix is relative to the camera, so nothing in it is as large as the Earth. */
export type View = Required<Pick<SceneView, 'viewProj' | 'origin' | 'frustum'>>;

export interface Camera {
  readonly pan: (dx: number, dy: number) => void;
  readonly zoom: (factor: number) => void;
  readonly view: (aspect: number) => View;
}

/** From 0 at the distance `far` to 1 at `near`, by equal steps of zoom. */
function progress(distance: number, far: number, near: number): number {
  return 1 - math.scalarSmoothstep(Math.log(near), Math.log(far), Math.log(distance));
}

/** The direction at a place that is `angle` from straight up, toward the north. */
function leaning({ longitude, latitude }: Pose, angle: number): math.Vec3 {
  return upAt(longitude, latitude + math.radToDeg(angle));
}

const tiltOf = ({ distance }: Pose): number => 1.2 * progress(distance, ORBIT, APPROACH);
const placeOf = (pose: Pose): math.Vec3 => math.vec3Scale(leaning(pose, 0), EARTH_RADIUS);
const boomEnd = (pose: Pose): math.Vec3 =>
  math.vec3AddScaled(placeOf(pose), leaning(pose, -tiltOf(pose)), pose.distance);

/** The first place south of the nearest bunny that is open along the boom, overhead and above what is ahead. */
function findLanding(world: World, pose: Pose): Pose {
  const { longitude, latitude, height } = world.nearestTo(placeOf(pose));
  const step = math.radToDeg(height / EARTH_RADIUS);
  const landing = { longitude, latitude: latitude - 3 * step, distance: GROUND };
  const east = upAt(longitude + 90, 0);
  const ahead = [-0.3, 0, 0.3].map((aside) => math.vec3AddScaled(leaning(landing, 1.15), east, aside));
  const isBlocked = (direction: math.Vec3): boolean =>
    world.castAtBounds(math.rayCreate(boomEnd(landing), direction)) !== undefined;
  while ([leaning(landing, -tiltOf(landing)), leaning(landing, 0), ...ahead].some(isBlocked))
    landing.latitude -= step / 4;
  // The way there is the short way round.
  landing.longitude += 360 * Math.round((pose.longitude - longitude) / 360);
  return landing;
}

/** Lifts a point that is in or under a bunny's bounding sphere to just above it. */
function clearOfBunnies(world: World, point: math.Vec3): math.Vec3 {
  const depth = EARTH_RADIUS + world.ceiling - math.vec3Length(point);
  if (depth <= 0) return point;
  const up = math.vec3Normalize(point);
  const fall = world.castAtBounds(math.rayCreate(math.vec3AddScaled(point, up, depth), math.vec3Negate(up)));
  return fall !== undefined && fall < depth ? math.vec3AddScaled(point, up, depth - fall + 10) : point;
}

/** Keeps what may rise above the horizon, for a camera at `position`. */
function horizonPlane(position: math.Vec3, ceiling: number): math.Plane {
  const distance = math.vec3Length(position);
  const reach =
    math.scalarAcos(EARTH_RADIUS / distance) + math.scalarAcos(EARTH_RADIUS / (EARTH_RADIUS + ceiling));
  const up = math.vec3Normalize(position);
  return math.planeFromPointNormal(math.vec3Scale(up, EARTH_RADIUS * Math.cos(reach) - distance), up);
}

/** The camera changes `pose` in place. */
export function createCamera(world: World, pose: Pose): Camera {
  /** One descent keeps one landing, until the camera is moved or the bunnies change. */
  let landing: Pose | undefined;
  let landingCount = 0;

  function zoom(factor: number): void {
    pose.distance = math.scalarClamp(pose.distance * factor, GROUND, 4 * ORBIT);
    if (factor >= 1) return;
    if (!landing || landingCount !== world.scene.count)
      [landing, landingCount] = [findLanding(world, pose), world.scene.count];
    // The way left shrinks faster than the distance, so the landing drifts to the middle of the view.
    pose.longitude = math.scalarLerp(landing.longitude, pose.longitude, factor ** 2);
    pose.latitude = math.scalarLerp(landing.latitude, pose.latitude, factor ** 2);
  }
  // This brings a distance from the page's address into range.
  zoom(1);

  return {
    zoom,

    pan(dx, dy) {
      // On the ground, the bunnies that the drag should move are still kilometres away.
      const degrees = math.radToDeg((FOV_Y * (pose.distance + 1e4)) / EARTH_RADIUS);
      pose.longitude -= (dx * degrees) / Math.cos(math.degToRad(pose.latitude));
      pose.latitude = math.scalarClamp(pose.latitude + dy * degrees, -85, 85);
      landing = undefined;
    },

    view(aspect) {
      const position = clearOfBunnies(world, boomEnd(pose));
      const gaze = tiltOf(pose) + 0.5 * progress(pose.distance, APPROACH, GROUND);
      const target = math.vec3Add(position, leaning(pose, Math.PI - gaze));
      const up = leaning(pose, Math.PI / 2 - gaze);
      const viewProj = math.computeViewProjMatrix(
        { position, target, up, fovY: FOV_Y, aspect, near: 1, depth: 'ReverseZ' },
        position,
      );
      const frustum = math.frustumFromMatrix(viewProj);
      // The far plane is at infinity, which leaves its place free.
      frustum.planes[4] = horizonPlane(position, world.ceiling);
      return { origin: position, viewProj, frustum };
    },
  };
}

/** The ray through a point of the view, from the Earth's centre. */
export function rayThrough({ viewProj, origin }: View, ndc: math.Vec2): math.Ray {
  const ray = math.rayFromViewProj(viewProj, ndc, true);
  math.vec3Add(ray.origin, origin, ray.origin);
  return ray;
}
