// The GPU benchmark. It uses nothing of Node's or of a page's, so the command, the bundle and the site all run this.

import { messageOf } from '../../../parity/report/text.ts';
import { benchMap, benchOperations } from './bandwidth.ts';
import { chooseClock } from './clock.ts';
import { benchCull } from './cull.ts';
import { DeviceLost, withDevice } from './device.ts';
import { benchRaycasts } from './raycast.ts';
import { emptyReport, type PartName, type Plan, type Report, type Section, type Steps } from './report.ts';
import { sweep } from './sweep.ts';
import { Rig } from './timer.ts';

const BENCHES: Record<PartName, (rig: Rig, count: number) => Steps> = {
  cull: benchCull,
  operations: benchOperations,
  map: benchMap,
  raycast: benchRaycasts,
  sweep,
};

/**
 * Runs each part on a device of its own, so that one's memory is free before the next, and calls `onUpdate` with the
 * report as it grows. A part that fails says so there. It rejects only if it cannot start.
 */
export async function runBenchmark(
  requestAdapter: () => Promise<GPUAdapter>,
  plan: Plan,
  onUpdate: (report: Report) => void,
): Promise<Report> {
  const first = await requestAdapter();
  const clock = await withDevice(first, ['timestamp-query'], (device) => chooseClock(new Rig(device)));
  let report: Report = { ...emptyReport(first, plan), clock: clock.description };
  const features: GPUFeatureName[] = clock.stamps ? ['subgroups', 'timestamp-query'] : ['subgroups'];

  for (const [i, part] of plan.parts.entries()) {
    const update = (changes: Partial<Section>): void => {
      report = { ...report, sections: report.sections.with(i, { ...report.sections[i], ...changes }) };
      onUpdate(report);
    };
    update({ state: 'running' });
    try {
      await withDevice(await requestAdapter(), features, async (device) => {
        for await (const table of BENCHES[part](new Rig(device), report.count)) update({ table });
      });
      update({ state: 'done' });
    } catch (error) {
      update({ state: 'failed', problem: messageOf(error) });
      // A browser takes WebGPU away from a site that goes on resetting the GPU.
      if (error instanceof DeviceLost) break;
    }
  }
  return report;
}
