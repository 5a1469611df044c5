// A branch that few elements take, and `exp`: a particle falls with drag, and bounces if it would pass through a ball.
// Chained calls cannot branch.

import * as math from 'twinmath';
import { defineSnippet } from 'twinmath/wgsl';
import { randomFloats } from '../../tests/support/data.ts';
import { type Job, read, write } from './job.ts';

const [RADIUS, DRAG, BOUNCE, DT] = [5, 0.25, 0.5, 1 / 60];
const GRAVITY: math.Vec3 = [0, -9.81, 0];

export default {
  snippet: defineSnippet`fn bounce(position: vec3f, velocity: vec3f, gravity: vec3f, dt: f32) -> vec3f {
      let v = (velocity + gravity * dt) * exp(-${DRAG} * dt);
      let next = position + v * dt;
      if dot(next, next) < ${RADIUS * RADIUS} && dot(next, v) < 0 {
        return ${BOUNCE} * reflect(v, normalize(next));
      }
      return v;
    }`,
  prepare(count, store, out) {
    const [positions, velocities] = [10, 3].map((size, i) =>
      store(randomFloats(3 * count, -size, size, i + 1)),
    );
    const [p, v]: math.Vec3[] = [
      [0.5, 0, 0],
      [0.5, 0, 0],
    ];
    return {
      args: [positions, velocities, GRAVITY, DT],
      peers: {
        single() {
          const kept = Math.exp(-DRAG * DT);
          for (let i = 0; i < count; i++) {
            read(positions, i, p);
            read(velocities, i, v);
            math.vec3Scale(math.vec3AddScaled(v, GRAVITY, DT, v), kept, v);
            math.vec3AddScaled(p, v, DT, p);
            if (math.vec3LengthSquared(p) < RADIUS * RADIUS && math.vec3Dot(p, v) < 0)
              math.vec3Scale(math.vec3Reflect(v, math.vec3Normalize(p, p), v), BOUNCE, v);
            write(v, out, i);
          }
        },
        inlined() {
          const kept = Math.exp(-DRAG * DT);
          const [gx, gy, gz] = math.vec3Scale(GRAVITY, DT);
          for (let i = 0; i < 3 * count; i += 3) {
            let vx = (velocities[i] + gx) * kept;
            let vy = (velocities[i + 1] + gy) * kept;
            let vz = (velocities[i + 2] + gz) * kept;
            const x = positions[i] + vx * DT;
            const y = positions[i + 1] + vy * DT;
            const z = positions[i + 2] + vz * DT;
            const squared = x * x + y * y + z * z;
            if (squared < RADIUS * RADIUS && x * vx + y * vy + z * vz < 0) {
              const twice = (2 * (x * vx + y * vy + z * vz)) / squared;
              vx = BOUNCE * (vx - twice * x);
              vy = BOUNCE * (vy - twice * y);
              vz = BOUNCE * (vz - twice * z);
            }
            out[i] = vx;
            out[i + 1] = vy;
            out[i + 2] = vz;
          }
        },
      },
    };
  },
} satisfies Job;
