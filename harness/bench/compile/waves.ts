// Trigonometry in a loop over a table: four Gerstner waves move a point of the sea. twinmath/bulk has no calls to chain
// for it that a user would choose.

import * as math from 'twinmath';
import { defineSnippet } from 'twinmath/wgsl';
import { randomFloats } from '../../tests/support/data.ts';
import { type Job, read, write } from './job.ts';

/** The direction along x and z, the wave number and the height. */
const WAVES = [
  [1, 0, 0.25, 0.5],
  [0.6, 0.8, 0.5, 0.25],
  [-0.8, 0.6, 1, 0.125],
  [0, -1, 2, 0.0625],
];
const GRAVITY = 9.81;
const TIME = 12.5;
const SPEEDS = WAVES.map(([, , k]) => Math.sqrt(GRAVITY * k));

export default {
  snippet: defineSnippet`fn sea(rest: vec3f, time: f32) -> vec3f {
      var p = rest;
      for (var i = 0; i < 4; i++) {
        let wave = WAVES[i];
        let phase = wave.z * dot(wave.xy, rest.xz) - sqrt(${GRAVITY} * wave.z) * time;
        p += wave.w * vec3(wave.x * cos(phase), sin(phase), wave.y * cos(phase));
      }
      return p;
    }
    const WAVES = array(${WAVES.map((wave) => `vec4f(${wave.join()})`).join()});`,
  prepare(count, store, out) {
    const rests = store(randomFloats(3 * count, -20, 20));
    const table = Float64Array.from(WAVES.flat());
    const [p, push]: math.Vec3[] = [
      [0.5, 0, 0],
      [0.5, 0, 0],
    ];
    return {
      args: [rests, TIME],
      peers: {
        single() {
          for (let i = 0; i < count; i++) {
            read(rests, i, p);
            for (let w = 0; w < 4; w++) {
              const along = table[4 * w] * rests[3 * i] + table[4 * w + 1] * rests[3 * i + 2];
              const phase = table[4 * w + 2] * along - SPEEDS[w] * TIME;
              const cos = Math.cos(phase);
              math.vec3Set(push, table[4 * w] * cos, Math.sin(phase), table[4 * w + 1] * cos);
              math.vec3AddScaled(p, push, table[4 * w + 3], p);
            }
            write(p, out, i);
          }
        },
        inlined() {
          for (let i = 0; i < 3 * count; i += 3) {
            let x = rests[i];
            let y = rests[i + 1];
            let z = rests[i + 2];
            for (let w = 0; w < 4; w++) {
              const along = table[4 * w] * rests[i] + table[4 * w + 1] * rests[i + 2];
              const phase = table[4 * w + 2] * along - SPEEDS[w] * TIME;
              const reach = table[4 * w + 3] * Math.cos(phase);
              x += table[4 * w] * reach;
              y += table[4 * w + 3] * Math.sin(phase);
              z += table[4 * w + 1] * reach;
            }
            out[i] = x;
            out[i + 1] = y;
            out[i + 2] = z;
          }
        },
      },
    };
  },
} satisfies Job;
