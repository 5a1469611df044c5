// What a kernel may use beyond plain streams.

import { expect, test } from 'vitest';
import { bufferOf, device, readBuffer, submit } from '../../harness/tests/support/gpu.ts';
import { u32, vec3u } from '../layout/primitives.ts';
import { defineSnippet } from '../wgsl/index.ts';
import { packedStream } from './buffers.ts';
import { Context } from './context.ts';
import { INDIRECT } from './flags.ts';
import { elementsIn } from './launch.ts';
import { record } from './record.ts';

const context = new Context('test', device);
const run = (...launches) => submit((encoder) => record(context, encoder, 'test', () => launches));
const wordsIn = async (buffer) => [...new Uint32Array(await readBuffer(buffer))];

test('an atomic stream may share its buffer with plain ones, under an indirect dispatch', async () => {
  const kernel = {
    entry: defineSnippet`fn tally(group: u32, lane: u32) { _ = _atomicAdd_sums(lane % 2u, _load_step(0u)); _store_seen(group, 7u); }`,
    streams: { step: { access: 'read' }, sums: { access: 'atomic' }, seen: { access: 'write' } },
  };
  const buffer = bufferOf(Uint32Array.of(10, 0, 0, 0, 0, 0, 0));
  const workgroups = packedStream(vec3u, bufferOf(Uint32Array.of(9, 3, 1, 1), INDIRECT), 1, 1);
  const [step, sums, seen] = [
    [0, 1],
    [1, 2],
    [3, 4],
  ].map(([start, count]) => packedStream(u32, buffer, start, count));
  await run({ kernel, count: 1, workgroupSize: 8, workgroups, streams: { step, sums, seen } });
  expect(await wordsIn(buffer)).toEqual([10, 120, 120, 7, 7, 7, 0]);
});

test('a grid of workgroups writes a texture, which the next reads', async () => {
  const write = {
    entry: defineSnippet`fn fill(group: vec2u, lane: u32) { textureStore(_image, group, vec4u(10u * group.y + group.x)); }`,
    grid: true,
    streams: {},
    textures: { image: ['texture_storage_2d<r32uint, write>', { storageTexture: { format: 'r32uint' } }] },
  };
  const read = {
    entry: defineSnippet`fn copy(group: u32, lane: u32) { _store_out(group, textureLoad(_image, vec2u(group % 3u, group / 3u), 0).x); }`,
    streams: { out: { access: 'write', per: 'element' } },
    textures: { image: ['texture_2d<u32>', { texture: { sampleType: 'uint' } }] },
  };
  const STORAGE_AND_SAMPLED = 0x8 | 0x4;
  const textures = {
    image: device.createTexture({ size: [3, 2], format: 'r32uint', usage: STORAGE_AND_SAMPLED }).createView(),
  };
  const out = bufferOf(24);
  await run(
    { kernel: write, count: 6, workgroupSize: 1, workgroups: [3, 2], streams: {}, textures },
    { kernel: read, count: 6, workgroupSize: 1, streams: { out: packedStream(u32, out, 0, 6) }, textures },
  );
  expect(await wordsIn(out)).toEqual([0, 1, 2, 10, 11, 12]);
});

test('only streams in one buffer compete for the room in a binding', () => {
  const [a, b] = [bufferOf(4), bufferOf(4)];
  const fit = (...buffers) =>
    elementsIn(
      1000,
      buffers.map((buffer) => packedStream(vec3u, buffer, 0, 500)),
    );
  // Each stream may lose 64 words to alignment, and its own width.
  expect([fit(a), fit(a, b), fit(a, b, a)]).toEqual([311, 311, 144]);
});
