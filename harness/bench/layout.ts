// Writes an array of instance structs from objects, as a renderer does each frame.

import { getHeapStatistics } from 'node:v8';
import { writeToArrayBuffer } from 'typegpu';
import * as d from 'typegpu/data';
import * as layout from 'twinmath/layout';
import { Random } from '../../parity/runner/random.ts';
import { checkAgreement, fastest, race } from './race.ts';
import { figure, printTable, versus } from './table.ts';
import { cpuTimeOf } from './timing.ts';

const COUNT = 100_000;
const WORDS = 24;

interface Instance {
  model: Float32Array;
  color: [number, number, number, number];
  velocity: [number, number, number];
  id: number;
}

const { array, f32, mat3x3f, mat4x4f, struct, u32, vec2u, vec3f, vec4f } = layout;
const Instances = array(
  struct('Instance', { model: mat4x4f, color: vec4f, velocity: vec3f, id: u32 }),
  COUNT,
);

function makeInstances(): Instance[] {
  const random = new Random(1, 'instances');
  const next = (): number => random.between(-1, 1);
  return Array.from({ length: COUNT }, (_, id) => ({
    model: Float32Array.from({ length: 16 }, next),
    color: [next(), next(), next(), next()],
    velocity: [next(), next(), next()],
    id,
  }));
}

function byHand(
  floats: Float32Array,
  words: Uint32Array,
  instances: readonly Instance[],
  useSet: boolean,
): void {
  for (let i = 0, at = 0; i < instances.length; i++, at += WORDS) {
    const { model, color, velocity, id } = instances[i];
    if (useSet) floats.set(model, at);
    else for (let k = 0; k < 16; k++) floats[at + k] = model[k];
    floats[at + 16] = color[0];
    floats[at + 17] = color[1];
    floats[at + 18] = color[2];
    floats[at + 19] = color[3];
    floats[at + 20] = velocity[0];
    floats[at + 21] = velocity[1];
    floats[at + 22] = velocity[2];
    words[at + 23] = id;
  }
}

/** One writer serves every schema, so it is also timed once V8 has seen it do other work. */
function writeOtherStructs(): void {
  const Light = struct('Light', { position: vec3f, range: f32, tile: vec2u });
  const Frame = struct('Frame', { view: mat4x4f, normal: mat3x3f, time: f32, lights: array(Light, 2) });
  const bytes = new ArrayBuffer(layout.layoutOf(Frame).size);
  const [view, normal] = [new Float64Array(16), new Float32Array(9)];
  for (let i = 0; i < 20_000; i++) {
    const lights = [
      { position: [0, 1, 0], range: i / 3, tile: [1, 2] },
      { tile: Uint32Array.of(1, 2), range: 1, position: Float32Array.of(1, 2, 3) },
    ];
    layout.writeStruct(Frame, bytes, { view, normal, time: i / 60, lights });
  }
}

/** Bytes of garbage from a frame that writes a struct, a field and an element, and reads a matrix. */
function garbagePerFrame(instances: readonly Instance[], buffer: ArrayBuffer): number {
  const path: [number, 'model'] = [0, 'model'];
  const matrix = new Float32Array(16);
  const frames = 10_000;
  const growths: number[] = [];
  for (let round = 0; round < 20; round++) {
    const before = getHeapStatistics().used_heap_size;
    for (let i = 0; i < frames; i++) {
      path[0] = i;
      layout.writeStruct(Instances.element, buffer, instances[i]);
      layout.writeElement(Instances, buffer, i, instances[i]);
      layout.writeField(
        Instances,
        buffer,
        path,
        layout.readField(Instances, buffer, path, undefined, matrix),
      );
    }
    growths.push(getHeapStatistics().used_heap_size - before);
  }
  // The median passes over the rounds that warm up, and those in which garbage is collected.
  return growths.sort((a, b) => a - b)[growths.length / 2] / frames;
}

export default async function run(): Promise<void> {
  // webgpu-utils reads these browser globals as it loads and reflects. Neither takes part in a write here.
  Object.assign(globalThis, { Float16Array: class extends Uint16Array {}, GPUShaderStage: {} });
  const { makeShaderDataDefinitions, makeStructuredView } = await import('webgpu-utils');

  const instances = makeInstances();
  const buffer = new ArrayBuffer(4 * WORDS * COUNT);
  const [floats, words] = [new Float32Array(buffer), new Uint32Array(buffer)];
  const typegpu = d.arrayOf(
    d.struct({ model: d.mat4x4f, color: d.vec4f, velocity: d.vec3f, id: d.u32 }),
    COUNT,
  );
  const wgsl = `${layout.declareWgsl(Instances)} @group(0) @binding(0) var<storage> all: array<Instance, ${COUNT}>;`;
  const view = makeStructuredView(makeShaderDataDefinitions(wgsl).storages.all, buffer);
  const contenders = {
    twinmath: () => layout.writeStruct(Instances, buffer, instances),
    set: () => byHand(floats, words, instances, true),
    loop: () => byHand(floats, words, instances, false),
    typegpu: () => writeToArrayBuffer(buffer, typegpu, instances),
    utils: () => view.set(instances),
  };

  contenders.loop();
  const expected = words.slice();
  for (const [name, write] of Object.entries(contenders)) {
    words.fill(0);
    write();
    checkAgreement(name, words, expected, 0);
  }

  // These writes outlast a time slice, so on a busy machine the clock would also count waiting.
  const timed = Object.entries(contenders).map(
    ([name, write]) => [name, async () => cpuTimeOf(write)] as const,
  );
  const measure = async (writes: string): Promise<Record<string, string>> => {
    const times = await race(Object.fromEntries(timed), 30);
    return {
      'The program writes': writes,
      'twinmath, ms': figure(times.twinmath),
      TypeGPU: versus(times.typegpu / times.twinmath, 1),
      'webgpu-utils': versus(times.utils / times.twinmath, 1),
      'By hand': versus(fastest(times, ['set', 'loop'])[1] / times.twinmath, 0.5),
    };
  };
  const alone = await measure('only this struct');
  writeOtherStructs();
  printTable(`Writing ${COUNT} structs of ${4 * WORDS} bytes: CPU time, and times faster than each`, [
    alone,
    await measure('other structs too'),
  ]);
  console.log(
    `\nGarbage from a frame of small writes: ${garbagePerFrame(instances, buffer).toFixed(1)} bytes`,
  );
}
