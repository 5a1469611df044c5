// An operation is found by its folder. This holds everything that finds one to the same set.

import * as bulk from 'twinmath/bulk';
import { operations } from 'twinmath/parity';
import * as shader from 'twinmath/wgsl';
import { expect, test } from 'vitest';
import { ROOT, sourcesIn } from '../../build/generate/files.ts';
import { compute } from '../support/gpu.ts';
import { queries, samples } from '../support/samples.ts';

const methodOf = ({ name }) => (name in shader ? 'map' : name);
const sorted = (names) => [...new Set(names)].sort((a, b) => a.localeCompare(b));
const methods = sorted(samples.map(methodOf));

test('compute, encode and bulk have each described operation, and no other', () => {
  expect(sorted(Object.keys(compute.encode))).toEqual(methods);
  expect(sorted(Object.keys(compute))).toEqual(sorted([...methods, 'encode', 'destroy']));
  expect(samples.filter(({ name }) => typeof bulk[name] !== 'function')).toEqual([]);
});

test('parity runs each at all three levels, and has a file for every folder', () => {
  const twins = operations.filter((check) => 'operation' in check);
  expect(sorted(twins.map(({ operation }) => methodOf(operation)))).toEqual(methods);
  const folders = sourcesIn('src', '/gpu/index.ts', true).map((path) => path.split('/').at(-3));
  expect(sourcesIn('parity/operations', '.ts')).toEqual(
    expect.arrayContaining(folders.map((name) => `${name}.ts`)),
  );
});

test("every structure's queries have samples", async () => {
  const entries = sourcesIn('src/structures', '/cpu/index.ts', true);
  const modules = await Promise.all(entries.map((path) => import(`${ROOT}/src/structures/${path}`)));
  const names = modules.flatMap(Object.keys).filter((name) => !name.startsWith('create'));
  expect(queries.map(({ name }) => name.split(' ')[0])).toEqual(expect.arrayContaining(names));
});
