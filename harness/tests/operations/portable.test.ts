// Direct3D's older compiler, FXC, cannot store at a computed index inside a struct, a vector or a matrix, and naga
// passes such stores on.

import { expect, test } from 'vitest';
import { readShaders } from '../../build/generate/read-shaders.ts';

const INDEX = String.raw`\[(?:[^[\]]|\[[^[\]]*\])*\]`;
const STEP = String.raw`${INDEX}|\.\w+`;
const STORE = new RegExp(
  String.raw`(\w+)((?:\)*(?:${STEP}))+)\)*\s*(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)`,
  'g',
);
/** Taking a pointer, as against a bitwise or logical "and", which has a space after it. */
const POINTER = new RegExp(String.raw`&\(?\*?(\w+)((?:\)*(?:${STEP}))+)`, 'g');

const isComputed = (step) => !/^(\.\w+|\[\d+[ui]?\])$/.test(step);

/** How many arrays deep a variable or a pointer parameter is, as far as each of its declarations spells out. */
function arrayDepth(name, code) {
  const declaration = String.raw`(?:\b(?:var(?:<\w+>)?|let)\s+${name}\s*[:=]|\b${name}\s*:\s*ptr<\w+,)`;
  const found = [...code.matchAll(new RegExp(String.raw`${declaration}\s*((?:array[<(])*)`, 'g'))];
  return found.length > 0 ? Math.min(...found.map(([, arrays]) => arrays.split('array').length - 1)) : 0;
}

/**
 * Kernels are not pure, so the typed tree cannot read them, and this goes by the text. It errs on the safe side: a
 * computed index passes only in the arrays that a variable's declaration starts with. A pointer to an array in a struct
 * counts as a store, since a function may index it.
 */
function dynamicStores(code, scope = '') {
  const all = `${code}\n${scope}`;
  const stepsOf = (path) => path.match(new RegExp(STEP, 'g'));
  const isRefused = ([, name, path]) => stepsOf(path).slice(arrayDepth(name, all)).some(isComputed);
  const isInnerArray = ([, , path]) =>
    stepsOf(path).some(
      (step) => step[0] === '.' && new RegExp(String.raw`\b${step.slice(1)}\s*:\s*array<`).test(all),
    );
  return [
    ...[...code.matchAll(STORE)].filter(isRefused),
    ...[...code.matchAll(POINTER)].filter((pointer) => isRefused(pointer) || isInnerArray(pointer)),
  ].map(([store]) => store);
}

const STRUCT = 'struct S { corners: array<vec3f, 4>, bits: vec4u }';

test.each([
  ['var v = vec4f(); v[i] = 1.0;', 1],
  ['var v: vec4u; v[i / 2u] += 1u; v[w[0]]++;', 2],
  ['var m = mat4x4f(); m[i] = vec4f(); m[0][i] = 1.0;', 2],
  ['var a: array<vec4f, 2>; a[0][i] = 1.0;', 1],
  ['var s = S(); s.bits[i] |= 1u; (*p)[i] = 1.0;', 2],
  ['var s = S(); s.corners[i] = x; s.corners[i].x = 1.0; s.corners[2] = x;', 2],
  ['var a: array<S, 2>; a[0].corners[i] = x; a[i].corners[0] = x;', 1],
  ['fn f(p: ptr<function, S>) { (*p).corners[i] = x; ((*p).corners[i]) = x; }', 2],
  ['var s = S(); fill(&s.corners); fill(&(*p).corners); add(&s.bits);', 2],
  ['var corners = mat3x3f(); corners[i] = x;', 1],
  [
    'var a = array(x, y); a[i] = x; a[i].x = 1.0; a[i][2] = 1.0; v[3] = a[i][j]; if v[i] == 0.0 || v[i] <= 1.0 {}',
    0,
  ],
  ['var<workgroup> t: array<array<u32, 2>, 2>; t[i][j] = n & s.bits[i]; atomicAdd(&t[i][j], 1u);', 0],
  ['fn f(p: ptr<function, array<u32, 2>>) { (*p)[i] = 1u; }', 0],
])('%s has %i stores that FXC refuses', (code, count) => {
  expect(dynamicStores(code, STRUCT)).toHaveLength(count);
});

test('no shader stores at a computed index inside a struct, a vector or a matrix', () => {
  const declared = ({ dependencies }) =>
    dependencies.flatMap((next) => (next.kind === 'function' ? [] : [next.code, ...declared(next)]));
  const found = readShaders().flatMap((declaration) =>
    dynamicStores(declaration.code, declared(declaration).join('\n')).map(
      (store) => `${declaration.name}: ${store}`,
    ),
  );
  expect(found).toEqual([]);
});
