// The address may set the direction of depth, and start paused at a moment of the path: ?depth=WebGPU&time=12

import { watchGestures } from '../shared/input.ts';
import { element, runFrames, setting, show, startDemo } from '../shared/page.ts';
import { createRenderer } from './renderer.ts';
import { createWorld, SHOT_SECONDS } from './world.ts';

await startDemo(async (stage) => {
  const { device, canvas, format, software } = stage;
  const query = new URLSearchParams(location.search);
  const depth = query.get('depth') === 'WebGPU' ? 'WebGPU' : 'ReverseZ';
  let time = Math.abs(setting('time', 0));
  element('#pause').checked = query.has('time');
  const world = createWorld();
  const { render, readDrawn } = createRenderer(device, world, format, depth, software ? 512 : 2048);
  show('instances', world.scene.count);
  watchGestures(canvas, { tap: () => (time += SHOT_SECONDS - (time % SHOT_SECONDS)) });

  await runFrames(stage, (frame) => {
    if (!element('#pause').checked) time += frame.seconds;
    // The counts are those of the frame before. Nothing waits for them.
    void readDrawn().then(([early, late]) => {
      show('early', early);
      show('late', late);
    });
    render(frame, { time, occlusion: element('#occlusion').checked, tint: element('#tint').checked });
  });
});
