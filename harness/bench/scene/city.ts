// The demo city with occlusion culling on and off: how much is drawn, how much shows, and the time of a frame.

import { requestDevice } from 'twinmath/node';
import { formatAdapter, summarizeAdapter } from 'twinmath/parity';
import { globals } from 'webgpu';
import { createOffscreen } from '../../site/demo/city/offscreen.ts';
import { createWorld, SHOT_SECONDS, SHOTS } from '../../site/demo/city/world.ts';
import { checkAgreement, race } from '../race.ts';
import { figure, printTable } from '../table.ts';

const SIZE: [number, number] = [1280, 720];
/** The frames after a cut are this far apart. */
const STEP_SECONDS = 1 / 60;

export default async function run(): Promise<void> {
  Object.assign(globalThis, globals);
  const device = await requestDevice();
  const world = createWorld();
  const shoot = createOffscreen(device, world, 'rgba8unorm', 'ReverseZ', SIZE);
  const identify = createOffscreen(device, world, 'r32uint', 'ReverseZ', SIZE);
  const rows = [];
  for (const [i, { name }] of SHOTS.entries()) {
    let time = (i + 0.25) * SHOT_SECONDS;
    const cut = await shoot({ time, occlusion: true });
    const times = await race(
      {
        on: async () => (await shoot({ time: (time += STEP_SECONDS), occlusion: true })).milliseconds,
        off: async () => (await shoot({ time, occlusion: false })).milliseconds,
      },
      3,
    );
    time += STEP_SECONDS;
    const on = await shoot({ time, occlusion: true });
    const off = await shoot({ time, occlusion: false });
    checkAgreement(`The image ${name}`, on.pixels, off.pixels, 0);
    const ids = new Set((await identify({ time, occlusion: false })).pixels);
    ids.delete(0);
    const share = (count: number): string => `${figure((100 * count) / off.early)}%`;
    rows.push({
      Shot: name,
      'In the frustum': off.early,
      Drawn: share(on.early + on.late),
      'Truly visible': share(ids.size),
      'Drawn at the cut': share(cut.early + cut.late),
      'Frame, off (ms)': figure(times.off),
      'Frame, on (ms)': figure(times.on),
    });
  }
  const adapter = formatAdapter(summarizeAdapter(device.adapterInfo));
  printTable(
    `${world.scene.count} instances at ${SIZE.join(' × ')} with three shadow cascades, on ${adapter}`,
    rows,
  );
  device.destroy();
}
