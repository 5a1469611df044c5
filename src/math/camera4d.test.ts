import fc from 'fast-check';
import * as math from 'twinmath';
import * as f64 from 'twinmath/f64';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { between, numbers, unitQuat } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { compute } from '../../harness/tests/support/gpu.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const [X, Y, Z, W] = [
  [1, 0, 0, 0],
  [0, 1, 0, 0],
  [0, 0, 1, 0],
  [0, 0, 0, 1],
];
const minus = (v) => math.vec4Negate(v);
const cameras = fc.record({ position: numbers(4), rotation: unitQuat, pitch: between(-1.57, 1.57) });

function expectOrthonormal(m) {
  const wide = Float64Array.from(m);
  expectClose(f64.mat4Multiply(f64.mat4Transpose(wide), wide), f64.mat4Identity(), 1e-6);
}

describe.each(sides)('on the $name', ({ call }) => {
  const start = math.camera4dCreate();

  test.each([
    ['camera4dYaw', 'forward toward left', [minus(Z), Y, X, W]],
    ['camera4dPitch', 'forward toward up', [X, Z, minus(Y), W]],
    ['camera4dRotateW', 'forward toward +W', [X, Y, minus(W), Z]],
    ['camera4dRotateXw', 'right toward +W', [W, Y, Z, minus(X)]],
  ])('%s turns %s, and nothing else', async (name, _, columns) => {
    expectClose(await call('camera4dMatrix', await call(name, start, Math.PI / 2)), columns);
  });

  test('turns are about the camera’s own level axes', async () => {
    let camera = start;
    for (const name of ['camera4dPitch', 'camera4dYaw', 'camera4dRotateW'])
      camera = await call(name, camera, Math.PI / 2);
    expectClose(await call('camera4dMatrix', camera), [minus(Z), minus(W), minus(Y), X]);
  });

  test('pitch stops at straight up and straight down, and comes back at once', async () => {
    const up = await call('camera4dPitch', start, 10);
    expectClose(up.pitch, Math.PI / 2);
    expectClose((await call('camera4dPitch', up, -0.5)).pitch, Math.PI / 2 - 0.5);
    expectClose((await call('camera4dPitch', up, -10)).pitch, -Math.PI / 2);
  });

  test('mat4SkipY puts X, Y and Z on X, Z and W', async () => {
    const skipped = await call('mat4SkipY', [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    expect([...skipped]).toEqual([1, 0, 2, 3, 0, 1, 0, 0, 4, 0, 5, 6, 7, 0, 8, 9]);
  });

  test('the speeds scale the inputs, not the world’s axes', async () => {
    const camera = { ...math.camera4dRotateW(start, Math.PI / 2), pitch: 1 };
    const move = async (input) => (await call('camera4dMove', camera, input, 5, 2)).position;
    expectClose(await move(minus(Z)), [0, 0, 0, 5], 2e-6);
    expectClose(await move(W), [0, 0, 2, 0]);
    expectClose(await move([1, 1, 0, 0]), [5, 5, 0, 0]);
  });
});

test('a new camera has its own copy of the position', () => {
  const position = Object.freeze([1, 2, 3, 4]);
  const camera = math.camera4dCreate(position);
  expect(camera).toEqual({ position, rotation: [1, 0, 0, 0], pitch: 0 });
  expect(camera.position).not.toBe(position);
  expect(math.camera4dCreate().position).toEqual([0, 0, 0, 0]);
});

test('the matrix is skipY(rotation) × pitch, and its transpose takes points to camera space', () => {
  fc.assert(
    fc.property(cameras, numbers(4), (camera, p) => {
      const matrix = f64.camera4dMatrix(camera);
      const pitch = f64.rotor4ToMat4(math.rotor4FromPlaneAngle(math.PLANE_YZ, camera.pitch));
      expectClose(matrix, f64.mat4Multiply(f64.mat4SkipY(f64.rotor3ToMat3(camera.rotation)), pitch), 1e-12);
      expectClose(f64.mat4Transpose(matrix), f64.mat4Inverse(matrix), 1e-12);
      const seen = math.camera4dViewPoint(camera, p);
      expectClose(math.vec4Add(math.mat4TransformVec4(matrix, seen), camera.position), p, 1e-12);
    }),
  );
});

test('walking never changes a point’s camera-space W, and only the up input changes the height', () => {
  fc.assert(
    fc.property(cameras, numbers(4), numbers(4), (camera, p, [x, y, z, w]) => {
      const depth = (from) => math.camera4dViewPoint(from, p)[3];
      expectClose(depth(math.camera4dMove(camera, [x, y, z, 0], 3, 7)), depth(camera), 1e-12);
      const moved = math.camera4dMove(camera, [x, 0, z, w], 3, 7);
      expectClose(depth(moved), depth(camera) - 7 * w, 1e-12);
      expect(moved.position[1]).toBe(camera.position[1] + 0);
    }),
  );
});

describe('after a million small turns the matrix is orthonormal to 1e-6', () => {
  const TURNS = [math.camera4dYaw, math.camera4dRotateW, math.camera4dRotateXw, math.camera4dPitch];

  test.each([Array, Float32Array])('with the rotor in a $name', (kind) => {
    const camera = { position: [0, 0, 0, 0], rotation: kind.of(1, 0, 0, 0), pitch: 0 };
    for (let i = 0; i < 1e6; i++) TURNS[i % 4](camera, 1e-3 * (1 + Math.sin(i)), camera);
    expect(Math.abs(camera.rotation[0])).toBeLessThan(0.999);
    expectOrthonormal(math.camera4dMatrix(camera));
  });

  test('on the GPU', async () => {
    // In a hundred calls, since a driver may cut a long loop short.
    const spin = shader.defineSnippet`fn spin(start: ${shader.Camera4d}, angle: f32) -> Camera4d {
      var camera = start;
      for (var i = 0; i < 2500; i++) {
        camera = ${shader.camera4dRotateW}(${shader.camera4dYaw}(camera, angle), 2.0 * angle);
        camera = ${shader.camera4dPitch}(${shader.camera4dRotateXw}(camera, 3.0 * angle), 0.001 * angle);
      }
      return camera;
    }`;
    let camera = math.camera4dCreate();
    for (let i = 0; i < 100; i++) {
      const { position, rotation, pitch } = await compute.map(spin, [camera, 1e-3]);
      camera = { position, rotation, pitch: pitch[0] };
    }
    expectClose(camera.pitch, 0.25, 1e-2);
    expectOrthonormal(await compute.map(shader.camera4dMatrix, [camera]));
  });
});
