// The address may set the camera and the count: ?longitude=8.5&latitude=47.4&distance=50000&count=20000

import { scalarClamp, vec3Length } from 'twinmath';
import { createSceneCuller } from 'twinmath/compute';
import { EARTH_RADIUS } from '../../cities/globe.ts';
import { EVERYTHING } from '../shared/gpu.ts';
import { watchGestures } from '../shared/input.ts';
import { element, runFrames, setting, show, startDemo } from '../shared/page.ts';
import { createCamera, GROUND, ORBIT, type Pose, rayThrough } from './camera.ts';
import { createRenderer } from './renderer.ts';
import { createWorld } from './world.ts';

/** A flight changes the camera's distance by this factor each second. */
const FLIGHT_RATE = 5;

await startDemo(async (stage) => {
  const { device, canvas, software } = stage;
  // The cities are megabytes, which a browser with no WebGPU should not wait for.
  const { default: cities } = await import('virtual:cities');
  const slider = element('#count');
  slider.valueAsNumber = setting('count', software ? 10_000 : cities.length);
  const world = createWorld(cities);
  world.setCount(slider.valueAsNumber);

  const culler = createSceneCuller(device, world.scene);
  const { lists, draws } = culler.outputDescriptors();
  const output = { lists: device.createBuffer(lists), draws: device.createBuffer(draws) };
  const render = createRenderer(stage, culler, output);

  const pose: Pose = {
    longitude: setting('longitude', 8.55),
    latitude: setting('latitude', 47.37),
    distance: setting('distance', ORBIT),
  };
  const camera = createCamera(world, pose);
  let view = camera.view(1);
  let culledView = view;
  /** The distance at which a flight ends. */
  let destination: number | undefined;
  const fliesDownNext = (): boolean => (destination ?? pose.distance) ** 2 > GROUND * ORBIT;

  element('#fly').addEventListener('click', () => (destination = fliesDownNext() ? GROUND : ORBIT));
  watchGestures(canvas, {
    drag: camera.pan,
    zoom(factor) {
      destination = undefined;
      camera.zoom(factor);
    },
    tap: (ndc) => show('picked', world.pickCity(rayThrough(view, ndc)) ?? 'nothing'),
  });

  await runFrames(stage, (frame) => {
    world.setCount(slider.valueAsNumber);
    if (destination) {
      const [left, most] = [destination / pose.distance, FLIGHT_RATE ** frame.seconds];
      const factor = scalarClamp(left, 1 / most, most);
      camera.zoom(factor);
      if (factor === left) destination = undefined;
    }
    view = camera.view(frame.aspect);
    if (!element('#freeze').checked) culledView = view;

    // The counts are those of the frame before. Nothing waits for them.
    void culler.readCounts(output).then(([byLevel]) => {
      const counts = byLevel.map(({ visible }) => visible);
      show('levels', counts.join('/'));
      show(
        'visible',
        counts.reduce((a, b) => a + b),
      );
    });
    const start = performance.now();
    const frustum = element('#cull').checked ? culledView.frustum : EVERYTHING;
    culler.cull(frame.encoder, [{ ...culledView, frustum }], output);
    show('cpu', performance.now() - start, ' ms');
    render(frame, view, element('#tint').checked);

    const altitude = vec3Length(view.origin) - EARTH_RADIUS;
    if (altitude < 1000) show('altitude', Math.round(altitude), ' m');
    else show('altitude', altitude / 1000, ' km');
    show('instances', world.scene.count);
    show('fly', fliesDownNext() ? 'Fly to the ground' : 'Fly to orbit');
  });
});
