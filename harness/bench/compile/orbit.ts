// twinmath's snippets, with costly work on broadcast arguments: points turn about a pivot. The peers make the rotation
// once, outside their loops.

import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import * as shader from 'twinmath/wgsl';
import { randomFloats } from '../../tests/support/data.ts';
import { type Job, read, write } from './job.ts';

const [PIVOT, AXIS]: math.Vec3[] = [
  [1.5, 2, 3],
  [0.5, 1, 0.25],
];
const ANGLE = 0.3;

export default {
  snippet: shader.defineSnippet`fn orbit(point: vec3f, pivot: vec3f, axis: vec3f, angle: f32) -> vec3f {
      return pivot + ${shader.quatRotateVec3}(${shader.quatFromAxisAngle}(axis, angle), point - pivot);
    }`,
  prepare(count, store, out) {
    const points = store(randomFloats(3 * count, -10, 10));
    const p: math.Vec3 = [0.5, 0, 0];
    return {
      args: [points, PIVOT, AXIS, ANGLE],
      peers: {
        single() {
          const q = math.quatFromAxisAngle(AXIS, ANGLE);
          for (let i = 0; i < count; i++) {
            read(points, i, p);
            write(math.vec3Add(PIVOT, math.quatRotateVec3(q, math.vec3Subtract(p, PIVOT, p), p), p), out, i);
          }
        },
        chained() {
          const q = math.quatFromAxisAngle(AXIS, ANGLE);
          bulk.vec3Add(PIVOT, bulk.quatRotateVec3(q, bulk.vec3Subtract(points, PIVOT, out), out), out);
        },
        inlined() {
          const [qx, qy, qz, qw] = math.quatFromAxisAngle(AXIS, ANGLE);
          const [px, py, pz] = PIVOT;
          for (let i = 0; i < 3 * count; i += 3) {
            const x = points[i] - px;
            const y = points[i + 1] - py;
            const z = points[i + 2] - pz;
            const tx = 2 * (qy * z - qz * y);
            const ty = 2 * (qz * x - qx * z);
            const tz = 2 * (qx * y - qy * x);
            out[i] = px + x + qw * tx + qy * tz - qz * ty;
            out[i + 1] = py + y + qw * ty + qz * tx - qx * tz;
            out[i + 2] = pz + z + qw * tz + qx * ty - qy * tx;
          }
        },
      },
    };
  },
} satisfies Job;
