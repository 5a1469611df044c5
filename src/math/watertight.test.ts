// No ray from inside a closed mesh may escape, least of all one aimed at a vertex or an edge.

import { createRequire } from 'node:module';
import { rayCreate, rayIntersectTriangle } from 'twinmath';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { compute } from '../../harness/tests/support/gpu.ts';

const bunny = createRequire(import.meta.url)('bunny');
const positions = bunny.positions.map((position) => position.map(Math.fround));
const fans = positions.map((_, vertex) => bunny.cells.filter((cell) => cell.includes(vertex)));
const ORIGINS = [
  [0.3, 3.1, 0.7],
  [-1.9, 4.3, 1.1],
].map((origin) => origin.map(Math.fround));

const cornersOf = (cell) => cell.map((vertex) => positions[vertex]);

/** The solid angle of a triangle, by Van Oosterom and Strackee's formula. It is positive from behind. */
function solidAngle(origin, cell) {
  const [a, b, c] = cornersOf(cell).map((corner) => {
    const offset = corner.map((value, i) => value - origin[i]);
    return offset.map((value) => value / Math.hypot(...offset));
  });
  const dot = (u, v) => u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
  const volume = dot(a, [b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2], b[0] * c[1] - b[1] * c[0]]);
  return 2 * Math.atan2(volume, 1 + dot(a, b) + dot(b, c) + dot(c, a));
}

/**
 * A ray at every vertex and every edge, with the triangles that must stop it. Where those all face one way,
 * it is just the ones that share the target, so that no other part of the mesh can hide a leak.
 */
function shotsFrom(origin, round) {
  const facing = new Map(bunny.cells.map((cell) => [cell, Math.sign(solidAngle(origin, cell))]));
  const shot = (target, cells) => ({
    ray: rayCreate(
      origin,
      target.map((value, i) => round(value - origin[i])),
    ),
    cells: cells.every((cell) => facing.get(cell) === facing.get(cells[0])) ? cells : bunny.cells,
  });
  return [
    ...positions.map((position, vertex) => shot(position, fans[vertex])),
    ...bunny.cells.flatMap((cell) =>
      cell.flatMap((start, i) => {
        const end = cell[(i + 1) % 3];
        const target = positions[start].map((value, k) => value + 0.375 * (positions[end][k] - value));
        return start < end
          ? [
              shot(
                target,
                fans[start].filter((other) => other.includes(end)),
              ),
            ]
          : [];
      }),
    ),
  ];
}

describe.each(ORIGINS)('from (%d, %d, %d) inside the bunny', (...origin) => {
  test('the mesh winds once around the origin', () => {
    const total = bunny.cells.reduce((sum, cell) => sum + solidAngle(origin, cell), 0);
    expect(Math.abs(total)).toBeCloseTo(4 * Math.PI, 6);
  });

  test('no ray escapes on the CPU', () => {
    const shots = shotsFrom(origin, (value) => value);
    const out = { hit: false, t: -0, u: -0, v: -0 };
    const stops = ({ ray, cells }) =>
      cells.some(
        ({ 0: a, 1: b, 2: c }) =>
          rayIntersectTriangle(ray, positions[a], positions[b], positions[c], out).hit,
      );
    expect(shots.length).toBe(1839 + 5511);
    expect(shots.filter((shot) => !stops(shot)).length).toBe(0);
  });

  test('no ray escapes on the GPU', async () => {
    const shots = shotsFrom(origin, Math.fround);
    // Of the whole mesh, only triangles with a corner near the ray are sent, which can only add escapes.
    const near = ({ direction }, cells) => {
      if (cells !== bunny.cells) return cells;
      const speed = Math.hypot(...direction);
      const isNear = positions.map(({ 0: px, 1: py, 2: pz }) => {
        const [x, y, z] = [px - origin[0], py - origin[1], pz - origin[2]];
        return (
          x * x + y * y + z * z - ((x * direction[0] + y * direction[1] + z * direction[2]) / speed) ** 2 <
          0.5
        );
      });
      return cells.filter((cell) => isNear[cell[0]] || isNear[cell[1]] || isNear[cell[2]]);
    };
    const pairs = shots.flatMap(({ ray, cells }, index) =>
      near(ray, cells).map((cell) => ({ ray, cell, index })),
    );
    const { hit } = await compute.map(shader.rayIntersectTriangle, [
      new Float32Array(pairs.flatMap(({ ray }) => [...ray.origin, ...ray.direction, 0, 1e30])),
      ...[0, 1, 2].map((corner) => new Float32Array(pairs.flatMap(({ cell }) => positions[cell[corner]]))),
    ]);
    const stopped = new Set(pairs.filter((_, i) => hit[i]).map(({ index }) => index));
    expect(shots.length - stopped.size).toBe(0);
  });
});
