import { expect, test } from 'vitest';
import { markup } from '../../../parity/report/markup.ts';
import { card } from './card.ts';
import { entries } from './entries.generated.ts';

const entry = (name) => entries.find((next) => next.name === name);

test.each([
  'twinmath',
  'twinmath/wgsl',
  'twinmath/bulk',
  'twinmath/compute',
  'twinmath/layout',
  'twinmath/node',
])('it has every function of %s, and none that is not there', async (module) => {
  const exported = await import(/* @vite-ignore */ module);
  const listed = entries.filter(({ modules }) => modules.includes(module));
  const names = new Set(listed.map(({ name }) => name));
  expect(
    Object.keys(exported).filter((name) => typeof exported[name] === 'function' && !names.has(name)),
  ).toEqual([]);
  expect(listed.filter(({ name, kind }) => kind !== 'type' && !(name in exported))).toEqual([]);
});

test('each math function and constant has a description, and WGSL or a reason to have none', () => {
  const math = entries.filter(({ modules, kind }) => modules.includes('twinmath') && kind !== 'type');
  expect(
    math.filter(({ paragraphs, wgsl, cpuOnly }) => paragraphs.length === 0 || !wgsl === !cpuOnly),
  ).toEqual([]);
  expect(math.filter(({ typescript }) => /\b(Out|NoInfer|Filled|MatrixFrom)\b/.test(typescript))).toEqual([]);
});

test.each([
  'function mat4Multiply(a: Mat4, b: Mat4, out?: Mat4): Mat4',
  'function mat4TryInverse(m: Mat4, out?: Mat4): Mat4 | null',
  'function vec3Set(out: Vec3, x: number, y: number, z: number): Vec3',
  'function rayIntersectSphere(ray: Ray, sphere: Sphere, out?: RaySpan): RaySpan',
  'function vec3Equals(a: Vec3, b: Vec3, tolerance: number = EPSILON): boolean',
])('%s', (signature) => {
  expect(entry(/ (\w+)/.exec(signature)[1]).typescript).toBe(signature);
});

test('text stays text', () => {
  const text = '<img src="x">';
  const { source } = card(
    {
      name: text,
      modules: [text],
      paragraphs: [`${text} \`${text}\` {@link ${text}}`],
      typescript: `${text} /* ${text} */`,
      wgsl: text,
      cpuOnly: text,
    },
    { tolerance: { rule: text, reason: text }, cases: { [text]: [] } },
    new Set(),
  );
  expect(source).not.toMatch(/<img|"x"/);
  expect(source).toContain(markup`${text}`.source);
});
