// The shape of the tree. src/compile/random-programs.test.ts checks what it means against Dawn.

import * as shader from 'twinmath/wgsl';
import { mirrors } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { typeName } from '../../layout/types.ts';
import { TypedModule } from './module.ts';

/** A node as short text, with the type of each constant. */
function show(node) {
  if (Array.isArray(node)) return node.map(show).join('; ');
  const list = (nodes) => nodes.map(show).join(', ');
  return {
    constant: () => `${typeName(node.type)}{${node.values.join(' ')}}`,
    variable: () => node.variable.name,
    index: () => `${show(node.base)}[${show(node.index)}]`,
    member: () => `${show(node.base)}.${node.field}`,
    swizzle: () => `${show(node.base)}.${node.components.join('')}`,
    construct: () => `${typeName(node.type)}(${list(node.parts)})`,
    convert: () => `(${show(node.operand)} as ${typeName(node.type)})`,
    bitcast: () => `(${show(node.operand)} bits ${typeName(node.type)})`,
    unary: () => node.operator + show(node.operand),
    binary: () => `(${show(node.left)} ${node.operator} ${show(node.right)})`,
    logical: () => `(${show(node.left)} ${node.operator} ${show(node.right)})`,
    product: () => `(${show(node.left)} × ${show(node.right)}: ${typeName(node.type)})`,
    builtin: () => `${node.name}(${list(node.args)})`,
    call: () => `${node.callee.name}(${list(node.args)})`,
    declare: () => `${node.variable.kind} ${node.variable.name} = ${show(node.value)}`,
    assign: () => `${show(node.target)} = ${show(node.value)}`,
    if: () => `if ${show(node.condition)} {${show(node.accept)}} else {${show(node.reject)}}`,
    switch: () =>
      `switch ${show(node.selector)} ${node.cases.map((next) => `${[...next.values, ...(next.isDefault ? ['default'] : [])].join()} {${show(next.body)}}`).join(' ')}`,
    loop: () => `loop {${show(node.body)}} then {${show(node.continuing)}}`,
    break: () => 'break',
    continue: () => 'continue',
    return: () => `return ${node.value ? show(node.value) : ''}`,
  }[node.kind]();
}

const AROUND = `
struct Pair { a: f32, b: vec2u }
alias Three = vec3<f32>;
const THIRD = 1.0 / 3.0;
const ONE = bitcast<f32>(0x3f800000u);
const LOOP = LOOP + 1;
override gain: f32;
@group(0) @binding(0) var<uniform> state: f32;
fn bump(p: ptr<function, i32>) -> i32 { *p += 1; return *p; }
fn forever(x: f32) -> f32 { return forever(x); }`;

const read = (body) =>
  new TypedModule(
    `fn f(x: f32, h: f16, i: i32, u: u32, c: bool, v: vec3f, m: mat2x3f) {\n${body}\n}${AROUND}`,
  ).function('f');

describe('expressions', () => {
  test.each([
    // Abstract numbers are folded in 64 bits, and rounded once.
    ['(1e20 * 1e20) / 1e38', 'f32{100}'],
    ['(16777216.0 + 1.0 + 1.0) * x', '(f32{16777218} * x)'],
    ['16777216f + 1.0 + 1.0', 'f32{16777216}'],
    ['(1 << 40) >> 38', 'i32{4}'],
    ['7 / 2 * x', '(f32{3} * x)'],
    ['THIRD * h', '(f16{0.333251953125} * h)'],
    ['u + 4294967295', '(u + u32{4294967295})'],
    ['0xffffffffu + 2u', 'u32{1}'],
    ['-2147483648', 'i32{-2147483648}'],
    ['vec4(0x1.8p1f, 0x.4, 0x1p-149f, 0x1f)', `vec4f{3 0.25 ${2 ** -149} 31}`],
    ['sin(0.5) * x', `(f32{${Math.fround(Math.sin(0.5))}} * x)`],
    ['sin(0.5f)', 'sin(f32{0.5})'],
    ['max(2u, 3)', 'u32{3}'],
    ['countOneBits(7)', 'countOneBits(i32{7})'],
    ['ONE * 2', '((u32{1065353216} bits f32) * f32{2})'],
    ['bitcast<u32>(0xffffffff)', '(u32{4294967295} bits u32)'],
    // What depends on a run-time value is concrete.
    ['select(1, 2, c)', 'select(i32{1}, i32{2}, c)'],
    ['select(1, 2.5, c)', 'select(f32{1}, f32{2.5}, c)'],
    ['1 << u', '(i32{1} << u)'],
    ['array(1, 2.5)[u]', 'array<f32, 2>{1 2.5}[u]'],
    ['ldexp(h, 2)', 'ldexp(h, i32{2})'],
    ['insertBits(i, 1, 2, 3)', 'insertBits(i, i32{1}, u32{2}, u32{3})'],
    ['pack2x16unorm(vec2(0, 1))', 'pack2x16unorm(vec2f{0 1})'],
    ['mix(v, vec3(1), 0.5)', 'mix(v, vec3f{1 1 1}, f32{0.5})'],
    ['frexp(v).exp.y', 'frexp(v).1[i32{1}]'],
    // Precedence
    ['x > x * 2 + 1', '(x > ((x * f32{2}) + f32{1}))'],
    ['c || i * i - i - 1 < i', '(c || ((((i * i) - i) - i32{1}) < i))'],
    ['v[0]-1.0', '(v[i32{0}] - f32{1})'],
    // Shapes
    ['x * v', '(x.000 * v)'],
    ['m * 2', '(m * mat2x3f{2 2 2 2 2 2})'],
    ['v * m', '(v × m: vec2f)'],
    ['m * transpose(m)', '(m × transpose(m): mat3x3f)'],
    ['v.bgr', 'v.210'],
    ['Three(1, v.xy)', 'vec3f(f32{1}, v.01)'],
    ['vec3h(v)', '(v as vec3h)'],
    ['bitcast<vec2h>(u)', '(u bits vec2h)'],
    ['Pair(x, vec2(1, 2)).b', 'Pair(x, vec2u{1 2}).1'],
    ['Pair()', 'Pair{0 0 0}'],
  ])('%s is %s', (source, expected) => {
    expect(show(read(`let y = ${source};`).body[0].value)).toBe(expected);
  });
});

describe('statements', () => {
  test.each([
    ['var a: vec2u; _ = x;', 'var a = vec2u{0 0}; let _ = x'],
    [
      'for (var k = 0; k < i; k++) { continue; }',
      'var k = i32{0}; loop {if (k < i) {} else {break}; continue} then {k = (k + i32{1})}',
    ],
    ['while c { return; }', 'loop {if c {} else {break}; return } then {}'],
    ['loop { let d = c; continuing { break if d; } }', 'loop {let d = c} then {if d {break} else {}}'],
    ['if c {} else if !c { const k = 2; _ = k; }', 'if c {} else {if !c {let _ = i32{2}} else {}}'],
    ['switch 1 { case 1u, 2 { break; } case 3, default {} }', 'switch u32{1} 1,2 {break} 3,default {}'],
    ['var a = i; let p = &a; bump(p); *p = bump(&*p);', 'var a = i; pointer p = a; bump(p); p = bump(p)'],
    [
      'var a = i; var w = v; w[bump(&a)] *= 2;',
      'var a = i; var w = v; pointer _ = w[bump(a)]; _ = (_ * f32{2})',
    ],
    [
      'var w = v; w.zx += 1;',
      'var w = v; pointer _ = w; let _ = (_.20 + vec2f{1 1}); _[i32{2}] = _[i32{0}]; _[i32{0}] = _[i32{1}]',
    ],
  ])('%s', (source, expected) => {
    expect(show(read(source).body)).toBe(expected);
  });

  test('a name means the nearest declaration before it', () => {
    const { parameters, body } = read('{ let x = x + 1; let dot = x; _ = dot; } _ = x;');
    expect(body[0].value.left.variable).toBe(parameters[0]);
    expect(body[1].value.variable).toBe(body[0].variable);
    expect(body[2].value.variable).toBe(body[1].variable);
    expect(body[3].value.variable).toBe(parameters[0]);
  });

  test('each node has its line and its function', () => {
    const [, { value }] = read('var a = 0;\nlet b = i\n  + bump(&a);').body;
    expect(
      [value.left, value, value.right.callee.body[0].value].map(({ line, owner }) => [line, owner]),
    ).toEqual([
      [3, 'f'],
      [4, 'f'],
      [13, 'bump'],
    ]);
  });
});

test.each([
  ['let a = ;', /^line 2: Expected/],
  ['_ = nothing;', 'line 2: nothing is not declared'],
  ['_ = state;', 'line 2: state is a binding'],
  ['_ = gain;', 'line 2: gain is an override'],
  ['_ = dpdx(x);', 'line 2: dpdx is not supported'],
  ['workgroupBarrier();', 'line 2: workgroupBarrier is not supported'],
  ['let x = 1;', 'line 2: x is declared twice'],
  ['discard;', 'line 2: discard is not supported'],
  ['_ = forever(x);', 'line 12: forever calls itself'],
  ['_ = LOOP;', 'line 8: LOOP is defined in terms of itself'],
  ['_ = x + i;', 'line 2: + does not apply to f32 and i32'],
  ['_ = m * v;', 'line 2: * does not apply to mat2x3<f32> and vec3<f32>'],
  ['_ = dot(v, x);', 'line 2: there is no function dot(vec3<f32>, f32)'],
  ['_ = select(1, 2, c) + u;', 'line 2: + does not apply to i32 and u32'],
  ['_ = vec4f(v);', 'line 2: vec4<f32> cannot be made of (vec3<f32>)'],
  ['_ = v.w;', 'line 2: vec3<f32> has no member w'],
  ['_ = v[3];', 'line 2: an index is 3; it must be from 0 to 2'],
  ['x = 1;', 'line 2: x cannot be assigned to'],
  ['_ = u + -1;', 'line 2: -1 does not fit in u32'],
  ['_ = h * 1e5;', 'line 2: 100000 does not fit in f16'],
  ['_ = 3e38f * 2;', 'line 2: the constant 3e38f * 2 has no value'],
  ['_ = 1 / 0;', 'line 2: the constant 1 / 0 has no value'],
  ['const_assert 1 > 2;', 'line 2: a const_assert is false'],
  ['var a: Missing;', 'line 2: a type is not declared'],
  ['var a: array<f32, 1000000000>;', 'more than the limit of 16384 scalars'],
  [`_ = ${'x + '.repeat(20_000)}x;`, 'more than the limit of 500 operators'],
])('refusal %#', (source, message) => {
  expect(() => read(source)).toThrow(message);
});

test('every mirror is read, with the signature that its header declares', () => {
  const module = new TypedModule(shader.link(mirrors.map(({ snippet }) => snippet)));
  const typesOf = ({ parameters, result }) => [...parameters.map(({ type }) => type), result].map(typeName);
  for (const { name, signature } of mirrors)
    expect(typesOf(module.function(name)), name).toEqual(typesOf(signature));
});
