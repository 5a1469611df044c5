// The address may set the camera and the count: ?longitude=8.5&latitude=47.4&distance=50000&count=20000

import { rayFromViewProj, scalarClamp, screenToNdc, vec3Length } from 'twinmath';
import { createCompute, createSceneCuller } from 'twinmath/compute';
import { EARTH_RADIUS } from '../../cities/globe.ts';
import { EVERYTHING } from '../shared/gpu.ts';
import { element, openStage, runFrames, setting, show, type Stage, watchDrags } from '../shared/page.ts';
import { GROUND, ORBIT, pan, type Pose, viewOf, zoom } from './camera.ts';
import { createRenderer } from './renderer.ts';
import { CITY_COUNT, pickCity, scene, setCount } from './world.ts';

async function run(stage: Stage): Promise<void> {
  const { device, canvas, software } = stage;
  const pose: Pose = {
    longitude: setting('longitude', 8.55),
    latitude: setting('latitude', 47.37),
    distance: setting('distance', ORBIT),
  };
  const slider = element('#count');
  slider.valueAsNumber = setting('count', software ? 10_000 : CITY_COUNT);
  element('#software').hidden = !software;

  const compute = createCompute(device);
  const culler = createSceneCuller(device, scene);
  const { lists, draws } = culler.outputDescriptors();
  const output = { lists: device.createBuffer(lists), draws: device.createBuffer(draws) };
  const render = createRenderer(stage, culler, output);
  let view = viewOf(pose, 1);
  let culledView = view;
  let destination: number | undefined;
  let dragged = 0;

  watchDrags(canvas, (dx, dy) => {
    pan(pose, dx, dy);
    dragged += Math.hypot(dx, dy);
  });
  canvas.addEventListener('pointerdown', () => (dragged = 0));
  canvas.addEventListener('wheel', (event) => {
    event.preventDefault();
    destination = undefined;
    zoom(pose, 2 ** (event.deltaY / 300));
  });
  canvas.addEventListener('click', ({ offsetX, offsetY }) => {
    if (dragged > 0.005) return;
    const ray = rayFromViewProj(
      view.viewProj,
      screenToNdc([offsetX, offsetY], [canvas.clientWidth, canvas.clientHeight]),
      true,
    );
    void pickCity(compute, view.origin, ray).then((name) => show('picked', name ?? 'nothing'));
  });
  element('#fly').addEventListener(
    'click',
    () => (destination = pose.distance ** 2 > GROUND * ORBIT ? GROUND : ORBIT),
  );

  await runFrames(stage, (frame) => {
    zoom(
      pose,
      destination ? scalarClamp(destination / pose.distance, 3 ** -frame.seconds, 3 ** frame.seconds) : 1,
    );
    setCount(slider.valueAsNumber);
    view = viewOf(pose, frame.aspect);
    if (!element('#freeze').checked) culledView = view;

    // The counts are those of the frame before. Nothing waits for them.
    void culler.readCounts(output).then(([counts]) => {
      show(
        'visible',
        counts.reduce((sum, { visible }) => sum + visible, 0),
      );
      show('levels', counts.map(({ visible }) => visible).join('/'));
    });
    const start = performance.now();
    culler.cull(
      frame.encoder,
      [element('#cull').checked ? culledView : { ...culledView, frustum: EVERYTHING }],
      output,
    );
    show('cpu', performance.now() - start, ' ms');
    render(frame, view, element('#tint').checked);

    show('instances', scene.count);
    show('altitude', (vec3Length(view.origin) - EARTH_RADIUS) / 1000, ' km');
    show('frame', Math.round(1000 * frame.seconds), ' ms');
  });
}

const stage = await openStage();
if (stage) await run(stage);
