import fc from 'fast-check';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { numbers } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const tetrahedra = fc.tuple(numbers(4), numbers(4), numbers(4), numbers(4));

describe.each(sides)('on the $name', ({ call }) => {
  test('each of the 81 ways to lie below, on and above the hyperplane is cut and wound right', async () => {
    const feet = [
      [0, 0, 0],
      [4, 0, 0],
      [0, 4, 0],
      [0, 0, 4],
    ];
    for (let pattern = 0; pattern < 81; pattern++) {
      const heights = [0, 1, 2, 3].map((i) => (Math.floor(pattern / 3 ** i) % 3) - 1);
      const vertices = feet.map((foot, i) => [...foot, 2 + heights[i]]);
      const at = (height) => feet.filter((_, i) => heights[i] === height);
      const crossings = at(-1).flatMap((low) => at(1).map((high) => math.vec3Lerp(low, high, 0.5)));
      const touched = [...at(0), ...crossings];
      const expected = at(1).length > 0 && touched.length >= 3 ? touched : [];

      const { cornerCount, corners, normal } = await call('tetrahedronSlice', ...vertices, 2);
      const found = corners.slice(0, cornerCount);
      expect(found.map(String).sort(), `heights ${heights.join()}`).toEqual(expected.map(String).sort());
      for (let i = 2; i < cornerCount; i++) {
        expectClose(math.triangleNormal(found[0], found[i - 1], found[i]), normal);
        expectClose(math.vec3Normalize(math.tetrahedronNormal(...vertices).slice(0, 3)), normal);
      }
    }
  });

  test('a cut that has shrunk almost to a point keeps its normal', async () => {
    const vertices = [
      [5, 5, 5, 1e-12],
      [5, 5, 5, -1],
      [6, 5, 5, -1],
      [5, 6, 5, -1],
    ];
    const { cornerCount, normal } = await call('tetrahedronSlice', ...vertices, 0);
    expectClose([cornerCount, normal], [3, 0, 0, 1]);
  });
});

test('the normal is perpendicular to the edges, and completes a positive determinant', () => {
  fc.assert(
    fc.property(tetrahedra, ([a, b, c, d]) => {
      const edges = [b, c, d].map((vertex) => math.vec4Subtract(vertex, a));
      const normal = math.tetrahedronNormal(a, b, c, d);
      const volume = math.mat4Determinant([...edges.flat(), ...normal]);
      fc.pre(Math.abs(volume) > 1e-3);
      expect(volume).toBeGreaterThan(0);
      expectClose(
        [math.vec4Length(normal), edges.map((edge) => math.vec4Dot(edge, normal))],
        [1, 0, 0, 0],
        1e-9,
      );
    }),
  );
});

test('the tesseract is eight outward cubes of six tetrahedra', () => {
  const mesh = math.tesseractTetrahedra(3);
  expect(mesh.length).toBe(48 * 16);
  expect(new Set(mesh)).toEqual(new Set([-1.5, 1.5]));
  for (let i = 0; i < 48; i++) {
    const cell = Math.floor(i / 6);
    const outward = [0, 0, 0, 0].with(cell >> 1, cell & 1 ? 1 : -1);
    const vertices = [0, 4, 8, 12].map((k) => mesh.subarray(16 * i + k));
    expectClose(math.tetrahedronNormal(...vertices), outward);
    expectClose(math.vec4Dot(vertices[0], outward), 1.5);
  }
});
