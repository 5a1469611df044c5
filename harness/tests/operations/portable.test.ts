// Direct3D's older compiler, FXC, cannot store to a vector or a matrix at a computed index, and naga passes such stores on.

import { expect, test } from 'vitest';
import { readShaders } from '../../build/generate/read-shaders.ts';

const INDEX = String.raw`\[(?:[^[\]]|\[[^[\]]*\])*\]`;
const STORE = new RegExp(
  String.raw`(\w+)\)?((?:${INDEX}|\.\w+)+)\s*(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)`,
  'g',
);

/**
 * Kernels are not pure, so the typed tree cannot read them, and this goes by the text. It errs on the safe side: a
 * computed index passes only where the declaration of the variable or the member spells out an array that deep.
 */
function dynamicStores(code, scope = '') {
  return [...code.matchAll(STORE)]
    .filter(([, variable, path]) => {
      let [name, depth] = [variable, 0];
      return path.match(new RegExp(`${INDEX}|\\.\\w+`, 'g')).some((step) => {
        if (step[0] === '.') [name, depth] = [step.slice(1), 0];
        else depth++;
        if (/^(\.\w+|\[\d+[ui]?\])$/.test(step)) return false;
        const declared = new RegExp(String.raw`\b${name}\s*[:=]\s*(ptr<\w+,\s*)?(array[<(]){${depth}}`);
        return !declared.test(`${code}\n${scope}`);
      });
    })
    .map(([store]) => store);
}

test.each([
  ['var v = vec4f(); v[i] = 1.0;', 1],
  ['var v: vec4u; v[i / 2u] += 1u; v[w[0]]++;', 2],
  ['var m = mat4x4f(); m[i] = vec4f(); m[0][i] = 1.0;', 2],
  ['var a: array<vec4f, 2>; a[0][i] = 1.0;', 1],
  ['var s = S(); s.bits[i] |= 1u; (*p)[i] = 1.0;', 2],
  [
    'var a = array(x, y); a[i] = x; a[i].x = 1.0; a[i][2] = 1.0; v[3] = a[i][j]; if v[i] == 0.0 || v[i] <= 1.0 {}',
    0,
  ],
])('%s has %i stores at a computed index', (code, count) => {
  expect(dynamicStores(code)).toHaveLength(count);
});

test('no shader stores to a vector or a matrix at a computed index', () => {
  const found = readShaders().flatMap(({ name, code, dependencies }) => {
    const scope = dependencies.filter(({ kind }) => kind !== 'function').map((next) => next.code);
    return dynamicStores(code, scope.join('\n')).map((store) => `${name}: ${store}`);
  });
  expect(found).toEqual([]);
});
