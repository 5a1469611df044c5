// The address may set the direction of depth, and start paused at a moment of the path: ?depth=WebGPU&time=12

import { element, openStage, runFrames, setting, show, type Stage } from '../shared/page.ts';
import { createRenderer } from './renderer.ts';
import { createWorld } from './world.ts';

async function run(stage: Stage): Promise<void> {
  const { device, format, software } = stage;
  const query = new URLSearchParams(location.search);
  const depth = query.get('depth') === 'WebGPU' ? 'WebGPU' : 'ReverseZ';
  let time = Math.abs(setting('time', 0));
  element('#pause').checked = query.has('time');
  const world = createWorld();
  const { render, readDrawn } = createRenderer(device, world, format, depth, software ? 512 : 2048);
  show('instances', world.scene.count);

  await runFrames(stage, (frame) => {
    if (!element('#pause').checked) time += Math.min(frame.seconds, 0.25);
    // The counts are those of the frame before. Nothing waits for them.
    void readDrawn().then(([early, late]) => {
      show('early', early);
      show('late', late);
    });
    render(frame, { time, occlusion: element('#occlusion').checked, tint: element('#tint').checked });
    show('frame', Math.round(1000 * frame.seconds), ' ms');
  });
}

const stage = await openStage();
if (stage) await run(stage);
