// Finds every export that makes a matrix from its result type, so that none can slip back to f32.

import * as math from 'twinmath';
import * as f64 from 'twinmath/f64';
import { mirrors } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { readMath } from '../../harness/build/generate/read-math.ts';
import { numbersIn } from '../../harness/tests/support/close.ts';
import { samplesOf } from '../../harness/tests/support/cases.ts';

const exported = readMath();
const lens = { fovY: 1, aspect: 1.5, near: 0.1, far: 100 };

/** An argument for a CPU-only function, by the type of its parameter. A new type needs a line here. */
const EXAMPLES = {
  ReadonlyMat2: Float32Array.of(1, 2, 3, 5),
  ReadonlyMat3: Float32Array.of(3, 1, 0, 0, 7, 1, 1, 0, 11),
  ReadonlyMat4: math.mat4FromRotationTranslationScale([0.2, 0.4, 0.4, 0.8], [1, 2, 3], [3, 7, 11]),
  PerspectiveOptions: lens,
  Camera: { ...lens, position: [1, 2, 3], target: [0, 0, 0] },
};

function exampleFor({ name, typeParameters }, { text }) {
  const declared = text.split(': ')[1];
  const type =
    typeParameters.find((generic) => generic.startsWith(`${declared} `))?.split(' ')[2] ?? declared;
  expect(EXAMPLES, `an example of ${type}, for ${name}`).toHaveProperty(type);
  return EXAMPLES[type];
}

/** The types of a matrix result. */
const MATRIX_TYPE = /\b((Writable)?Mat[234]|MatrixFrom)\b/;

/** Whether it returns a matrix that the caller did not have to give it. */
function makesMatrix({ typeParameters, parameters, returnType }) {
  const generic = typeParameters.find((text) => new RegExp(`\\b${text.split(' ')[0]}\\b`).test(returnType));
  if (!generic) return MATRIX_TYPE.test(returnType);
  const given = parameters.some(({ text }) => text.endsWith(`: ${generic.split(' ')[0]}`));
  return !given && MATRIX_TYPE.test(generic);
}

const narrow = (arg) => (arg instanceof Float64Array ? Float32Array.from(arg) : arg);

const calls = [
  ...mirrors
    .filter(({ signature }) => JSON.stringify(signature.result).includes('"matrix"'))
    .map((mirror) => [mirror.name, () => samplesOf(mirror, 3, 1).at(-1).args.map(narrow)]),
  ...exported
    .filter((item) => item.cpuOnly !== undefined && makesMatrix(item))
    .map((item) => [
      item.name,
      () =>
        item.parameters
          .filter(({ text }) => !text.includes(' = '))
          .map((parameter) => exampleFor(item, parameter)),
    ]),
];

describe('twinmath/f64', () => {
  test('has the same names, and differs in exactly the functions that make a matrix', () => {
    expect(Object.keys(f64).sort()).toEqual(Object.keys(math).sort());
    const differing = Object.keys(math).filter((name) => f64[name] !== math[name]);
    expect(new Set(differing)).toEqual(new Set(calls.map(([name]) => name)));
    expect(differing).toEqual(
      expect.arrayContaining(['mat2Identity', 'mat4TryInverse', 'computeViewProjMatrix']),
    );
  });

  test.each(calls)('%s makes an f64 matrix, even from f32 ones', (name, makeArgs) => {
    const args = makeArgs();
    const wide = f64[name](...args);
    const usual = math[name](...args);
    expect(wide).toBeInstanceOf(Float64Array);
    expect(usual).toBeInstanceOf(Float32Array);
    expect(wide).toHaveLength(usual.length);

    // Nothing is narrowed on the way, and the type of `out` still decides.
    const outAt = exported.find((item) => item.name === name).parameters.length - 1;
    const withOut = (out) => Object.assign([...args], { [outAt]: out });
    expect(numbersIn(wide)).toEqual(math[name](...withOut(Array.from(wide, () => NaN))));
    const out = new Float32Array(usual.length);
    expect(f64[name](...withOut(out))).toBe(out);
    expect(out).toEqual(usual);
  });

  test('leaves twinmath in f32 on the same page', () => {
    expect(f64.mat4FromTranslation([1e7 + 0.25, 0, 0])[12]).toBe(1e7 + 0.25);
    expect(math.mat4FromTranslation([1e7 + 0.25, 0, 0])[12]).toBe(1e7);
  });
});
