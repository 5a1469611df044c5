// Seeded random programs, through the typed tree and both back ends, against Dawn. The programs keep to operations that
// WGSL defines exactly: integers, and floats that are small multiples of a quarter.

import * as bulk from 'twinmath/bulk';
import { compileSnippet } from 'twinmath/compile';
import { defineSnippet } from 'twinmath/wgsl';
import { expect, test } from 'vitest';
import { Random } from '../../parity/runner/random.ts';
import { compute } from '../../harness/tests/support/gpu.ts';
import { simdOnly, withoutWasm } from '../../harness/tests/support/simd.ts';

const COUNT = 203;
const typeOf = (scalar, size) => (size === 1 ? scalar : `vec${size}<${scalar}>`);

/** Writes one program. Its locals are `f`, `i`, `u` (four of each) and `list`, and its result holds them all. */
class Writer {
  constructor(seed) {
    this.random = new Random(seed, 'program');
    this.counters = [];
  }

  below(limit) {
    return this.random.u32() % limit;
  }

  pick(list) {
    return list[this.below(list.length)];
  }

  /** A value that is known only at run time, so that no compiler can refuse it as a constant. */
  leaf(scalar, size) {
    if (scalar === 'bool') return `(${this.leaf('i32', size)} < ${this.leaf('i32', size)})`;
    return `${scalar[0]}.${Array.from({ length: size }, () => this.pick('xyzw')).join('')}`;
  }

  /** A constant expression of abstract numbers. */
  abstract(scalar) {
    const forms = [
      '3',
      '(7 / 2)',
      '((1 << 40) >> 38)',
      'max(2, 5)',
      '0x1f',
      '(9 % 4 + 1)',
      'array(1, 2, 6)[2]',
    ];
    const floats = ['0.5', '0x1.8p1', '(1e30 * 4e30 / 1e60)', 'floor(2.75)', '-1.25', 'vec2(0.25, 2).x'];
    return this.pick(
      scalar === 'f32' ? [...forms.slice(0, 4), ...floats] : scalar === 'i32' ? [...forms, '-5'] : forms,
    );
  }

  value(scalar, size, depth) {
    if (depth === 0) return this.leaf(scalar, size);
    const type = typeOf(scalar, size);
    const same = () => this.value(scalar, size, depth - 1);
    const of = (other, count = size) => this.value(other, count, depth - 1);
    const number = this.pick(['f32', 'i32', 'u32']);
    const either = () => this.pick([same, same, () => of(scalar, 1), () => this.abstract(scalar)])();
    // Rounding to a quarter, within ±64, keeps the next operation exact.
    const tame = (text) => `(clamp(round(4 * ${text}), ${type}(-256), ${type}(256)) * 0.25)`;
    const common = [
      () => `select(${same()}, ${same()}, ${of('bool', this.pick([1, size]))})`,
      () =>
        size > 1
          ? `vec${size}(${of(scalar, 1)}, ${of(scalar, size - 1)})`
          : `${of(scalar, 4)}[${of('u32')} % 4]`,
      () => `array(${same()}, ${same()}, ${same()})[${of('u32', 1)} % 3]`,
    ];
    const integers = [
      () => `(${same()} ${this.pick('+-*/%')} ${either()})`,
      () => `(${same()} - ${same()} * ${either()} + ${either()})`,
      () => `(${same()} ${this.pick('&|^')} ${same()})`,
      () =>
        `(${same()} ${this.pick(['<<', '>>'])} ${this.pick([of('u32'), `${typeOf('u32', size)}(${this.below(32)})`])})`,
      () => `(~${same()})`,
      () => `${this.pick(['min', 'max'])}(${same()}, ${same()})`,
      () =>
        `${this.pick(['abs', 'countOneBits', 'countLeadingZeros', 'countTrailingZeros', 'firstLeadingBit', 'firstTrailingBit', 'reverseBits'])}(${same()})`,
      () => `extractBits(${same()}, ${of('u32', 1)} % 40, ${of('u32', 1)} % 40)`,
      () => `insertBits(${same()}, ${same()}, ${of('u32', 1)} % 40, ${of('u32', 1)} % 40)`,
      () => `${type}(${of(this.pick(['bool', number]))})`,
      () => `bitcast<${type}>(${of(this.pick(['i32', 'u32']))})`,
      () => `${type}(dot(${of(scalar, 3)}, ${of(scalar, 3)}))`,
      () => `${type}(${scalar}(dot4${this.pick('IU')}8Packed(${of('u32', 1)}, ${of('u32', 1)})))`,
      () => `${type}(${scalar}(pack4xI8${this.pick(['', 'Clamp'])}(${of('i32', 4)})))`,
      () => `${type}(${scalar}(pack4xU8${this.pick(['', 'Clamp'])}(${of('u32', 4)})))`,
      () => `${type}(unpack4x${this.pick('IU')}8(${of('u32', 1)}).${'wzyx'.slice(0, size)})`,
      // The eighth keeps clear of −0, whose sign WGSL need not keep.
      () => `${type}(${scalar}(pack2x16float(${of('f32', 2)} + 0.125)))`,
      () => `${type}(frexp(${of('f32')}).exp)`,
      () => `${type}(${scalar}(draw(${of('u32', 1)})))`,
    ];
    const forms = {
      bool: [
        () => `(${of(number)} ${this.pick(['<', '<=', '>', '>=', '==', '!='])} ${of(number)})`,
        () => `(${of('i32')} > ${of('i32')} * ${this.abstract('i32')} + ${of('i32')})`,
        () => `(${same()} ${this.pick(size === 1 ? ['&&', '||', '!='] : ['&', '|', '=='])} ${same()})`,
        () => `(!${same()})`,
        () => `${type}(${this.pick(['all', 'any'])}(${of('bool', 3)}))`,
        () => `${type}(${of(number)})`,
      ],
      u32: integers,
      i32: [...integers, () => `(-${same()})`, () => `sign(${same()})`],
      f32: [
        () => tame(`(${same()} ${this.pick('+-*')} ${either()})`),
        () => `(-${same()})`,
        () => `modf(${same()}).${this.pick(['fract', 'whole'])}`,
        () => tame(`ldexp(${same()}, ${of('i32')} % 4)`),
        () => tame(`${type}(determinant(mat2x2(${of(scalar, 2)}, ${of(scalar, 2)})))`),
        () => `faceForward(${of(scalar, 4)}, ${of(scalar, 4)}, ${of(scalar, 4)}).${'wzyx'.slice(0, size)}`,
        () =>
          `${this.pick(['abs', 'ceil', 'floor', 'fract', 'round', 'saturate', 'sign', 'trunc'])}(${same()})`,
        () => `${this.pick(['min', 'max', 'step'])}(${same()}, ${same()})`,
        () => tame(`${this.pick(['fma', 'mix'])}(${same()}, ${same()}, ${same()})`),
        () => `${type}(${this.pick([of('bool'), `${of('u32')} % 50`, `${of('i32')} % 50`])})`,
        () => tame(`${type}(dot(cross(${of(scalar, 3)}, vec3(1, -2, 0.5)), ${of(scalar, 3)}))`),
        () =>
          tame(`(mat2x4(${of(scalar, 4)}, ${of(scalar, 4)}) * ${of(scalar, 2)}).${'wzyx'.slice(0, size)}`),
        () =>
          tame(
            `(${of(scalar, 2)} * transpose(mat2x4(${of(scalar, 4)}, ${of(scalar, 4)}))).${'wzyx'.slice(0, size)}`,
          ),
      ],
    };
    return this.pick([...common, ...forms[scalar], ...forms[scalar]])();
  }

  block(depth, exits) {
    return `{\n${Array.from({ length: 1 + this.below(2) }, () => this.statement(depth, exits)).join('\n')}\n}`;
  }

  loop(depth) {
    const counter = `n${this.counters.push(0)}`;
    // A constant limit is unrolled if it is small, and any other is not.
    const limit = this.pick(['3u', '20u', 'given.x % 5', 'given.y % 3']);
    const body = this.block(depth - 1, ['break', 'continue']);
    return this.pick([
      `for (var ${counter} = 0u; ${counter} < ${limit}; ${counter}++) { u.x += ${counter}; ${body} }`,
      `var ${counter} = 0u; while ${counter} < ${limit} { ${counter} += 1; ${body} }`,
      `var ${counter} = 0u; loop { var pace = 1u; ${body} continuing { ${counter} += pace; break if ${counter} >= ${limit}; } }`,
    ]);
  }

  statement(depth, exits) {
    const scalar = this.pick(['f32', 'i32', 'u32']);
    const condition = () => this.value('bool', 1, 1);
    const index = () => `${this.value('u32', 1, 1)} % 4`;
    const simple = [
      () => `${scalar[0]} = ${this.value(scalar, 4, 2)};`,
      () => `${scalar[0]}[${index()}] = ${this.value(scalar, 1, 3)};`,
      () => `list[${index()}].${this.pick('xy')} ${this.pick('+-*^')}= ${this.value('u32', 1, 2)};`,
      () => `drawn ^= ${this.value('u32', 1, 1)};`,
      () => `{ let p = &list[${index()}]; u.y++; *p += u.xy; }`,
      () => `u.z += u32(${condition()} ${this.pick(['&&', '||'])} swap(&list[${index()}]));`,
      () => `if ${condition()} { ${this.pick([...exits, ...exits, 'return pack(f, i, u + 1, list)'])}; }`,
    ];
    const nested = [
      () => `if ${condition()} ${this.block(depth - 1, exits)}`,
      () =>
        `if ${condition()} ${this.block(depth - 1, exits)} else if ${condition()} {} else ${this.block(depth - 1, exits)}`,
      () =>
        `switch ${index()} { case 0, 3 ${this.block(depth - 1, [...exits, 'break'])} default ${this.block(0, exits)} case 1 {} }`,
      () => this.loop(depth),
      () => this.loop(depth),
    ];
    return this.pick(depth > 0 ? [...simple, ...nested] : simple)();
  }

  program(statements, results = 'f, i, u') {
    return `fn program(floats: vec4f, signed: vec4i, given: vec4u) -> State {
      var f = floats; var i = signed; var u = given;
      var list = array(given.xy, given.zw, vec2u(), vec2u(5));
      ${statements.join('\n')}
      return pack(${results}, list);
    }
    var<private> drawn = 7u;
    fn draw(n: u32) -> u32 { drawn = drawn * 3 + n; return drawn; }
    struct State { f: vec4f, i: vec4i, u: vec4u, list: array<vec2u, 4> }
    fn pack(f: vec4f, i: vec4i, u: vec4u, list: array<vec2u, 4>) -> State { return State(f, i, u, list); }
    fn swap(p: ptr<function, vec2u>) -> bool { if p.x == p.y { return false; } *p = p.yx; return p.x < p.y; }`;
  }
}

async function check(seed, source) {
  const random = new Random(seed, 'inputs');
  const word = () => [random.u32(), random.u32() % 7, -(random.u32() % 3), 2 ** 31][random.u32() % 4];
  const inputs = [
    Float32Array.from({ length: 4 * COUNT }, () => ((random.u32() % 65) - 32) / 4),
    Int32Array.from({ length: 4 * COUNT }, word),
    Uint32Array.from({ length: 4 * COUNT }, word),
  ];
  const snippet = defineSnippet(source);
  // WGSL does not keep the sign of zero.
  const plain = (result) => Object.values(result).map((field) => [...field].map((x) => x + 0));
  const expected = plain(await compute.map(snippet, inputs));
  const compiled = compileSnippet(snippet);
  expect(plain(bulk.map(simdOnly(compiled), inputs)), source).toEqual(expected);
  expect(plain(bulk.map(withoutWasm(compiled), inputs)), source).toEqual(expected);
  const results = Array.from({ length: COUNT }, (_, i) =>
    compiled(...inputs.map((input) => input.subarray(4 * i, 4 * i + 4))),
  );
  const fields = Object.keys(results[0]).map((key) => results.flatMap((result) => result[key].flat()));
  expect(plain(fields), source).toEqual(expected);

  // Work on broadcast arguments is kept from one group of elements to the next.
  const kept = seed % 7;
  const broadcast = inputs.map((input, i) => (kept & (1 << i) ? input.subarray(0, 4) : input));
  expect(plain(bulk.map(simdOnly(compiled), broadcast)), source).toEqual(
    plain(bulk.map(withoutWasm(compiled), broadcast)),
  );
}

const SEEDS = Array.from({ length: 25 }, (_, i) => i + 1);

test.each(SEEDS)('expressions from seed %i', async (seed) => {
  const writer = new Writer(seed);
  const values = ['f32', 'i32', 'u32'].map((scalar) => writer.value(scalar, 4, 3));
  await check(seed, writer.program([], values.join(',\n')));
});

test.each(SEEDS)('statements from seed %i', async (seed) => {
  const writer = new Writer(seed);
  await check(seed, writer.program([writer.loop(2), writer.statement(2, []), writer.statement(1, [])]));
});
