// Runs bulk operations as soon as it is loaded, with nothing awaited, in a page or a worker. It posts what
// they gave and which Wasm functions ran.

import * as bulk from 'twinmath/bulk';
import { mirrors } from 'twinmath/parity';
import { casesOf } from '../../../parity/runner/cases.ts';
import { packingOf, type WordArray } from '../../../src/arrays/packing.ts';
import { boxesAround, frustum, randomFloats, shuffledSpheres } from '../support/data.ts';
import { watchKernels } from './watch-kernels.ts';

export interface Probe {
  /** Whether the browser lets this code compile Wasm. */
  readonly allowed: boolean;
  readonly kernelsRun: readonly string[];
  /** Indices, codes and distances, which every path must give alike. */
  readonly exact: Readonly<Record<string, readonly number[]>>;
  /** The cases that are outside their registered tolerance. */
  readonly rejected: readonly string[];
}

const COUNT = 203;

const kernelsRun = new Set<string>();
watchKernels((name) => kernelsRun.add(name));

function isWasmAllowed(): boolean {
  try {
    return Boolean(new WebAssembly.Module(Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0)));
  } catch {
    return false;
  }
}

const exact: Record<string, number[]> = {};
const rejected: string[] = [];

for (const name of new URLSearchParams(location.search).getAll('mirror')) {
  const mirror = mirrors.find((candidate) => candidate.name === name)!;
  const [drawn] = casesOf(mirror, 1, COUNT);
  const cases = Array.from({ length: drawn.batch.count }, (_, i) => drawn.at(i));
  const columns = mirror.signature.parameters.map(
    ({ type }, i) =>
      new (packingOf(type).arrayType)(cases.flatMap(({ sample }) => Array.from(sample.inputs[i]))),
  );
  const out: WordArray | Record<string, WordArray> = Reflect.get(bulk, name)(...columns);
  const fields = ArrayBuffer.isView(out) ? [out] : Object.values(out);
  // A function with no arguments gives one element.
  const count = columns.length > 0 ? cases.length : 1;
  cases.slice(0, count).forEach(({ sample, judge }, i) => {
    const result = fields.flatMap((field) => {
      const width = field.length / count;
      return Array.from(field.subarray(i * width, (i + 1) * width));
    });
    if (!judge.check(result).accepted) rejected.push(`${name}: ${sample.label}`);
  });
  if (/^(pack|floatToHalf|hash|pcg32|morton)/.test(name)) exact[name] = [...fields[0]];
}

const spheres = shuffledSpheres(20_003);
const resident = bulk.createArena(spheres.byteLength).float32(spheres.length);
resident.set(spheres);
exact.cullSpheres = [...bulk.cullSpheres(frustum, resident)];
exact.cullAabbs = [...bulk.cullAabbs(frustum, boxesAround(spheres))];
exact.boundsOfPoints = [...bulk.boundsOfPoints({ data: spheres, stride: 4 }, new Float32Array(6))];

const rays = randomFloats(8 * COUNT, -1, 1).map((value, i) => (i % 8 === 7 ? Infinity : value));
for (const [name, { index, t }] of Object.entries({
  raycastSpheres: bulk.raycastSpheres(rays, spheres),
  raycastAabbs: bulk.raycastAabbs(rays, boxesAround(spheres)),
  raycastTriangles: bulk.raycastTriangles(rays, randomFloats(9 * COUNT, -10, 10)),
}))
  exact[name] = [...index, ...t];

const probe: Probe = { allowed: isWasmAllowed(), kernelsRun: [...kernelsRun], exact, rejected };
postMessage(probe);
