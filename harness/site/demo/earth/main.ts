// The address may set the camera and the count: ?longitude=8.5&latitude=47.4&distance=50000&count=20000

import { vec3Length } from 'twinmath';
import { createSceneCuller } from 'twinmath/compute';
import { EARTH_RADIUS } from '../../cities/globe.ts';
import { find } from '../shared/find.ts';
import { EVERYTHING } from '../shared/gpu.ts';
import { watchGestures } from '../shared/gestures.ts';
import { runFrames, setting, show, startDemo } from '../shared/page.ts';
import { Camera, ORBIT, type Pose } from './camera.ts';
import { pickCity } from './pick.ts';
import { createRenderer } from './renderer.ts';
import { createWorld } from './world.ts';

await startDemo(async (stage) => {
  const { device, canvas, software } = stage;
  // The cities are megabytes, which a browser with no WebGPU should not wait for.
  const { default: cities } = await import('virtual:cities');
  const slider = find('#count');
  slider.defaultValue = String(setting('count', software ? 10_000 : cities.length));
  const world = createWorld(cities);
  world.setCount(slider.valueAsNumber);

  const culler = createSceneCuller(device, world.scene);
  const { lists, draws } = culler.outputDescriptors();
  const output = { lists: device.createBuffer(lists), draws: device.createBuffer(draws) };
  const render = createRenderer(stage, culler, output);

  const startingPose: Pose = {
    longitude: setting('longitude', 8.55),
    latitude: setting('latitude', 47.37),
    distance: setting('distance', ORBIT),
  };
  let camera = new Camera(world, startingPose);
  let view = camera.view(1);
  let frozen = view;
  let culled = view;

  const showPicked = (city?: number): void =>
    show('picked', city === undefined ? 'nothing' : cities[city][0]);
  addEventListener('reset', () => {
    camera = new Camera(world, startingPose);
    showPicked();
  });
  find('#fly').addEventListener('click', () => camera.fly());
  watchGestures(canvas, {
    drag: (dx, dy) => camera.pan(dx, dy),
    zoom: (factor) => camera.zoom(factor),
    tap: (ndc, reach) => showPicked(pickCity(world, view, culled, ndc, reach)),
  });

  await runFrames(stage, (frame) => {
    world.setCount(slider.valueAsNumber);
    camera.advance(frame.seconds);
    view = camera.view(frame.aspect);
    if (!find('#freeze').checked) frozen = view;
    culled = find('#cull').checked ? frozen : { ...frozen, frustum: EVERYTHING };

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
    culler.cull(frame.encoder, [culled], output);
    show('cpu', performance.now() - start, ' ms');
    render(frame, view, find('#tint').checked);

    const altitude = vec3Length(view.origin) - EARTH_RADIUS;
    if (altitude < 1000) show('altitude', Math.round(altitude), ' m');
    else show('altitude', altitude / 1000, ' km');
    show('instances', world.scene.count);
    show('fly', camera.fliesDownNext ? 'Fly to the ground' : 'Fly to orbit');
  });
});
