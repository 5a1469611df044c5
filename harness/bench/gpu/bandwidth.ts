// The parts that are held against a kernel which only copies.

import { mat4FromRotationTranslationScale } from 'twinmath';
import { createCompute } from 'twinmath/compute';
import * as shader from 'twinmath/wgsl';
import { formatCount } from '../../../parity/report/terminal.ts';
import { shuffledSpheres } from '../../tests/support/data.ts';
import { figure, type Row, versus } from '../table.ts';
import { copy } from './baselines.ts';
import type { Steps } from './report.ts';
import { recordingTime, type Rig, timeAll } from './timer.ts';
import { workloads } from './workloads.ts';

export async function* benchOperations(rig: Rig, most: number): Steps {
  const source = rig.buffer(shuffledSpheres(most));
  const copying = copy(rig, source, rig.buffer(source.size));
  const caption =
    'Each runs on buffers. Bandwidth counts only the bytes that must move, so an operation with several passes is charged for them.';
  const rows: Row[] = [];
  for (const workload of workloads) {
    const prepared = workload.prepare(rig, most);
    const { count, bytes, work } = prepared;
    const { time, copied } = await timeAll(rig, { time: work, copied: copying }, 3);
    rows.push({
      Operation: workload.name,
      Elements: formatCount(count),
      ms: figure(time),
      'ns each': figure((1e6 * time) / count),
      'GB/s': figure(bytes / time / 1e6),
      "Share of a copy's": (bytes / time / ((2 * source.size) / copied)).toFixed(2),
      'Recording, µs': figure(await recordingTime(rig, work)),
    });
    prepared.destroy();
    yield { caption, rows, share: rows.length / workloads.length };
  }
}

export async function* benchMap(rig: Rig, count: number): Steps {
  const source = rig.buffer(shuffledSpheres(count));
  const sink = rig.buffer(source.size);
  const compute = createCompute(rig.device);
  const matrix = mat4FromRotationTranslationScale([0.2, 0.4, 0.4, 0.8], [1, 2, 3], [2, 3, 5]);
  const { copied, ...maps } = await timeAll(
    rig,
    {
      copied: copy(rig, source, sink),
      quatNormalize: (encoder) => compute.encode.map(encoder, shader.quatNormalize, [source], sink),
      mat4TransformPoint: (encoder) =>
        compute.encode.map(encoder, shader.mat4TransformPoint, [matrix, source], sink, {
          count: Math.floor(source.size / 12),
        }),
      mat4Multiply: (encoder) => compute.encode.map(encoder, shader.mat4Multiply, [matrix, source], sink),
    },
    5,
  );
  yield {
    caption: `Each reads and writes ${source.size / 1e6} MB, which a copy kernel moves in ${figure(copied)} ms.`,
    rows: Object.entries(maps).map(([name, time]) => ({
      Function: name,
      ms: figure(time),
      "Share of the copy's bandwidth": rig.software ? (copied / time).toFixed(2) : versus(copied / time, 0.8),
    })),
    share: 1,
  };
}
