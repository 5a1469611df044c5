import { defineMirror, domains, tolerances } from 'twinmath/parity';
import { defineSnippet } from 'twinmath/wgsl';
import { expect, test } from 'vitest';
import { device } from '../tests/support/gpu.ts';
import { parseAccepted } from './accepted.ts';
import { hunt, judgesOf } from './hunt.ts';
import { mutantsOf } from './mutants.ts';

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

test('an accepted survivor needs a reason', () => {
  const listed = '# Why.\na: «+ → -»\n';
  expect(parseAccepted('quat', listed)).toEqual([{ id: 'a: «+ → -»', name: 'a', family: 'quat' }]);
  expect(() => parseAccepted('quat', `${listed}\nb: «+ → -»`)).toThrow('has no reason');
});
