// Measures a triangle list of 3 floats per vertex.

import { vec3Cross, vec3Dot, vec3Length, vec3Subtract } from 'twinmath';

export interface Surface {
  readonly area: number;
  /** Positive if the triangles are counter-clockwise from outside. */
  readonly volume: number;
  /** Edges that are not matched, bit for bit, by as many that run the other way. */
  readonly openEdges: number;
}

export function measureSurface(positions: Float32Array): Surface {
  const edges = new Map<string, number>();
  let area = 0;
  let volume = 0;
  for (let at = 0; at < positions.length; at += 9) {
    const corners = [0, 3, 6].map((k) => positions.subarray(at + k, at + k + 3));
    const [a, b, c] = corners;
    const cross = vec3Cross(vec3Subtract(b, a), vec3Subtract(c, a));
    area += vec3Length(cross) / 2;
    volume += vec3Dot(a, cross) / 6;
    corners.forEach((corner, i) => {
      const key = `${corner.join()} ${corners[(i + 1) % 3].join()}`;
      edges.set(key, (edges.get(key) ?? 0) + 1);
    });
  }
  const open = [...edges].filter(([key, uses]) => uses !== edges.get(key.split(' ').reverse().join(' ')));
  return { area, volume, openEdges: open.length };
}
