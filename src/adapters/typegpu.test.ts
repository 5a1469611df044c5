import * as tm from 'twinmath/typegpu';
import { tgpu, type TgpuFn } from 'typegpu';
import * as d from 'typegpu/data';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { globals } from 'webgpu';
import { bundleOf } from '../../harness/tests/support/bundle.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { device } from '../../harness/tests/support/gpu.ts';
import {
  compileErrors,
  missingFrom,
  runShader,
  SAMPLE,
  SAMPLE_ANSWER,
} from '../../harness/tests/support/shaders.ts';

beforeAll(() => Object.entries(globals).forEach(([name, value]) => vi.stubGlobal(name, value)));
afterAll(() => void vi.unstubAllGlobals());

const BINDING = '@group(0) @binding(0) var<storage, read_write> out: array<vec4f>;';

test('a pipeline gives the answers of the CPU', async () => {
  const root = tgpu.initFromDevice({ device });
  const out = root.createMutable(d.arrayOf(d.vec4f, 4));
  const main = tgpu
    .computeFn({ workgroupSize: [1] })(`{${SAMPLE.body}}`)
    .$uses({ ...tm, out });
  root.createComputePipeline({ compute: main }).dispatchWorkgroups(1);
  expectClose(
    (await out.read()).map((v) => [...v]),
    SAMPLE_ANSWER,
  );
  out.buffer.destroy();
});

test('a struct is a schema for buffers', async () => {
  const root = tgpu.initFromDevice({ device });
  const box = root.createMutable(tm.Aabb, { min: d.vec3f(0, 0, 0), max: d.vec3f(1, 1, 1) });
  const grow = tgpu.computeFn({ workgroupSize: [1] })`{ box = grow(box, vec3f(-2, 3, 0.5)); }`;
  root
    .createComputePipeline({ compute: grow.$uses({ box, grow: tm.aabbExpandPoint }) })
    .dispatchWorkgroups(1);
  const { min, max } = await box.read();
  expect([...min, ...max]).toEqual([-2, 0, 0, 1, 3, 1]);
  box.buffer.destroy();
});

test("a user's function with the name of one of ours replaces nothing", async () => {
  const theirs: TgpuFn = tgpu.fn([d.mat4x4f], d.vec3f)`(m) { return vec3f(7); }`.$name('mat4GetTranslation');
  const template = `${BINDING} @compute @workgroup_size(1) fn main() {
    let m = from3(vec3f(1, 2, 3));
    out[0] = vec4f(theirs(m).x, decompose(m).translation);
  }`;
  const externals = { theirs, from3: tm.mat4FromTranslation, decompose: tm.mat4Decompose };
  expectClose(await runShader(tgpu.resolve({ template, externals }), 4), [7, 1, 2, 3]);
});

test('every function resolves and compiles', async () => {
  const code = tgpu.resolve(Object.values(tm));
  expect(missingFrom(code)).toEqual([]);
  expect(await compileErrors(code)).toEqual([]);
});

test('a bundle has only the functions that are used', async () => {
  const { code } = await bundleOf("export { quatRotateVec3 } from 'twinmath/typegpu';");
  expect(code).toContain('fn quatRotateVec3');
  expect(code).not.toMatch(/mat4Inverse|Frustum|Aabb|noisePerlin/);
});
