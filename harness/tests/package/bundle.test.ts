// What a game ships of the library.

import { basename } from 'node:path';
import * as math from 'twinmath';
import { parseSync } from 'vite';
import { expect, test } from 'vitest';
import { readMath } from '../../build/generate/read-math.ts';
import { bundleOf } from '../support/bundle.ts';

test.each([
  "export { mat4Multiply, mat4PerspectiveRadWebGPU, mat4LookAt } from 'twinmath';",
  "export { vec3Add, vec3Normalize, quatRotateVec3 } from 'twinmath';",
  "export { wgsl, quatRotateVec3 } from 'twinmath/wgsl';",
])('at most 1,000 bytes gzipped: %s', async (source) => {
  const { gzipped } = await bundleOf(source);
  expect(gzipped).toBeGreaterThan(100);
  expect(gzipped).toBeLessThanOrEqual(1000);
});

test.each([
  [8500, "export { vec3Normalize } from 'twinmath/bulk';"],
  [8500, "export { cullSpheres } from 'twinmath/bulk';"],
  [42_000, "export { createCompute } from 'twinmath/compute';"],
])('at most %d bytes gzipped: %s', async (budget, source) => {
  const { gzipped, modules } = await bundleOf(source);
  expect(gzipped).toBeLessThanOrEqual(budget);
  expect(modules.filter((id) => /\/(tree|scene|animation|bvh)\//.test(id))).toEqual([]);
});

test('map brings no compiler, and the compiler brings no function of the library', async () => {
  const map = await bundleOf("export { map } from 'twinmath/bulk';");
  expect(map.modules.filter((id) => /\/src\/(compile|wgsl|math)\//.test(id))).toEqual([]);
  const compiler = await bundleOf("export { compileSnippet } from 'twinmath/compile';");
  expect(compiler.modules.filter((id) => /\.generated\.|\/src\/(math|bulk)\//.test(id))).toEqual([]);
  expect(compiler.gzipped).toBeLessThanOrEqual(63_000);
});

test('a scene brings no depth pyramid', async () => {
  const { code, modules } = await bundleOf(`
    export { createSceneCuller } from 'twinmath/compute';
    export { cullScene } from 'twinmath/bulk';`);
  expect(code).toContain('_sceneClassify');
  expect(code).not.toMatch(/_pyramid|_occlusion|sphereProjectBounds/);
  expect(modules.filter((id) => id.includes('/scene/occlusion/'))).toEqual([]);
});

test('createObjectBvh brings nothing of three.js, and no other part of its adapter', async () => {
  const fromThree = ({ modules }) =>
    modules.filter((id) => /node_modules\/three\//.test(id)).map((id) => basename(id));
  const alone = await bundleOf("export { createObjectBvh } from 'twinmath/three';");
  expect(fromThree(alone)).toEqual([]);
  expect(
    alone.modules.filter((id) => /\/(adapters(?!\/three\/picking)|compute|wgsl|gpu)\//.test(id)),
  ).toEqual([]);
  expect(alone.gzipped).toBeLessThanOrEqual(41_000);

  const game = await bundleOf(`
    export { createObjectBvh } from 'twinmath/three';
    export { Scene, WebGLRenderer } from 'three';`);
  expect(fromThree(game).toSorted()).toEqual(['three.core.js', 'three.module.js']);
});

/** An entry as one module with no exports, so that no file can be dropped whole for `sideEffects: false`. */
async function flattened(entry) {
  const { code } = await bundleOf(`export * from '${entry}';`, { minify: false });
  expect(code).toMatch(/^export \{/m);
  return code.slice(0, code.lastIndexOf('export {'));
}

test.each(['twinmath', 'twinmath/f64', 'twinmath/wgsl'])(
  'no statement in %s stays in a bundle that does not use it',
  async (entry) => {
    const { code } = await bundleOf(await flattened(entry), { minify: false });
    expect(code.replace(/\/\/.*/g, '').trim()).toBe('');
  },
);

/** The text of each top-level declaration, by name. */
function declarationsIn(code) {
  const { body } = parseSync('bundle.js', code).program;
  return new Map(
    body
      .filter(({ type }) => type !== 'ExportNamedDeclaration')
      .map(({ id, declarations, start, end }) => [
        (id ?? declarations?.[0].id)?.name,
        code.slice(start, end),
      ]),
  );
}

// As no statement stays unless it is used, an export costs what it leads to. That is worked out for every
// export, and confirmed with the bundler for the last of each family.
test('a math export brings only what it refers to, which is a small part of the library', async () => {
  const library = await flattened('twinmath');
  const declarations = declarationsIn(library);
  const values = readMath().filter(({ kind }) => kind !== 'type');
  const confirmed = new Set(new Map(values.map(({ family, name }) => [family, name])).values());
  for (const { name } of values) {
    const reached = new Set([name]);
    for (const next of reached)
      for (const word of declarations.get(next).match(/[\w$]+/g))
        if (declarations.has(word)) reached.add(word);
    const size = [...reached].map((next) => declarations.get(next)).join('').length;
    expect(size, name).toBeLessThan(library.length / 10);
    if (!confirmed.has(name)) continue;
    const { code } = await bundleOf(`${library}\nexport { ${name} };`, { minify: false });
    expect([...reached], name).toEqual(expect.arrayContaining([...declarationsIn(code).keys()]));
  }
});

test('one bulk function brings no other', async () => {
  const { code } = await bundleOf("export { quatConjugate } from 'twinmath/bulk';", { minify: false });
  const declared = (name) => new RegExp(`(function|var) ${name}\\b`).test(code);
  expect(Object.keys(math).filter(declared)).toEqual(['quatConjugate']);
});

const GAME = `
  export * as math from 'twinmath';
  export * as bulk from 'twinmath/bulk';
  export * as compute from 'twinmath/compute';
  export * as shader from 'twinmath/wgsl';
  export { array, declareWgsl, layoutOf, readStruct, struct, vec3f, writeField, writeStruct } from 'twinmath/layout';`;

test('a game that uses everything else has no parity data, WGSL parser, dependency or twinmath/f64', async () => {
  const UNWANTED = [/\/parity\/mirrors\//, /node_modules\//, /\/source\/cross-check\./, /\/math\/f64\./];
  const found = ({ modules }) => UNWANTED.filter((pattern) => modules.some((id) => pattern.test(id)));
  const game = await bundleOf(GAME);
  expect(found(game)).toEqual([]);
  expect(game.modules.filter((id) => /\/parity\//.test(id) && !id.includes('/src/'))).toEqual([]);

  const tools = await bundleOf(`
    export { mirrors } from 'twinmath/parity';
    export { assertLayout } from 'twinmath/layout';
    export { mat4Identity } from 'twinmath/f64';`);
  expect(found(tools)).toEqual(UNWANTED);
});
