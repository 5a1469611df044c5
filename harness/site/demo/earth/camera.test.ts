import { vec3Distance, vec3Length, vec3Scale } from 'twinmath';
import { expect, test } from 'vitest';
import { Random } from '../../../../parity/runner/random.ts';
import { EARTH_RADIUS, upAt } from '../../cities/globe.ts';
import { loadCities } from '../../cities/load.ts';
import { bounds } from './bunny.ts';
import { createCamera, GROUND, ORBIT, rayThrough } from './camera.ts';
import { createWorld } from './world.ts';

const cities = loadCities();
const world = createWorld(cities);
world.setCount(cities.length);

/** The bounding spheres within 300 km of a place, from the scene's own placements. */
function spheresAround({ longitude, latitude }) {
  const place = vec3Scale(upAt(longitude, latitude), EARTH_RADIUS);
  return cities.flatMap(([, , north], id) => {
    if (Math.abs(north - latitude) > 3) return [];
    const { position, scale } = world.scene.get(id);
    if (vec3Distance(position, place) > 3e5) return [];
    const center = vec3Scale(position, 1 + (bounds[1] * scale[1]) / EARTH_RADIUS);
    return [{ center, radius: bounds[3] * scale[1] }];
  });
}

function clearance(eyes, spheres) {
  let least = Infinity;
  for (const eye of eyes) {
    least = Math.min(least, vec3Length(eye) - EARTH_RADIUS);
    for (const { center, radius } of spheres) least = Math.min(least, vec3Distance(eye, center) - radius);
  }
  return least;
}

test('a descent from anywhere stays clear, and ends on the ground with a bunny in view', () => {
  const random = new Random(3);
  const starts = [
    ...cities.slice(0, 10).map(([, longitude, latitude]) => [longitude, latitude]),
    ...Array.from({ length: 10 }, () => random.pick(cities).slice(1, 3)),
    ...Array.from({ length: 10 }, () => [random.between(-540, 540), random.between(-85, 85)]),
    [2.35, 48.85],
  ];
  for (const [longitude, latitude] of starts) {
    const pose = { longitude, latitude, distance: ORBIT };
    const camera = createCamera(world, pose);
    const eyes = [];
    while (pose.distance > GROUND) {
      camera.zoom(random.between(0.5, 1));
      eyes.push(camera.view(1).origin);
    }
    const from = `from ${longitude}, ${latitude}`;
    expect(clearance(eyes, spheresAround(pose)), from).toBeGreaterThan(1);

    const view = camera.view(1);
    expect(vec3Length(view.origin) - EARTH_RADIUS, from).toBeLessThan(30);
    expect(world.pickCity(rayThrough(view, [0, -0.2])), from).toBeDefined();
    expect(world.pickCity(rayThrough(view, [0, 1])), from).toBeUndefined();
  }
});

test('a drag along the ground goes over the bunnies of Paris', () => {
  const pose = { longitude: 2.35, latitude: 48.6, distance: GROUND };
  const camera = createCamera(world, pose);
  const eyes = [];
  while (pose.latitude < 49.1) {
    camera.pan(0, 0.04);
    eyes.push(camera.view(1).origin);
  }
  expect(clearance(eyes, spheresAround(pose))).toBeGreaterThan(0);
  expect(Math.max(...eyes.map((eye) => vec3Length(eye))) - EARTH_RADIUS).toBeGreaterThan(1e4);
});
