// Runs each cell of the migration guide's tables in its own library.

import * as glMatrix from 'gl-matrix';
import * as three from 'three';
import * as twinmath from 'twinmath';
import { expect, test } from 'vitest';
import * as wgpuMatrix from 'wgpu-matrix';
import { partsOf } from './pages.ts';

const { mat4FromRotationTranslationScale: compose, quatNormalize, radToDeg, vec3Normalize } = twinmath;

function variables() {
  const angles = { x: 0.3, y: -0.8, z: 1.9, fovY: 1.1 };
  const [q, r] = [quatNormalize([1, 2, 3, 4]), quatNormalize([-2, 1, -5, -1])];
  return {
    ...angles,
    ...Object.fromEntries(Object.entries(angles).map(([name, angle]) => [`${name}Deg`, radToDeg(angle)])),
    ...{ t: 0.3, angle: 0.7, aspect: 1.5, near: 0.5, far: 40, left: -1, right: 2, bottom: -3, top: 4 },
    ...{ a: [1, -2, 3], b: [0.5, 4, -1], scale: [2, 3, 4], axis: vec3Normalize([1, 2, -2]) },
    ...{ eye: [3, 2, 5], target: [-1, 0, 1], up: [0, 1, 0], q, r },
    m: [...compose(q, [5, 6, 7], [1, 1, 1])],
    n: [...compose(r, [-1, 2, 0], [2, 1, 3])],
  };
}

const THREE_CLASSES = { 3: three.Vector3, 4: three.Quaternion, 16: three.Matrix4 };
const LIBRARIES = { twinmath, 'gl-matrix': glMatrix, 'wgpu-matrix': wgpuMatrix, 'three.js': three };

function evaluate(library, cell) {
  const given = Object.entries(variables()).map(([name, value]) => [
    name,
    library === 'three.js' && value.length ? new THREE_CLASSES[value.length]().fromArray(value) : value,
  ]);
  const scope = { ...LIBRARIES[library], ...Object.fromEntries(given), out: [] };
  // oxlint-disable-next-line typescript/no-implied-eval -- The cell is our own code.
  const result = new Function('scope', `with (scope) return ${cell.slice(1, -1)};`)(scope);
  return typeof result === 'number' ? [result] : [...(result.toArray?.() ?? result)];
}

test('the calls in a row give the same numbers', () => {
  const tables = partsOf('docs/migrating.md', 'table').filter(({ header }) => header[0].text === 'twinmath');
  expect(tables).toHaveLength(3);
  for (const { header, rows } of tables) {
    for (const [ours, ...others] of rows) {
      const expected = evaluate('twinmath', ours.text).map((value) => expect.closeTo(value, 4));
      for (const [i, { text }] of others.entries())
        if (text) expect(evaluate(header[i + 1].text, text), text).toEqual(expected);
    }
  }
});
