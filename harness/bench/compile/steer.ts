// Plain WGSL: a boid turns toward a goal, with limits on its force and its speed.

import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { defineSnippet } from 'twinmath/wgsl';
import { randomFloats } from '../../tests/support/data.ts';
import { type Job, read, write } from './job.ts';

const [SPEED, FORCE, DT] = [4, 5, 1 / 60];
const GOAL: math.Vec3 = [1.5, 2.5, 3.5];

export default {
  snippet: defineSnippet`fn steer(position: vec3f, velocity: vec3f, goal: vec3f, dt: f32) -> vec3f {
      let desired = normalize(goal - position) * ${SPEED};
      return limit(velocity + limit(desired - velocity, ${FORCE}) * dt, ${SPEED});
    }
    fn limit(v: vec3f, most: f32) -> vec3f { return v * min(1, most / length(v)); }`,
  prepare(count, store, out) {
    const [positions, velocities] = [50, 3].map((size, i) =>
      store(randomFloats(3 * count, -size, size, i + 1)),
    );
    const [p, v]: math.Vec3[] = [
      [0.5, 0, 0],
      [0.5, 0, 0],
    ];
    return {
      args: [positions, velocities, GOAL, DT],
      peers: {
        single() {
          for (let i = 0; i < count; i++) {
            read(positions, i, p);
            read(velocities, i, v);
            math.vec3WithLength(math.vec3Subtract(GOAL, p, p), SPEED, p);
            math.vec3ClampLength(math.vec3Subtract(p, v, p), FORCE, p);
            write(math.vec3ClampLength(math.vec3AddScaled(v, p, DT, p), SPEED, p), out, i);
          }
        },
        chained() {
          bulk.vec3WithLength(bulk.vec3Subtract(GOAL, positions, out), SPEED, out);
          bulk.vec3ClampLength(bulk.vec3Subtract(out, velocities, out), FORCE, out);
          bulk.vec3ClampLength(bulk.vec3AddScaled(velocities, out, DT, out), SPEED, out);
        },
        inlined() {
          const [gx, gy, gz] = GOAL;
          for (let i = 0; i < 3 * count; i += 3) {
            const vx = velocities[i];
            const vy = velocities[i + 1];
            const vz = velocities[i + 2];
            let x = gx - positions[i];
            let y = gy - positions[i + 1];
            let z = gz - positions[i + 2];
            let scale = SPEED / Math.sqrt(x * x + y * y + z * z);
            x = x * scale - vx;
            y = y * scale - vy;
            z = z * scale - vz;
            scale = DT * Math.min(1, FORCE / Math.sqrt(x * x + y * y + z * z));
            x = vx + x * scale;
            y = vy + y * scale;
            z = vz + z * scale;
            scale = Math.min(1, SPEED / Math.sqrt(x * x + y * y + z * z));
            out[i] = x * scale;
            out[i + 1] = y * scale;
            out[i + 2] = z * scale;
          }
        },
      },
    };
  },
} satisfies Job;
