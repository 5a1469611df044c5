// The address may set the direction of depth, and start paused at a moment of the path: ?depth=WebGPU&time=12

import { find } from '../shared/find.ts';
import { watchGestures } from '../shared/gestures.ts';
import { runFrames, setting, show, startDemo } from '../shared/page.ts';
import { createRenderer } from './renderer.ts';
import { createWorld, SHOT_SECONDS } from './world.ts';

await startDemo(async (stage) => {
  const { device, canvas, format, software } = stage;
  const query = new URLSearchParams(location.search);
  const depth = query.get('depth') === 'WebGPU' ? 'WebGPU' : 'ReverseZ';
  const start = Math.abs(setting('time', 0));
  let time = start;
  addEventListener('reset', () => (time = start));
  find('#pause').defaultChecked = query.has('time');
  const world = createWorld();
  const { render, readDrawn } = createRenderer(device, world, format, depth, software ? 512 : 2048);
  show('instances', world.scene.count);
  canvas.style.cursor = 'pointer';
  watchGestures(canvas, { tap: () => (time += SHOT_SECONDS - (time % SHOT_SECONDS)) });

  await runFrames(stage, (frame) => {
    if (!find('#pause').checked) time += frame.seconds;
    // The counts are those of the frame before. Nothing waits for them.
    void readDrawn().then(([early, late]) => {
      show('early', early);
      show('late', late);
    });
    render(frame, { time, occlusion: find('#occlusion').checked, tint: find('#tint').checked });
  });
});
