// No adapter here splits a subgroup or mixes up its lanes, so this test does both by itself.

import { expect, test } from 'vitest';
import { deviceFor } from '../../harness/tests/support/settings.ts';
import { Random } from '../../parity/runner/random.ts';
import { readBack, submitChecked } from '../../parity/runner/read-back.ts';
import * as wgsl from '../wgsl/declarations.generated.ts';
import { closureOf } from '../wgsl/snippet.ts';
import { COPY_DST, COPY_SRC, STORAGE } from './flags.ts';

const [LANES, WORKGROUPS] = [16, 300];

const sums = closureOf([wgsl._workgroupPrefixInSubgroups, wgsl._workgroupTotalInSubgroups])
  .map(({ code }) => code.replaceAll('subgroupInclusiveAdd(', 'splitAdd('))
  .join('\n');

const code = `enable subgroups;
const _WORKGROUP_SIZE = ${LANES}u;
@group(0) @binding(0) var<storage, read_write> items: array<vec4u>;
var<private> strayed: bool;

// The sum of a subgroup whose strays have not rejoined the rest.
fn splitAdd(value: vec4u) -> vec4u {
  return select(subgroupInclusiveAdd(value * u32(!strayed)), subgroupInclusiveAdd(value * u32(strayed)), strayed);
}
${sums}

@compute @workgroup_size(_WORKGROUP_SIZE) fn main(@builtin(global_invocation_id) id: vec3u) {
  let item = items[id.x];
  strayed = item.z != 0u;
  let prefix = _workgroupPrefixInSubgroups(item.x, item.y);
  items[id.x] = vec4u(item.xy, prefix, _workgroupTotalInSubgroups());
}`;

test("a workgroup's sums hold whichever lanes share a subgroup, and whichever of those are active together", async () => {
  const random = new Random(1, 'subgroups');
  const workgroups = Array.from({ length: WORKGROUPS }, (_, group) => {
    const lanes = Array.from({ length: LANES }, (__, lane) => lane);
    for (let swap = 0; swap < group % 12; swap++) {
      const [i, j] = [random.integer(0, LANES - 1), random.integer(0, LANES - 1)];
      [lanes[i], lanes[j]] = [lanes[j], lanes[i]];
    }
    return lanes.map((lane) => [lane, random.integer(0, 1e6), Number(random.chance((group % 5) / 8)), 0]);
  });
  const sumBelow = (items, end) => items.reduce((sum, [lane, value]) => sum + (lane < end ? value : 0), 0);
  const expected = workgroups.flatMap((items) =>
    items.flatMap(([lane, value]) => [lane, value, sumBelow(items, lane), sumBelow(items, LANES)]),
  );

  const device = await deviceFor({ hardware: true, subgroups: true });
  const buffer = device.createBuffer({ size: 4 * expected.length, usage: STORAGE | COPY_SRC | COPY_DST });
  device.queue.writeBuffer(buffer, 0, Uint32Array.from(workgroups.flat(2)));
  await submitChecked(device, (encoder) => {
    const module = device.createShaderModule({ code });
    const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
    const entries = [{ binding: 0, resource: { buffer } }];
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(WORKGROUPS);
    pass.end();
  });
  expect([...new Uint32Array(await readBack(device, buffer))]).toEqual(expected);
  device.destroy();
});
