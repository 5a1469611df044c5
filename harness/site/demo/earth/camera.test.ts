import { mat4TransformPoint, vec3Distance, vec3Length, vec3Scale, vec3Subtract } from 'twinmath/f64';
import { expect, test } from 'vitest';
import { Random } from '../../../../parity/runner/random.ts';
import { EARTH_RADIUS, upAt } from '../../cities/globe.ts';
import { bounds } from './bunny.ts';
import { Camera, GROUND, ORBIT } from './camera.ts';
import { pickCity } from './pick.ts';
import { cities } from './towns.ts';
import { createWorld } from './world.ts';

const world = createWorld(cities);
world.setCount(cities.length);

/** The bounding spheres, from the scene's own placements. */
const spheres = cities.map((_, id) => {
  const { position, scale } = world.scene.get(id);
  const center = vec3Scale(position, 1 + (bounds[1] * scale[1]) / EARTH_RADIUS);
  return { center, radius: bounds[3] * scale[1] };
});

const altitudeOf = (eye) => vec3Length(eye) - EARTH_RADIUS;

function clearance(eye) {
  let least = altitudeOf(eye);
  if (least > 2 * world.ceiling) return least;
  for (const { center, radius } of spheres) least = Math.min(least, vec3Distance(eye, center) - radius);
  return least;
}

/** Where a point at that altitude over a place is in the view. */
function ndcOf({ viewProj, origin }, [longitude, latitude], altitude = 0) {
  const point = vec3Scale(upAt(longitude, latitude), EARTH_RADIUS + altitude);
  return mat4TransformPoint(viewProj, vec3Subtract(point, origin)).slice(0, 2);
}

const random = new Random(3);
const starts = [
  ...cities.slice(0, 4).map((city) => city.slice(1, 3)),
  ...Array.from({ length: 8 }, () => random.pick(cities).slice(1, 3)),
  ...Array.from({ length: 8 }, () => [random.between(-540, 540), random.between(-85, 85)]),
];
const cameraOver = ([longitude, latitude], distance = ORBIT) =>
  new Camera(world, { longitude, latitude, distance });

test('zooming in and out keeps the place in the middle of the view, and the camera clear', () => {
  for (const place of starts) {
    const camera = cameraOver(place);
    for (const factor of [...Array(24).fill(0.6), ...Array(6).fill(3)]) {
      camera.zoom(factor);
      const view = camera.view(1.5);
      expect(Math.hypot(...ndcOf(view, place)), `over ${place.join()}`).toBeLessThan(1e-6);
      expect(clearance(view.origin), `over ${place.join()}`).toBeGreaterThan(1);
    }
  }
});

test('zooming in ends before the bunny on the place, or else on the ground', () => {
  for (let city = 0; city < 4; city++) {
    const place = cities[city].slice(1, 3);
    const camera = cameraOver(place);
    camera.zoom(1e-9);
    const view = camera.view(1);
    const height = world.scene.get(city).scale[1];
    const [, ears] = ndcOf(view, place, height);
    expect(ears).toBeGreaterThan(0.7);
    expect(ears).toBeLessThan(1);
    expect(pickCity(world, view, view, ndcOf(view, place, 0.4 * height), 0)).toBe(city);
  }
  const camera = cameraOver([-130, -30]);
  camera.zoom(1e-9);
  expect(altitudeOf(camera.view(1).origin)).toBeLessThan(30);
});

test('a flight from anywhere stays clear, and lands with a bunny in view', () => {
  for (const place of starts) {
    const camera = cameraOver(place, random.pick([ORBIT, 4e4]));
    camera.fly();
    while (camera.pose.distance > GROUND) {
      camera.advance(random.between(0, 0.5));
      expect(clearance(camera.view(1).origin), `from ${place.join()}`).toBeGreaterThan(1);
    }
    const view = camera.view(1);
    expect(altitudeOf(view.origin), `from ${place.join()}`).toBeLessThan(30);
    const overHorizon = [-0.8, -0.4, 0, 0.4, 0.8].map((x) => pickCity(world, view, view, [x, 0.25], 0));
    expect(overHorizon.some(Number.isInteger), `from ${place.join()}`).toBe(true);
    expect(pickCity(world, view, view, [0, 1], 0), `from ${place.join()}`).toBeUndefined();
  }
});

test('a drag or a zoom breaks off a flight', () => {
  for (const interrupt of [(camera) => camera.pan(0.1, 0), (camera) => camera.zoom(0.9)]) {
    const camera = cameraOver([0, 0]);
    camera.fly();
    camera.advance(1);
    interrupt(camera);
    const pose = { ...camera.pose };
    camera.advance(1);
    expect(camera.pose).toEqual(pose);
  }
});

test('a drag along the ground goes over the bunnies of Paris', () => {
  const camera = cameraOver([2.35, 48.6], GROUND);
  const eyes = [];
  while (camera.pose.latitude < 49.1) {
    camera.pan(0, 0.1);
    eyes.push(camera.view(1).origin);
  }
  expect(Math.min(...eyes.map(clearance))).toBeGreaterThan(0);
  expect(Math.max(...eyes.map(altitudeOf))).toBeGreaterThan(1e4);
});
