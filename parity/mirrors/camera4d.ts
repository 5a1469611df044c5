import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import * as tolerances from '../tolerances/index.ts';
import { measured } from './shared/measured.ts';
import * as scales from '../tolerances/scales.ts';
import { mirror } from './shared/by-name.ts';

const { angles, args, magnitudes, vec4s } = domains;

const cameras: domains.Domain<math.Camera4d> = (random) => ({
  position: vec4s()(random),
  rotation: domains.unitQuats(random),
  pitch: random.between(-Math.PI / 2, Math.PI / 2),
});

const kept = tolerances.exact('It is passed through.');

const turn = {
  domain: args(cameras, angles),
  cases: {
    'a rotation that has drifted': [{ position: [1, 2, 3, 4], rotation: [1, 0.1, 0.2, 0.3], pitch: 1 }, 1],
  } satisfies Record<string, [math.Camera4d, number]>,
  tolerance: tolerances.fields({
    position: kept,
    rotation: tolerances.floats({
      k: 10,
      scale: scales.unit,
      reason: 'A sine, a product and a normalisation.',
    }),
    pitch: kept,
  }),
};

export default [
  mirror('mat4SkipY', {
    domain: (random) => [Float64Array.from({ length: 9 }, () => domains.floats()(random))],
    tolerance: tolerances.exact('Only places change.'),
  }),
  mirror('camera4dYaw', { ...turn }),
  mirror('camera4dPitch', {
    domain: args(cameras, angles),
    tolerance: tolerances.fields({
      position: kept,
      rotation: kept,
      pitch: tolerances.floats({ k: 1, scale: scales.result, reason: 'One sum, or the nearest f32 to π/2.' }),
    }),
  }),
  mirror('camera4dRotateW', { ...turn }),
  mirror('camera4dRotateXw', { ...turn }),
  mirror('camera4dMove', {
    domain: args(cameras, vec4s(1e-3, 1), magnitudes(1e-2, 1e4), magnitudes(1e-2, 1e4)),
    tolerance: tolerances.fields({
      position: tolerances.floats({
        k: 12,
        scale: scales.larger(
          scales.result,
          measured(
            'the length of the step',
            (_: math.Camera4d, [x, y, z, w]: math.Vec4, walkSpeed: number, wSpeed: number) =>
              Math.hypot(walkSpeed * Math.hypot(x, y, z), wSpeed * w),
          ),
        ),
        reason: 'A rotation matrix times the step, and a sum.',
      }),
      rotation: kept,
      pitch: kept,
    }),
  }),
  mirror('camera4dMatrix', {
    domain: args(cameras),
    tolerance: tolerances.floats({ k: 8, scale: scales.unit, reason: 'A rotation matrix, times a sine.' }),
  }),
  mirror('camera4dViewPoint', {
    domain: (random) => {
      const camera = cameras(random);
      return [camera, math.vec4Add(camera.position, vec4s()(random))];
    },
    tolerance: tolerances.floats({
      k: 20,
      scale: measured('the distance from the camera', (camera: math.Camera4d, p: math.Vec4) =>
        math.vec4Distance(camera.position, p),
      ),
      reason: 'One difference, times a matrix whose entries are each a rotation times a sine.',
    }),
  }),
];
