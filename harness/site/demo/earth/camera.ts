// A camera that faces north, and keeps one place on the ground in the middle of its view. It looks straight down from
// orbit, and tilts as it descends.

import * as math from 'twinmath/f64';
import type { SceneView } from 'twinmath/compute';
import { EARTH_RADIUS, upAt } from '../../cities/globe.ts';
import type { Site, World } from './world.ts';

export const ORBIT = 1.6e7;
export const GROUND = 400;
export const FOV_Y = 0.8;
/** From this many of its heights away, all of a bunny is in view. */
const FRAMING = 3;
/** A flight changes the camera's distance by this factor each second. */
const FLIGHT_RATE = 5;

/** The camera is on a boom that rises from a place on the ground and leans to the south. */
export interface Pose {
  longitude: number;
  latitude: number;
  /** The length of the boom, in metres. */
  distance: number;
}

/** The matrix is relative to the camera, so nothing in it is as large as the Earth. */
export type View = Required<Pick<SceneView, 'viewProj' | 'origin' | 'frustum'>>;

const clampLatitude = (latitude: number): number => math.scalarClamp(latitude, -85, 85);
const clampDistance = (distance: number): number => math.scalarClamp(distance, GROUND, 4 * ORBIT);

/** From 0 at the distance `far` to 1 at `near`, by equal steps of zoom. */
function progress(distance: number, far: number, near: number): number {
  return 1 - math.scalarSmoothstep(Math.log(near), Math.log(far), Math.log(distance));
}

/** The direction at a place that is `angle` from straight up, toward the north. */
function leaning({ longitude, latitude }: Pose, angle: number): math.Vec3 {
  return upAt(longitude, latitude + math.radToDeg(angle));
}

/** The last of the tilt comes below the smallest bunnies' ears, so that one seldom hides another before then. */
const tiltOf = ({ distance }: Pose): number =>
  1.2 * progress(distance, ORBIT, 3e4) + 0.3 * progress(distance, 3e3, GROUND);
const placeOf = (pose: Pose): math.Vec3 => math.vec3Scale(leaning(pose, 0), EARTH_RADIUS);
const boomEnd = (pose: Pose): math.Vec3 =>
  math.vec3AddScaled(placeOf(pose), leaning(pose, -tiltOf(pose)), pose.distance);

/** The first place south of the nearest bunny that is open along the boom, overhead and above what is ahead. */
function findLanding(world: World, pose: Pose): Pose {
  const { longitude, latitude, height } = world.nearestTo(placeOf(pose));
  const step = math.radToDeg(height / EARTH_RADIUS);
  const landing = { longitude, latitude: latitude - (FRAMING + 0.5) * step, distance: GROUND };
  const east = upAt(longitude + 90, 0);
  const ahead = [-0.3, 0, 0.3].map((aside) => math.vec3AddScaled(leaning(landing, 1.25), east, aside));
  const isBlocked = (direction: math.Vec3): boolean =>
    world.castAtBounds(math.rayCreate(boomEnd(landing), direction)) !== undefined;
  while ([leaning(landing, -tiltOf(landing)), leaning(landing, 0), ...ahead].some(isBlocked))
    landing.latitude -= step / 4;
  // The way there is the short way round.
  landing.longitude += 360 * Math.round((pose.longitude - longitude) / 360);
  return landing;
}

/** The highest bounding sphere that is over a point or holds it, and how far it rises above the point. */
function coverOver(world: World, point: math.Vec3): { rise: number; site: Site } | undefined {
  const depth = EARTH_RADIUS + world.ceiling - math.vec3Length(point);
  if (depth <= 0) return undefined;
  const up = math.vec3Normalize(point);
  const hit = world.castAtBounds(math.rayCreate(math.vec3AddScaled(point, up, depth), math.vec3Negate(up)));
  return hit && hit.t < depth ? { rise: depth - hit.t, site: hit.site } : undefined;
}

/** Lifts a point that is in or under a bunny's bounding sphere to just above it. */
function clearOfBunnies(world: World, point: math.Vec3): math.Vec3 {
  const cover = coverOver(world, point);
  return cover ? math.vec3AddScaled(point, math.vec3Normalize(point), cover.rise + 10) : point;
}

/** Keeps what may rise above the horizon, for a camera at `position`. */
function horizonPlane(position: math.Vec3, ceiling: number): math.Plane {
  const distance = math.vec3Length(position);
  const reach =
    math.scalarAcos(EARTH_RADIUS / distance) + math.scalarAcos(EARTH_RADIUS / (EARTH_RADIUS + ceiling));
  const up = math.vec3Normalize(position);
  return math.planeFromPointNormal(math.vec3Scale(up, EARTH_RADIUS * Math.cos(reach) - distance), up);
}

export class Camera {
  readonly pose: Pose;
  readonly #world: World;
  /** Where a flight ends. A drag or a zoom breaks it off. */
  #destination: Pose | undefined;

  constructor(world: World, { longitude, latitude, distance }: Pose) {
    this.#world = world;
    this.pose = { longitude, latitude: clampLatitude(latitude), distance: clampDistance(distance) };
  }

  /** Whether {@link fly} would go to the ground, and not to orbit. */
  get fliesDownNext(): boolean {
    return (this.#destination ?? this.pose).distance > 4 * GROUND;
  }

  pan(dx: number, dy: number): void {
    const { pose } = this;
    // On the ground, the bunnies that the drag should move are still kilometres away.
    const degrees = math.radToDeg((FOV_Y * (pose.distance + 1e4)) / EARTH_RADIUS);
    pose.longitude -= (dx * degrees) / Math.cos(math.degToRad(pose.latitude));
    pose.latitude = clampLatitude(pose.latitude + dy * degrees);
    this.#destination = undefined;
  }

  /** Keeps the place. If a bunny stands on it, zooming in ends while all of that bunny is still in view. */
  zoom(factor: number): void {
    const { pose } = this;
    const wanted = clampDistance(pose.distance * factor);
    // Far above every bunny, there is no need to build their tree.
    const cover = wanted < FRAMING * this.#world.ceiling ? coverOver(this.#world, placeOf(pose)) : undefined;
    pose.distance = Math.max(wanted, Math.min(pose.distance, FRAMING * (cover?.site.height ?? 0)));
    this.#destination = undefined;
  }

  /** Starts a flight to open ground before the nearest bunny, or from the ground to orbit. */
  fly(): void {
    const { pose } = this;
    this.#destination = this.fliesDownNext ? findLanding(this.#world, pose) : { ...pose, distance: ORBIT };
  }

  /** Goes on with the flight, if there is one. */
  advance(seconds: number): void {
    const [from, to] = [this.pose, this.#destination];
    if (!to) return;
    const most = FLIGHT_RATE ** seconds;
    const distance = math.scalarClamp(to.distance, from.distance / most, from.distance * most);
    // The way left shrinks with the square of the distance, so the landing drifts to the middle of the view.
    const left = math.scalarInverseLerp(to.distance ** 2, from.distance ** 2, distance ** 2);
    from.longitude = math.scalarLerp(to.longitude, from.longitude, left);
    from.latitude = math.scalarLerp(to.latitude, from.latitude, left);
    from.distance = distance;
    if (distance === to.distance) this.#destination = undefined;
  }

  view(aspect: number): View {
    const { pose } = this;
    const position = clearOfBunnies(this.#world, boomEnd(pose));
    // The gaze is between straight down and level, so it is never along this.
    const up = leaning(pose, Math.PI / 4);
    const viewProj = math.computeViewProjMatrix(
      { position, target: placeOf(pose), up, fovY: FOV_Y, aspect, near: 1, depth: 'ReverseZ' },
      position,
    );
    const frustum = math.frustumFromMatrix(viewProj);
    // The far plane is at infinity, which leaves its place free.
    frustum.planes[4] = horizonPlane(position, this.#world.ceiling);
    return { origin: position, viewProj, frustum };
  }
}
