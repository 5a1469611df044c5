import fc from 'fast-check';
import { OrthographicCamera, PerspectiveCamera, Raycaster, Vector2 } from 'three';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { between, numbers, unitQuat, vec3 } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const LENS = Object.freeze({ fovYDeg: 60, aspect: 1.5, near: 0.1, far: 100 });

function placed(camera, position, rotation) {
  camera.position.set(...position);
  camera.quaternion.set(...rotation);
  camera.updateMatrixWorld();
  return camera;
}

describe('computePerspectiveProjection', () => {
  test("defaults to WebGPU's depth and an infinite far plane", () => {
    expect(math.computePerspectiveProjection({ fovY: 1, aspect: 2, near: 0.5 })).toEqual(
      math.mat4PerspectiveRadWebGPU(1, 2, 0.5, Infinity),
    );
  });

  test.each([
    ['WebGPU', math.DEPTH_FORWARD],
    ['ReverseZ', math.DEPTH_REVERSE],
  ])('%s matches its depth state', (depth, { depthClearValue, depthCompare }) => {
    const projection = math.computePerspectiveProjection({ ...LENS, depth });
    expect(projection).toEqual(math[`mat4PerspectiveDeg${depth}`](60, 1.5, 0.1, 100));
    const depthAt = (distance) => math.mat4TransformPoint(projection, [0, 0, -distance])[2];
    expectClose(depthAt(100), depthClearValue);
    expect(depthCompare).toBe(depthAt(1) < depthAt(2) ? 'less' : 'greater');
  });

  test.each([0, Infinity, NaN])('a canvas with an aspect of %d gives the identity', (aspect) => {
    expect(math.computePerspectiveProjection({ ...LENS, aspect })).toEqual(math.mat4Identity());
  });

  test.each([
    [{ fovYDeg: undefined, fovY: 60 }, /fovY is 60; .* fovYDeg/],
    [{ fovYDeg: undefined }, /fovY is undefined/],
    [{ fovY: 1 }, /fovY is 1; it must be left out/],
    [{ fovYDeg: 180 }, /fovYDeg is 180/],
    [{ aspect: undefined }, /aspect is undefined/],
    [{ aspect: -1 }, /aspect is -1/],
    [{ near: 0 }, /near is 0/],
    [{ far: 0.01 }, /far is 0.01; .*ReverseZ/],
    [{ depth: 'reverse' }, /depth is "reverse"/],
  ])('refuses %j before it writes', (change, message) => {
    const out = new Float32Array(16);
    expect(() => math.computePerspectiveProjection({ ...LENS, ...change }, out)).toThrow(message);
    expect(() =>
      math.computeViewProjMatrix(
        { ...LENS, ...change, position: [0, 0, 1], target: [0, 0, 0] },
        undefined,
        out,
      ),
    ).toThrow(message);
    expect(out).toEqual(new Float32Array(16));
  });
});

describe('computeViewProjMatrix', () => {
  test('agrees with three.js, for a rotation of any length', () => {
    fc.assert(
      fc.property(vec3, unitQuat, between(0.1, 10), (position, rotation, length) => {
        const peer = placed(new PerspectiveCamera(60, 1.5, 0.1, 100), position, rotation);
        const camera = {
          ...LENS,
          depth: 'GL',
          position: Object.freeze(position),
          rotation: Object.freeze(math.vec4Scale(rotation, length)),
        };
        expectClose(
          math.computeViewProjMatrix(camera),
          peer.projectionMatrix.multiply(peer.matrixWorldInverse).elements,
          1e-11,
        );
      }),
    );
  });

  test('with an origin, it is the same camera for relative positions', () => {
    fc.assert(
      fc.property(vec3, vec3, vec3, fc.constantFrom(undefined, [1, 0, 1]), (position, target, origin, up) => {
        const viewProj = math.mat4Multiply(
          math.computePerspectiveProjection(LENS),
          math.mat4LookAt(position, target, up ?? [0, 1, 0]),
        );
        expectClose(
          math.computeViewProjMatrix({ ...LENS, position, target, up }, origin),
          math.mat4Translate(viewProj, origin),
          1e-11,
        );
      }),
    );
  });

  test('in f32, a camera 6,400 km out is as good as one at the origin', () => {
    const at = (x) =>
      math.computeViewProjMatrix(
        { ...LENS, position: [x + 0.123, 1, 2], target: [x - 1.5, 0, 0] },
        [x, 0, 0],
        new Float32Array(16),
      );
    expectClose(at(6.4e6), at(0));
  });

  test('needs a rotation or a target, and not both', () => {
    const camera = { ...LENS, position: [0, 0, 1] };
    expect(() => math.computeViewProjMatrix(camera)).toThrow(/neither a rotation nor a target/);
    expect(() =>
      math.computeViewProjMatrix({ ...camera, rotation: [0, 0, 0, 1], target: [0, 0, 0] }),
    ).toThrow(/both/);
  });
});

test.each(['WebGPU', 'ReverseZ', 'GL'])('depthToViewDistance undoes %s projections', (depth) => {
  fc.assert(
    fc.property(between(0.5, 100), fc.constantFrom('OffAxis', 'Orthographic'), (distance, kind) => {
      const projection = math[`mat4${kind}${depth}`](-1, 2, -3, 4, 0.5, 100);
      const [, , z] = math.mat4TransformPoint(projection, [1, 2, -distance]);
      expectClose(math.depthToViewDistance(projection, z), distance, 1e-11);
    }),
  );
});

test.each(['WebGPU', 'ReverseZ'])(
  'pick rays under %s agree with three.js, and start on the near plane',
  (depth) => {
    fc.assert(
      fc.property(vec3, unitQuat, numbers(2, 1), (position, rotation, ndc) => {
        for (const [peer, projection] of [
          [new PerspectiveCamera(60, 1.5, 0.1, 100), math[`mat4PerspectiveDeg${depth}`](60, 1.5, 0.1, 100)],
          [
            new OrthographicCamera(-1, 2, 4, -3, 0.1, 100),
            math[`mat4Orthographic${depth}`](-1, 2, -3, 4, 0.1, 100),
          ],
        ]) {
          const caster = new Raycaster();
          caster.setFromCamera(new Vector2(...ndc), placed(peer, position, rotation));
          const viewProj = math.mat4Multiply(projection, peer.matrixWorldInverse.elements);
          const ray = math.rayFromViewProj(viewProj, ndc, depth === 'ReverseZ');
          expectClose(ray.direction, caster.ray.direction.toArray(), 1e-10);
          expectClose(
            math.mat4TransformPoint(viewProj, ray.origin),
            [...ndc, depth === 'ReverseZ' ? 1 : 0],
            1e-10,
          );
        }
      }),
    );
  },
);

describe.each(sides)('on the $name', ({ call }) => {
  test('Y flips once between NDC and the screen', async () => {
    expectClose(await call('ndcToScreen', [-1, 1], [800, 600]), [0, 0], 0);
    expectClose(await call('ndcToScreen', [0.5, -0.5], [800, 600]), [600, 450], 0);
    expectClose(await call('screenToNdc', [600, 450], [800, 600]), [0.5, -0.5]);
    expectClose(await call('screenToNdc', [600, 450], [0, 0]), [0, 0], 0);
  });

  test.each([
    ['ReverseZ', 0],
    ['WebGPU', 1],
  ])('an infinite far plane under %s has a pick ray, and is unbounded', async (depth, farDepth) => {
    const projection = math[`mat4PerspectiveDeg${depth}`](90, 1, 0.5, Infinity);
    expectClose(await call('rayFromViewProj', projection, [0.75, 0], depth === 'ReverseZ'), [
      [0.375, 0, -0.5],
      [0.6, 0, -0.8],
      0,
      math.F32_MAX,
    ]);
    expect(await call('depthToViewDistance', projection, farDepth)).toBe(math.F32_MAX);
  });

  test.each(['WebGPU', 'ReverseZ'])(
    'a pick ray from an f32 %s matrix is within 0.001°, 1 km out',
    async (depth) => {
      const camera = {
        ...LENS,
        near: 0.01,
        far: 1e4,
        depth,
        position: [1000, 2, 300],
        target: [990, 0, 293],
      };
      const pose = math.mat4TargetTo(camera.position, camera.target, [0, 1, 0]);
      const halfHeight = Math.tan(Math.PI / 6);
      for (const ndc of [
        [0, 0],
        [0.9, -0.7],
        [-0.3, 1],
      ]) {
        const viewProj = math.computeViewProjMatrix(camera, undefined, new Float32Array(16));
        const ray = await call('rayFromViewProj', viewProj, ndc, depth === 'ReverseZ');
        const ahead = math.mat4TransformDirection(pose, [ndc[0] * 1.5 * halfHeight, ndc[1] * halfHeight, -1]);
        expect(math.radToDeg(math.vec3Angle(ray.direction, ahead))).toBeLessThan(1e-4);
        expect(math.vec3Distance(ray.origin, math.vec3AddScaled(camera.position, ahead, 0.01))).toBeLessThan(
          1e-3,
        );
      }
    },
  );

  test.each(['WebGPU', 'ReverseZ'])('an orthographic %s view picks along −Z', async (depth) => {
    const pick = (...sides) =>
      call('rayFromViewProj', math[`mat4Orthographic${depth}`](...sides), [0.5, 0.5], depth === 'ReverseZ');
    const { F32_MAX } = math;
    expectClose(await pick(-10, 10, -10, 10, 1, 3), [[5, 5, -1], [0, 0, -1], 0, F32_MAX]);
    expectClose(await pick(-10, 10, 10, -10, 1, 3), [[5, -5, -1], [0, 0, -1], 0, F32_MAX]);
    expectClose(await pick(-10, 10, -10, 10, 1, Infinity), [[5, 5, 0], [0, 0, -1], -F32_MAX, F32_MAX]);
  });
});
