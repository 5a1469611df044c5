import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { argumentOf, describe } from './describe.ts';

test.each([
  ['a Vector3', new Vector3()],
  ['a Float32Array of length 2', new Float32Array(2)],
  ['an Array of length 0', []],
  ['a Set Iterator', new Set().values()],
  ['an Object', Object.create(null)],
  [
    'an Object',
    new (class {
      size = 1;
    })(),
  ],
  ['an Object', { length: '3', constructor: null }],
])('it says %s', (text, value) => {
  expect(describe(value)).toBe(text);
});

test("an argument's label loses its function", () => {
  expect(['skinVertices: mesh.positions', 'out'].map(argumentOf)).toEqual(['mesh.positions', 'out']);
});
