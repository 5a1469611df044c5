// The margins that keep rounding from ruling out a box. The other checks let a grazing ray go either way, so they would
// pass with no margin at all. These use walls that are square to the axes, whose boxes end exactly where their triangles
// do, and ask only what must hold to the bit.

import * as bulk from '../../src/entries/bulk.ts';
import { type BvhCaster, createBvhCaster, createCompute } from '../../src/entries/compute.ts';
import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import { defineCheck, inRounds, type Problem, type Run } from '../runner/check.ts';
import type { Operation } from '../runner/operation.ts';
import type { Random } from '../runner/random.ts';
import { elementsOf, packed } from '../runner/twin.ts';

type Tree = bulk.Bvh | bulk.InstanceBvh;

const CASES_PER_ROUND = 2048;
const RAYS = 512;
const POINTS = 16;
/** The squares along each edge of a wall. */
const CELLS = 8;
/** A square's two triangles. */
const SQUARE: readonly math.Vec3[] = [
  [0, 0, 0],
  [1, 0, 0],
  [1, 1, 0],
  [0, 0, 0],
  [1, 1, 0],
  [0, 1, 0],
];
const EARTH_RADIUS = 6.4e6;
/** The error of a distance to a far instance, in units of 2^-23 of that distance. */
const K = 64;

/** Where each square of a wall starts. The wall is centered on the origin, in the plane z = 0. */
const cells = (): math.Vec3[] =>
  Array.from({ length: CELLS ** 2 }, (_, i) => [
    (i % CELLS) - CELLS / 2,
    Math.floor(i / CELLS) - CELLS / 2,
    0,
  ]);

/** The triangles of a wall under a matrix. */
function wallAt(matrix: math.ReadonlyMat4): Float32Array {
  return Float32Array.from(
    cells().flatMap((cell) => SQUARE.flatMap((p) => math.mat4TransformPoint(matrix, math.vec3Add(cell, p)))),
  );
}

/** A matrix that takes z to any of the axes, then scales each and moves the origin to `center`. */
function drawSquareOn(random: Random, center: math.Vec3, size: number): Float64Array {
  const matrix = math.mat4FromTranslation(center).fill(0, 0, 12);
  const turn = random.integer(0, 2);
  for (let k = 0; k < 3; k++)
    matrix[4 * k + ((k + turn) % 3)] = random.sign() * size * random.between(0.5, 1);
  return matrix;
}

/**
 * Rays at the inner edges of a wall under a matrix, from between `nearest` and `farthest` squares away. Some meet it
 * behind their origins.
 */
function raysAt(random: Random, matrix: math.ReadonlyMat4, nearest: number, farthest: number): Float32Array {
  return packed(RAYS, () => {
    const inner = CELLS / 2 - 1;
    const onEdge: math.Vec3 = [random.integer(-inner, inner), random.integer(-inner, inner), 0];
    onEdge[random.integer(0, 1)] += random.pick([0, random.between(-0.5, 0.5)]);
    const away = domains.near(random, [0, 0, 0], 2).with(2, random.sign()) as math.Vec3;
    const from = math.vec3AddScaled(onEdge, away, random.magnitude(nearest, farthest));
    const origin = math.mat4TransformPoint(matrix, from).map(Math.fround) as math.Vec3;
    const speed = random.sign() * random.magnitude(0.1, 10);
    const direction = math.vec3Scale(
      math.vec3Subtract(math.mat4TransformPoint(matrix, onEdge), origin),
      speed,
    );
    return [...origin, ...direction, -Infinity, Infinity];
  });
}

function casterOf({ device, resources }: Run, bvh: Tree): BvhCaster<Tree> {
  return resources.keep(createBvhCaster(device, bvh));
}

function judgeEscapes({ index }: bulk.Hits, rays: Float32Array, how = 'slips between triangles'): Problem {
  const lost = index.indexOf(bulk.NO_HIT);
  return lost < 0 ? undefined : `the ray [${rays.subarray(8 * lost, 8 * lost + 8).join(', ')}] ${how}`;
}

/** Every ray must hit. A search must then find each answer again, when it may look no nearer and no farther. */
async function checkCaster(caster: BvhCaster<Tree>, rays: Float32Array): Promise<Problem[]> {
  const hits = await caster.raycast(rays);
  const pinned = rays.map((x, i) => (i % 8 < 6 ? x : hits.t[i >> 3]));
  const points = rays.subarray(0, 8 * POINTS).filter((_, i) => i % 8 < 3);
  const { distance } = await caster.closest(points);
  const again = await Promise.all(
    elementsOf(points, 3).map((p, i) => caster.closest(p, undefined, { maxDistance: distance[i] })),
  );
  const lost = again.findIndex(({ index }) => index[0] === bulk.NO_HIT);
  return [
    judgeEscapes(hits, rays) ?? judgeEscapes(await caster.raycast(pinned), pinned, 'loses its own hit'),
    lost < 0 ? undefined : `point ${lost} finds nothing within its own distance, ${distance[lost]}`,
  ];
}

/** A wall of any size about the origin, and rays from very near it and from very far. */
function drawWall(random: Random): [positions: Float32Array, rays: Float32Array] {
  const matrix = drawSquareOn(random, [0, 0, 0], random.magnitude(1e-3, 1e3));
  return [wallAt(matrix), raysAt(random, matrix, 1e-4, 1e4)];
}

async function checkBruteForce({ device, resources, random }: Run): Promise<Problem[]> {
  const [positions, rays] = drawWall(random);
  const compute = resources.keep(createCompute(device));
  return [judgeEscapes(await compute.raycastTriangles(rays, positions), rays)];
}

/** A wall about the origin, and one whose coordinates are far larger than the distances to it. */
async function checkTree(run: Run): Promise<Problem[]> {
  const { random } = run;
  const distant = drawSquareOn(random, domains.near(random, [0, 0, 0], 1000), 1);
  const problems: Problem[] = [];
  for (const [positions, rays] of [drawWall(random), [wallAt(distant), raysAt(random, distant, 1e-2, 1)]])
    problems.push(...(await checkCaster(casterOf(run, bulk.createBvh({ positions })), rays)));
  return problems;
}

function instancesOf(positions: Float32Array, matrices: readonly Float64Array[]): bulk.InstanceBvh {
  return bulk.createInstanceBvh([bulk.createBvh({ positions })], {
    meshes: 0,
    matrices: Float64Array.from(matrices.flatMap((matrix) => [...matrix])),
  });
}

/** A mesh whose own coordinates are large, and are cancelled by its matrix. Placing it rounds far more than a test does. */
function checkCancelled(run: Run, coordinate: number): Promise<Problem[]> {
  const { random } = run;
  const own = math.mat4FromTranslation(domains.near(random, [coordinate, coordinate, coordinate], 1000));
  const placed = drawSquareOn(random, [0, 0, 0], 1);
  const bvh = instancesOf(wallAt(own), [math.mat4Multiply(placed, math.mat4Inverse(own))]);
  return checkCaster(casterOf(run, bvh), raysAt(random, placed, 0.1, 1));
}

/** A wall with an instance for each square, whose seams must be as tight as the edges of one mesh. */
function checkTiles(run: Run, coordinate: number): Promise<Problem[]> {
  const { random } = run;
  const center: math.Vec3 = [coordinate, coordinate, coordinate];
  const matrices = cells().map((cell) => math.mat4FromTranslation(math.vec3Add(center, cell)));
  const caster = casterOf(run, instancesOf(Float32Array.from(SQUARE.flat()), matrices));
  return checkCaster(caster, raysAt(random, math.mat4FromTranslation(center), 1, 10));
}

/** A turned wall on the far side of a planet must be met as exactly as one at the origin. */
async function checkFarAway(run: Run): Promise<Problem[]> {
  const { random } = run;
  const center = math.vec3Scale(domains.unitVec3s(random), EARTH_RADIUS);
  const matrix = math.mat4FromRotationTranslationScale(domains.unitQuats(random), center, [1, 1, 1]);
  const bvh = instancesOf(wallAt(math.mat4Identity()), [matrix]);
  const rays = raysAt(random, matrix, 2, 4);
  const points = rays.filter((_, i) => i % 8 < 3);
  const caster = casterOf(run, bvh);
  const found = [...(await caster.raycast(rays)).t, ...(await caster.closest(points)).distance];
  const expected = [...bulk.raycastBvh(rays, bvh).t, ...bulk.closestInBvh(points, bvh).distance];
  const wrong = found.findIndex((x, i) => !(Math.abs(x / expected[i] - 1) <= K * 2 ** -23));
  return [
    wrong < 0 ? undefined : `far from the origin, a search gives ${found[wrong]} for ${expected[wrong]}`,
    ...(await checkCaster(caster, rays)),
  ];
}

async function checkInstances(run: Run): Promise<Problem[]> {
  return [
    ...(await checkCancelled(run, 3000)),
    ...(await checkCancelled(run, -3000)),
    ...(await checkTiles(run, 0)),
    ...(await checkTiles(run, EARTH_RADIUS)),
    ...(await checkFarAway(run)),
  ];
}

function checkOf(name: string, runRound: (run: Run) => Promise<Problem[]>): Operation {
  return defineCheck({
    name,
    rule: `no ray slips through a wall, a search that is limited to its own answer finds it again, and a distance to a far instance is within ${K} × 2^-23 of itself`,
    reason:
      'The test of a triangle is watertight and repeatable, so only too small a margin round a box can lose it.',
    run: (run) => inRounds(run, CASES_PER_ROUND, runRound),
  });
}

export default [
  checkOf('raycastTriangles margins', checkBruteForce),
  checkOf('bvh margins', checkTree),
  checkOf('bvh margins of instances', checkInstances),
];
