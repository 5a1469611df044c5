// The GPU benchmark. It uses nothing of Node's or of a page's, so the command, the bundle and the site all run this.

import metadata from '../../../package.json' with { type: 'json' };
import { messageOf } from '../../../parity/report/text.ts';
import { summarizeAdapter } from '../../../parity/runner/run.ts';
import { benchMap, benchOperations } from './bandwidth.ts';
import { chooseClock } from './clock.ts';
import { benchCull } from './cull.ts';
import { DeviceLost, withDevice } from './device.ts';
import { benchRaycasts } from './raycast.ts';
import { NOT_A_GPU, type PartName, type Report, type Section, SIZES, type Steps } from './report.ts';
import { sweep } from './sweep.ts';
import { Rig } from './timer.ts';

export interface Plan {
  readonly parts: readonly PartName[];
  /** The default is the largest size on hardware, and the medium one on software. */
  readonly count?: number;
  /** The browser or the version of Node, for the report. */
  readonly host: string;
}

const BENCHES: Record<PartName, (rig: Rig, count: number) => Steps> = {
  cull: benchCull,
  operations: benchOperations,
  map: benchMap,
  raycast: benchRaycasts,
  sweep,
};

const IN_CACHE =
  "At this size the data may stay in a large GPU's cache, which would overstate its bandwidth.";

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
  const adapter = summarizeAdapter(first.info);
  const { parts, host, count = adapter.software ? SIZES.medium : SIZES.large } = plan;
  const clock = await withDevice(first, ['timestamp-query'], (device) => chooseClock(new Rig(device)));
  let report: Report = {
    version: metadata.version,
    date: new Date().toISOString().slice(0, 10),
    host,
    adapter,
    features: [...first.features].sort(),
    clock: clock.description,
    count,
    caveats: adapter.software ? [NOT_A_GPU] : count < SIZES.large ? [IN_CACHE] : [],
    sections: parts.map((part) => ({ part, state: 'waiting' })),
  };
  const features: GPUFeatureName[] = clock.stamps ? ['subgroups', 'timestamp-query'] : ['subgroups'];

  for (const [i, part] of parts.entries()) {
    const update = (changes: Partial<Section>): void => {
      report = { ...report, sections: report.sections.with(i, { ...report.sections[i], ...changes }) };
      onUpdate(report);
    };
    update({ state: 'running' });
    try {
      await withDevice(await requestAdapter(), features, async (device) => {
        for await (const table of BENCHES[part](new Rig(device), count)) update({ table });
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
