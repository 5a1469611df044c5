// The Stanford bunny, one unit tall, at four levels of detail and as a point.

import bunny from 'bunny';
import { type Sphere, triangleNormal, type Vec3, vec3Add, vec3Distance, vec3Scale } from 'twinmath';
import type { SceneLevel } from 'twinmath/compute';

type Level = SceneLevel & { readonly firstIndex: number; readonly baseVertex: number };

const points = bunny.positions.map((p) => vec3Scale(p, 1 / 9.66));
const center: Vec3 = [0, 0.4, 0];
export const bounds: Sphere = [...center, Math.max(...points.map((p) => vec3Distance(p, center)))];
/** The height of the point that stands for a bunny which is far away. */
export const DOT_HEIGHT = 0.8;

/** A position and a normal for each vertex. */
export const vertices: number[] = [];
export const VERTEX_FLOATS = 6;
export const indices: number[] = [];

/** Merges the vertices in each cell of a grid, as Rossignac and Borrel do. */
function addLevel(cellsPerUnit: number, minSize: number): Level {
  const clusters = new Map<string, { index: number; sum: Vec3; count: number; normal: Vec3 }>();
  const clusterOf = points.map((p) => {
    const key = p.map((coordinate) => Math.floor(coordinate * cellsPerUnit)).join();
    const cluster = clusters.get(key) ?? {
      index: clusters.size,
      sum: [0, 0, 0],
      count: 0,
      normal: [0, 0, 0],
    };
    clusters.set(key, cluster);
    vec3Add(cluster.sum, p, cluster.sum);
    cluster.count++;
    return cluster;
  });
  const level = { firstIndex: indices.length, baseVertex: vertices.length / VERTEX_FLOATS, minSize };
  for (const [a, b, c] of bunny.cells) {
    const corners = [clusterOf[a], clusterOf[b], clusterOf[c]];
    for (const { normal } of corners)
      vec3Add(normal, triangleNormal(points[a], points[b], points[c]), normal);
    if (new Set(corners).size === 3) indices.push(...corners.map(({ index }) => index));
  }
  for (const { sum, count, normal } of clusters.values())
    vertices.push(...vec3Scale(sum, 1 / count), ...normal);
  return { ...level, indexCount: indices.length - level.firstIndex };
}

function addPoint(): Level {
  const level = { indexCount: 1, firstIndex: indices.length, baseVertex: vertices.length / VERTEX_FLOATS };
  indices.push(0);
  vertices.push(0, DOT_HEIGHT, 0, 0, 1, 0);
  return level;
}

export const levels: Level[] = [
  addLevel(1000, 0.08),
  addLevel(12, 0.03),
  addLevel(5, 0.01),
  addLevel(2.5, 0.005),
  addPoint(),
];
export const DOT_LEVEL: number = levels.length - 1;
