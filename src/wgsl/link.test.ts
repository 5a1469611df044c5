import * as math from 'twinmath';
import { expect, test } from 'vitest';
import { bindIdents, parseSrcModule, stdFns, stdTypes } from 'wesl/core';
import { bufferOf, compute, device } from '../../harness/tests/support/gpu.ts';
import { isBuiltIn } from './built-ins.ts';
import * as shader from './index.ts';
import { signatureOf } from './signature.ts';
import { withDependencies, isSnippet } from './snippet.ts';

const { defineSnippet, link, wgsl } = shader;

async function errorsIn(code) {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code });
  await device.popErrorScope();
  return (await module.getCompilationInfo()).messages.map(({ message }) => message);
}

test('the tag keeps the text in place and adds each dependency once', async () => {
  const code = wgsl`diagnostic(off, derivative_uniformity);
fn f() -> f32 { return ${shader.scalarSin}(${0.5}) + ${shader.scalarCos}(1.0) + ${shader.scalarSin}(2.0); }`;
  expect(code.split('\n')[1]).toBe(
    'fn f() -> f32 { return scalarSin(0.5) + scalarCos(1.0) + scalarSin(2.0); }',
  );
  expect(code.match(/^fn \w+/gm)).toEqual([
    'fn f',
    'fn _turns',
    'fn _sinCos',
    'fn scalarSin',
    'fn scalarCos',
  ]);
  expect(await errorsIn(code)).toEqual([]);
});

test('the whole library compiles, also twice in one module under a prefix', async () => {
  const all = Object.values(shader).filter(isSnippet);
  expect(await errorsIn(link(all) + link(all, { prefix: 'tm_' }))).toEqual([]);
});

test('a prefix leaves members and comments alone', () => {
  const size = defineSnippet`const size = 2.0;`;
  const box = defineSnippet`struct Box { size: f32 }`;
  const grow = defineSnippet`fn grow(b: ${box}) -> f32 { return b.size * ${size}; } // size`;
  expect(link([grow], { prefix: 'my' })).toBe(
    'struct myBox { size: f32 }\nconst mysize = 2.0;\nfn mygrow(b: myBox) -> f32 { return b.size * mysize; } // size\n',
  );
});

test('misuse names its cause', () => {
  expect(() => wgsl`${math.scalarSin}`).toThrow("Import it from 'twinmath/wgsl'");
  expect(() => wgsl`${undefined}`).toThrow('value 1 is undefined');
  expect(() => link([shader.scalarSin], { prefix: 'a b' })).toThrow('prefix is "a b"');
  expect(() => link([shader.scalarSin, defineSnippet`fn scalarSin() {}`])).toThrow(
    'Two different snippets are named scalarSin',
  );
  expect(() => defineSnippet`// fn nothing()`).toThrow('declares nothing');
});

test.each([
  ['fn f(x: f32) {}', 'it returns nothing'],
  ['fn f(x: ptr<function, f32>) -> f32 {}', 'ptr is not a type'],
  ['fn f(x: A) -> f32 {} alias A = B; alias B = A;', 'in terms of itself'],
  ['fn f(x: array<f32, N>) -> f32 {} override N = 6;', 'N is an override'],
  ['fn f(x: array<f32>) -> f32 {}', 'array<f32> must be a fixed number'],
  ['fn f(x: f32) -> S {} struct S { a: vec2h }', 'vec2h must be a fixed number'],
  ['fn f(x: vec3<', 'found the end of the source'],
])('the header of %s is refused', (code, message) => {
  expect(() => signatureOf(defineSnippet(code))).toThrow(message);
});

const run = async (snippet, ...args) => [...(await compute.map(snippet, args))];
const X = new Float32Array([1, 2, 3]);

test("a snippet's own dot serves that snippet, and ours keeps the built-in", async () => {
  const both = defineSnippet`
    fn both(v: vec3f) -> vec2f { return vec2f(dot(v, v), ${shader.vec3Dot}(v, v)); }
    fn dot(a: vec3f, b: vec3f) -> f32 { return 7.0; }`;
  expect(await run(both, X)).toEqual([7, 14]);
  expect(await errorsIn(link([both], { prefix: 'tm_' }))).toEqual([]);
});

test('a snippet that is itself named like a built-in throws where that is needed, unless it has a prefix', async () => {
  const dot = defineSnippet`fn dot(a: vec3f, b: vec3f) -> f32 { return 7.0; }`;
  const other = defineSnippet`fn other(v: vec3f) -> f32 { return dot (v, v); }`;
  const local = defineSnippet`fn local(dot: f32) -> f32 { return dot; }`;
  const caller = defineSnippet`fn caller(v: vec3f) -> f32 { return ${dot}(v, v); }`;
  expect(() => wgsl`${dot} ${shader.vec3Dot}`).toThrow('dot hides the WGSL built-in that vec3Dot needs');
  expect(() => link([other, dot])).toThrow('that other needs');
  expect(await errorsIn(link([caller, local]))).toEqual([]);
  const code = link([caller, other, shader.vec3Dot], { prefix: 'my_' });
  expect(code.match(/return \w+/g)).toEqual(['return 7', 'return my_dot', 'return dot', 'return dot']);
  expect(() => link([defineSnippet`fn ot() {}`, other], { prefix: 'd' })).toThrow('dot hides');
});

test.each([
  'fn dot(a: vec3f, b: vec3f) -> f32 { return 7.0; }',
  '/* https://a.b/{ */ // {\r\nconst\n/**/dot = 1;',
  'struct S { a: f32 } var<private>dot: f32;',
  'alias f32 = i32;',
])('a template that replaces a built-in of ours throws: %s', (text) => {
  expect(() => wgsl`${text} fn f(v: vec3f) { _ = ${shader.vec3Dot}(v, v); }`).toThrow('that vec3Dot needs');
});

test('a template may have such names in comments and functions, and may share names with our locals', async () => {
  const code = wgsl`/* /* */ fn dot() {} */ // fn dot() {}
    const a = 1; fn step() {} fn f(v: vec3f) { const dot = 1; _ = ${shader.vec3Dot}(v, v); }`;
  expect(await errorsIn(code)).toEqual([]);
});

test("the tag refuses exactly the names that WESL finds free in each of the library's snippets", () => {
  for (const snippet of withDependencies(Object.values(shader).filter(isSnippet))) {
    const rootAst = parseSrcModule({ modulePath: 'package::a', debugFilePath: 'a', src: snippet.code });
    const { bindings } = bindIdents({ rootAst, resolver: { resolveModule() {} }, accumulateUnbound: true });
    const free = [...bindings.refersTo].flatMap(([{ originalName }, to]) =>
      to === 'std' ? originalName : [],
    );
    const refuses = (name) => {
      try {
        return !wgsl`const ${name} = 1; ${{ ...snippet, dependencies: [] }}`;
      } catch {
        return true;
      }
    };
    const ours = withDependencies([snippet]).map(({ name }) => name);
    const words = new Set(snippet.code.match(/\b[a-z]\w*/gi).filter((word) => !ours.includes(word)));
    expect([...words].filter(refuses).sort(), snippet.name).toEqual([...new Set(free)].sort());
  }
});

test('the list of built-ins has every function and type that WESL knows', () => {
  expect([...stdFns, ...stdTypes].filter((name) => !isBuiltIn(name))).toEqual([]);
});

const withHelper = (name, value) => defineSnippet`
  fn ${name}(x: f32) -> f32 { return helper(Pair(x)).helper; }
  struct Pair { helper: f32 }
  fn helper(p: Pair) -> Pair { return Pair(p.helper * ${value}); }`;

test('helpers of one name stay apart, from each other, from the template and from ours', async () => {
  const [twice, thrice] = [withHelper('twice', 2), withHelper('thrice', 3)];
  const sum = defineSnippet`
    fn sum(x: f32) -> f32 { return ${twice}(x) + ${thrice}(x) + ${shader.scalarSin}(0.0) + _turns; }
    const _turns = 10.0;`;
  expect(await run(sum, X)).toEqual([15, 20, 25]);
  expect(await errorsIn(link([sum]) + link([sum], { prefix: 'tm_' }))).toEqual([]);
  expect(await errorsIn(wgsl`fn helper() { _ = ${twice}(1.0); }`)).toEqual([]);
});

test('a helper that clashes with nothing keeps its name, and a snippet may call into the template', async () => {
  const shade = defineSnippet`fn shade() -> f32 { return light() * gain; } const gain = 2.0;`;
  expect(await errorsIn(wgsl`fn light() -> f32 { return gain; } fn f() { _ = ${shade}(); }`)).toEqual([]);
});

test('overrides and entry points keep the names that pipelines know', () => {
  const scaled = (name) => defineSnippet`fn ${name}() -> f32 { return gain; } override gain = 1.0;`;
  const main = defineSnippet`const N = 1; @compute @workgroup_size(N) fn main() {}`;
  expect(link([scaled('a'), main], { prefix: 'tm_' })).toMatch(/override gain[^]*size\(tm_N\) fn main/);
  expect(() => link([scaled('a'), scaled('b')])).toThrow('gain is declared in a and elsewhere');
});

test('a prefix leaves the words of attributes alone', async () => {
  const names = ['linear', 'centroid', 'position', 'off', 'location'];
  const constants = names.map((name) => defineSnippet`const ${name} = 0;`);
  const varyings = defineSnippet(
    `struct V { @builtin(position) p: vec4f, @location(off) @interpolate(linear, centroid) v: f32 }
    @diagnostic(off, derivative_uniformity) fn f() { _ = max(linear, centroid); }`,
    constants,
  );
  const code = link([varyings], { prefix: 'tm_' });
  expect(code).toContain('@location(tm_off) @interpolate(linear, centroid)');
  expect(await errorsIn(code)).toEqual([]);
});

test('snippets with the same text are not taken for one if their dependencies differ', () => {
  const using = (value) => defineSnippet`fn f() -> f32 { return ${defineSnippet`const K = ${value};`}; }`;
  expect(link([using(1), using(1)])).toBe(link([using(1)]));
  expect(() => link([using(1), using(2)])).toThrow('Two different snippets are named K');
});

test("a snippet cannot replace a built-in that the dispatcher's own code calls", async () => {
  const min = defineSnippet`fn min(a: u32, b: u32) -> u32 { return a + b; }`;
  const data = Uint32Array.of(1, 2, 3);
  expect(await run(min, data, data)).toEqual([2, 4, 6]);
  const picked = { buffer: bufferOf(data), indices: bufferOf(Uint32Array.of(2, 1, 0)) };
  expect(() => compute.encode.map(device.createCommandEncoder(), min, [picked, 1], bufferOf(12))).toThrow(
    'min hides the WGSL built-in that the kernel needs',
  );
});
