import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../harness/tests/support/close.ts';

const LIGHT = [0.3, -1, 0.5];
const project = ({ viewProj, origin }, p) => math.mat4TransformPoint(viewProj, math.vec3Subtract(p, origin));

describe.each(['WebGPU', 'ReverseZ'])('with %s depth', (depth) => {
  test.each([0, 6.4e6])('a cascade holds still as the camera turns and steps, %d m out', (out) => {
    const texels = [];
    for (let step = 0; step < 360; step++) {
      const rotation = math.quatFromAxisAngle([0.2, 1, 0], (step * Math.PI) / 180);
      const camera = {
        position: [out + step / 1000, 2, out / 3],
        rotation,
        fovYDeg: 30,
        aspect: 1,
        near: 10,
        depth,
      };
      const [cascade] = math.computeCascades(camera, LIGHT, { count: 1, resolution: 1024, distance: 20 });
      expectClose(cascade.slice.radius, 8.09553);
      texels.push(project(cascade, [out + 3, 0, out / 3 - 5]).map((ndc) => 512 * ndc));
    }
    const moves = texels.flatMap(([x, y]) => [x - texels[0][0], y - texels[0][1]]);
    expectClose(
      moves.map((move) => move - Math.round(move)),
      moves.map(() => 0),
      1e-3,
    );
    expect(Math.max(...moves.map(Math.abs))).toBeGreaterThan(100);
  });

  test.each([20, 120])('the slices join up, and each is inside its map, at a fovY of %d°', (fovYDeg) => {
    const camera = {
      position: [6.4e6, 5, -3],
      target: [6.4e6 + 4, 3, 9],
      fovYDeg,
      aspect: 1.7,
      near: 0.5,
      depth,
    };
    const cascades = math.computeCascades({ ...camera, far: 300 }, LIGHT, { resolution: 8, distance: 1000 });
    const slices = cascades.map(({ slice }) => slice);
    expect([...slices.map(({ near }) => near), 300]).toEqual([0.5, ...slices.map(({ far }) => far)]);
    for (const { viewProj, slice } of cascades) {
      const { near, far } = slice;
      const frustum = math.frustumFromMatrix(
        math.computeViewProjMatrix({ ...camera, near, far }, camera.position),
      );
      for (let i = 0; i < 8; i++)
        expect(
          math.frustumContainsPoint(math.frustumFromMatrix(viewProj), math.frustumCorner(frustum, i)),
        ).toBe(true);
    }
  });

  test("a caster behind the light's near plane is kept, and one below the slice is not", () => {
    const camera = {
      position: [10000, 2, 0],
      target: [10000, 2, -1],
      fovYDeg: 60,
      aspect: 1,
      near: 0.1,
      depth,
    };
    const [cascade] = math.computeCascades(camera, [0, -1, 0], { count: 1, resolution: 512, distance: 30 });
    expect(project(cascade, [10000, 200, -10])[2] < 0).toBe(depth === 'WebGPU');
    expect(math.frustumIntersectsSphere(cascade.frustum, [0, 198, -10, 1])).toBe(true);
    expect(math.frustumIntersectsSphere(cascade.frustum, [0, -200, -10, 1])).toBe(false);
  });
});

test('what cannot be meant is refused by name', () => {
  const camera = { position: [0, 0, 0], target: [0, 0, -1], fovY: 1, aspect: 1, near: 1 };
  const options = { resolution: 64, distance: 10 };
  const refusals = [
    { count: 0 },
    { resolution: 1.5 },
    { distance: 1 },
    { distance: Infinity },
    { logarithmic: 2 },
  ];
  for (const bad of refusals)
    expect(() => math.computeCascades(camera, LIGHT, { ...options, ...bad })).toThrow(Object.keys(bad)[0]);
  expect(() => math.computeCascades(camera, [0, 0, 0], options)).toThrow('lightDirection');
  expect(() => math.computeCascades({ ...camera, depth: 'GL' }, LIGHT, options)).toThrow('depth');
  const [{ viewProj }] = math.computeCascades({ ...camera, aspect: NaN }, LIGHT, options);
  expect(viewProj.every(Number.isFinite)).toBe(true);
});
