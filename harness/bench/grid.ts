// A point grid against the one that people write by hand, over scenes that are each hard for some kind of grid.

import { createPointGrid } from 'twinmath/compute';
import { requestDevice } from 'twinmath/node';
import { link } from 'twinmath/wgsl';
import { formatCount } from '../../parity/report/terminal.ts';
import { chosenOf } from './filter.ts';
import { kernel } from './gpu/baselines.ts';
import { NOT_A_GPU } from './gpu/report.ts';
import { Rig, timeAll, type Work } from './gpu/timer.ts';
import { checkAgreement } from './race.ts';
import { randomFloats } from '../tests/support/data.ts';
import { figure, printTable, type Row } from './table.ts';

const COUNTS = { software: 10_000, hardware: 1_000_000 };
/** The radius is 1, and in most scenes a point has about this many neighbours. */
const NEIGHBOURS = 16;
const CLUSTERS = 20;

/** Points in a cube, a square or a line, of the size that gives them their neighbours. */
function spread(count: number, dimensions: 1 | 2 | 3): Float32Array {
  const ball = [2, Math.PI, (4 * Math.PI) / 3][dimensions - 1];
  const side = ((count * ball) / NEIGHBOURS) ** (1 / dimensions);
  const used = [[2], [0, 2], [0, 1, 2]][dimensions - 1];
  return randomFloats(3 * count, 0, side).map((x, at) => (used.includes(at % 3) ? x : 0));
}

const SCENES: Readonly<Record<string, (count: number) => Float32Array>> = {
  cube: (count) => spread(count, 3),
  sparse: (count) => spread(count, 3).map((x) => 10 * x),
  plane: (count) => spread(count, 2),
  line: (count) => spread(count, 1),
  clusters(count) {
    const centers = randomFloats(3 * CLUSTERS, -1000, 1000, 2);
    return spread(count, 3).map((x, at) => x / Math.cbrt(4 * CLUSTERS) + centers[at % centers.length]);
  },
  'one outlier': (count) => spread(count, 3).fill(1e7, 0, 3),
  '1e6 away': (count) => spread(count, 3).map((x) => x + 1e6),
  'half NaN': (count) => spread(count, 3).fill(NaN, (3 * count) / 2),
};

const STREAMS = `@group(0) @binding(0) var<storage> points: array<f32>;
@group(0) @binding(1) var<storage, read_write> counts: array<u32>;
fn pointAt(i: u32) -> vec3f { return vec3f(points[3 * i], points[3 * i + 1], points[3 * i + 2]); }`;

/** The cells on each axis of the usual grid, which wraps. */
const SIDE = 64;

/** The usual grid: a linked list for each cell, in an order that changes from run to run. */
function linkedLists(rig: Rig, points: GPUBuffer, counts: GPUBuffer, count: number): Work {
  const [heads, links] = [rig.buffer(4 * SIDE ** 3), rig.buffer(4 * count)];
  const declarations = (head: string): string => `${STREAMS}
@group(0) @binding(2) var<storage, read_write> heads: array<${head}>;
@group(0) @binding(3) var<storage, read_write> links: array<u32>;
fn bucketOf(cell: vec3i) -> i32 { return dot(cell & vec3i(${SIDE - 1}), vec3i(1, ${SIDE}, ${SIDE ** 2})); }`;
  const start = `counts[id.x] = 0u;
  let p = pointAt(id.x);
  if (bitcast<u32>(points[3 * id.x]) << 1u) > 0xff000000u { return; }
  let cell = vec3i(floor(p));`;
  const insert = `${start} links[id.x] = atomicExchange(&heads[bucketOf(cell)], id.x + 1u);`;
  const search = `${start}
  var found = 0u;
  for (var k = 0; k < 27; k++) {
    for (var link = heads[bucketOf(cell + vec3i(k % 3, k / 3 % 3, k / 9) - 1)]; link > 0u; link = links[link - 1u]) {
      let offset = pointAt(link - 1u) - p;
      found += u32(dot(offset, offset) <= 1.0);
    }
  }
  counts[id.x] = found;`;
  const buffers = [points, counts, heads, links];
  const steps = [
    kernel(rig, declarations('atomic<u32>'), insert, buffers, count),
    kernel(rig, declarations('u32'), search, buffers, count),
  ];
  return (encoder) => {
    encoder.clearBuffer(heads);
    for (const step of steps) step(encoder);
  };
}

export default async function run(filter = ''): Promise<void> {
  const rig = new Rig(await requestDevice());
  const count = rig.software ? COUNTS.software : COUNTS.hardware;
  const grid = createPointGrid(rig.device, { capacity: count });
  const [points, counts] = [rig.buffer(12 * count), rig.buffer(4 * count)];
  const searchOf = (index: string): Work =>
    kernel(
      rig,
      `${link(Object.values(grid.snippets(0, 2)))}\n${STREAMS}`,
      `let i = ${index};
  var found = 0u;
  var near = gridSearch(pointAt(i));
  while gridNext(&near) { found++; }
  counts[i] = found;`,
      [points, counts, grid.buffer],
      count,
    );
  const works = {
    build: (encoder: GPUCommandEncoder) => grid.build(encoder, points, 1),
    search: searchOf('id.x'),
    inOrder: searchOf('gridIndex(id.x)'),
    usual: linkedLists(rig, points, counts, count),
  };
  async function totalAfter(work: Work): Promise<number> {
    await rig.time((encoder) => [encoder.clearBuffer(counts), works.build(encoder), work(encoder)], 1);
    return new Uint32Array(await rig.read(counts)).reduce((sum, found) => sum + found);
  }

  const rows: Row[] = [];
  for (const [name, sceneOf] of chosenOf(SCENES, filter)) {
    rig.device.queue.writeBuffer(points, 0, sceneOf(count).slice());
    const total = await totalAfter(works.usual);
    checkAgreement(name, [await totalAfter(works.search), await totalAfter(works.inOrder)], [total, total]);
    const { build, search, inOrder, usual } = await timeAll(rig, works, 2);
    rows.push({
      Scene: name,
      'Visits a point': figure(total / count),
      'Build, ms': figure(build),
      'Search, ms': figure(search),
      'Search by gridIndex, ms': figure(inOrder),
      'Linked lists, ms': figure(usual),
      '× linked lists': figure(usual / (build + inOrder)),
    });
  }
  printTable(
    `Each of ${formatCount(count)} points counts its neighbours. ${rig.software ? NOT_A_GPU : ''}`,
    rows,
  );
  rig.device.destroy();
}
