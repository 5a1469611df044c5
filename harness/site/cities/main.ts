// npm start: descends on a turning Earth, and checks the GPU and SIMD against scalar f64 on every frame.

import { mat4FromRotationTranslationScale, vec3Scale } from 'twinmath';
import { frustumFromMatrix, mat4LookAt, mat4Multiply, mat4PerspectiveDegReverseZ } from 'twinmath/f64';
import { requestDevice } from 'twinmath/node';
import { formatAdapter, summarizeAdapter } from 'twinmath/parity';
import { figure, printTable } from '../../bench/table.ts';
import { EARTH_RADIUS, upAt } from './globe.ts';
import { loadCities } from './load.ts';
import { gpuPath, type Path, simdPath } from './paths.ts';
import { countMismatches, type Frame, referenceFor } from './reference.ts';

const FRAMES = 12;

function altitudeAt(frame: number): number {
  return 2e7 * 0.001 ** (frame / (FRAMES - 1));
}

/** From over Asia to over the Alps, tilting toward the horizon. */
function frameAt(frame: number): Frame {
  const progress = frame / (FRAMES - 1);
  const halfTurn = (-1.9 + 1.75 * progress) / 2;
  const distance = EARTH_RADIUS + altitudeAt(frame);
  const view = mat4LookAt(
    [0, distance * Math.sin(0.8), distance * Math.cos(0.8)],
    [0, 0.85 * EARTH_RADIUS * progress, 0.3 * EARTH_RADIUS * progress],
    [0, 1, 0],
  );
  return {
    model: mat4FromRotationTranslationScale(
      [0, Math.sin(halfTurn), 0, Math.cos(halfTurn)],
      [0, 0, 0],
      [1, 1, 1],
    ),
    frustum: frustumFromMatrix(mat4Multiply(mat4PerspectiveDegReverseZ(30, 16 / 9, 1, Infinity), view)),
  };
}

// A bounding sphere for each, in metres from the Earth's centre.
const cities = Float32Array.from(
  loadCities().flatMap(([, longitude, latitude, population]) => [
    ...vec3Scale(upAt(longitude, latitude), EARTH_RADIUS),
    500 + 8 * Math.sqrt(population),
  ]),
);
console.log(
  `${(cities.length / 4).toLocaleString('en')} cities from GeoNames, transformed and culled for a reverse-Z camera`,
);
const paths: Record<string, Path> = { SIMD: simdPath(cities) };
const device = await requestDevice().catch((error: Error) =>
  console.log(`Running the CPU path alone. ${error.message}`),
);
if (device) {
  const adapter = summarizeAdapter(device.adapterInfo);
  console.log(
    `Adapter: ${formatAdapter(adapter)}${adapter.software ? '. It runs on the CPU, so its times are not those of a GPU.' : ''}`,
  );
  paths.WebGPU = gpuPath(device, cities);
}
// The first call compiles.
for (const path of Object.values(paths)) await path(frameAt(0));

const rows: Record<string, string | number>[] = [];
let mismatches = 0;
for (let i = 0; i < FRAMES; i++) {
  const frame = frameAt(i);
  const start = performance.now();
  const reference = referenceFor(frame, cities);
  const scalarTime = performance.now() - start;
  const row: Record<string, string | number> = {
    'Altitude, km': (altitudeAt(i) / 1000).toFixed(0),
    'f64 visible': reference.margins.filter((margin) => margin >= 0).length,
    'f64 ms': figure(scalarTime),
  };
  for (const [name, path] of Object.entries(paths)) {
    const answer = await path(frame);
    const wrong = countMismatches(reference, answer);
    mismatches += wrong;
    Object.assign(row, {
      [`${name} visible`]: answer.visible.length,
      [`${name} ms`]: figure(answer.time),
      [`${name} mismatches`]: wrong,
    });
  }
  rows.push(row);
}
printTable('A city within rounding of a plane may be kept. Dropping a visible one is a mismatch.', rows);
console.log(`\n${mismatches} mismatches in ${FRAMES} frames`);
device?.destroy();
process.exitCode = mismatches === 0 ? 0 : 1;
