import { createCompute } from 'twinmath/compute';
import { defineMirror, domains, tolerances } from 'twinmath/parity';
import { defineSnippet } from 'twinmath/wgsl';
import { expect, test } from 'vitest';
import { device } from '../tests/support/gpu.ts';
import { hunt, judgesOf } from './hunt.ts';
import { mutantsOf } from './mutants.ts';
import { repeatsEffect, withSwitches } from './switches.ts';

const changes = (mutants) => mutants.map(({ id }) => /«(.*)»/.exec(id)[1]);

test('operators, constants and swizzles change, but not the header or a template', () => {
  const code = 'fn f(v: array<vec2f, 2>) -> u32 { return bitcast<u32>(-v[1].xy.x * 0x1p-3f + 2.5) >> 0xfu; }';
  expect(changes(mutantsOf({ name: 'f', code }))).toEqual([
    '- → ',
    '1 → 0',
    'xy → xx',
    'x → y',
    '* → /',
    '0x1p-3f → 0x1p-2f',
    '+ → -',
    '2.5 → 5.0',
    '>> → <<',
    '0xfu → 0xeu',
  ]);
});

test('a helper is judged through its caller, an endless loop is caught, and a harmless change survives', async () => {
  const helper = defineSnippet`fn _bits(x: u32) -> u32 {
    var count = 0u;
    for (var rest = x; rest != 0u; rest >>= 1u) { count++; }
    return select(count, 8u, count > 8u);
  }`;
  const mirror = defineMirror({
    snippet: defineSnippet`fn bits(x: u32) -> u32 { return ${helper}(x); }`,
    reference: (x) => Math.min(32 - Math.clz32(x), 8),
    domain: domains.args(domains.integers(0, 1000)),
    tolerance: tolerances.exact('Integers.'),
  });
  const mutants = mutantsOf(helper);
  expect(mutants.some(({ code }) => code.includes('rest >>= 0u'))).toBe(true);
  const { total, survivors } = await hunt(device, helper, mutants, judgesOf(helper, [mirror]));
  expect(total).toBe(mutants.length);
  expect(changes(survivors)).toEqual(['> → >=', '8u → 7u']);
});

test('a declaration with switches acts as each of its mutants, and with none of them as itself', async () => {
  const code = `fn mixed(_mutant: u32, x: u32) -> u32 {
    var v = vec2u(x, 7u);
    v.x += min(x * 3u, 20u) - v.y;
    if x < 5u && !(x > 2u) { return ~x; }
    var sum = v.x;
    sum++;
    return sum >> 1u;
  }`;
  // A swizzle that is assigned to cannot be chosen by a select.
  const mutants = mutantsOf({ name: 'mixed', code }).filter(({ id }) => !id.includes('» +='));
  const codes = [code, ...mutants.map((mutant) => mutant.code)];
  const both = `fn both(which: u32, x: u32) -> vec2u {
    return vec2u(mixed(which, x), array(${codes.map((_, i) => `mixed${i}(0u, x)`).join()})[which]);
  }
  ${withSwitches(code, new Map(mutants.map((mutant, i) => [mutant, i + 1])))}
  ${codes.map((text, i) => text.replace('mixed', `mixed${i}`)).join('\n')}`;
  const cases = Uint32Array.from({ length: 10 * codes.length }, (_, i) => i);
  const compute = createCompute(device);
  const pairs = await compute.map({ name: 'both', code: both, dependencies: [] }, [
    cases.map((i) => i / 10),
    cases.map((i) => i % 10),
  ]);
  compute.destroy();
  const [switched, plain] = [0, 1].map((side) => pairs.filter((_, i) => i % 2 === side));
  expect(switched).toEqual(plain);
  expect(new Set(codes.map((_, i) => plain.subarray(10 * i, 10 * i + 10).join())).size).toBeGreaterThan(15);
});

test('a change beside a call that has a barrier gets no switch', () => {
  const waits = {
    name: 'waits',
    code: 'fn waits() -> u32 { workgroupBarrier(); return 1u; }',
    dependencies: [],
  };
  const target = {
    name: 'f',
    code: 'fn f(x: u32) -> u32 { return min(x * x, x + waits()); }',
    dependencies: [waits],
  };
  expect(changes(mutantsOf(target).filter((mutant) => repeatsEffect(target, mutant)))).toEqual([
    'min → max',
    '+ → -',
  ]);
});
