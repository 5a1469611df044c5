import { defineMirror, domains, formatReport, runParity, scales, tolerances } from 'twinmath/parity';
import { defineSnippet } from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { device } from '../../harness/tests/support/gpu.ts';
import { Referee } from '../runner/mirror.ts';

/** A user's packer: an unsigned field of 12 bits, under a signed one of 16. */
function packer(rounding, overrides = {}) {
  return defineMirror({
    snippet: defineSnippet`fn packPair(v: vec2f) -> u32 {
      let codes = vec2i(${rounding});
      return u32(codes.x) | ((bitcast<u32>(codes.y) & 0xffffu) << 12u);
    }`,
    reference: ([x, y]) => Math.round(x * 4095) | ((Math.round(y * 32767) & 0xffff) << 12),
    domain: domains.args(domains.args(domains.between(0, 1), domains.between(-1, 1))),
    tolerance: tolerances.quantised({
      k: 2,
      scale: scales.result,
      reason: 'A product and a sum.',
      fields: [
        { bits: 12, steps: 4095 },
        { bits: 16, steps: 32767 },
      ],
      unrounded: (v) => v,
      ...overrides,
    }),
  });
}

const NEAREST = 'floor(v * vec2f(4095.0, 32767.0) + 0.5)';

describe('on the GPU', () => {
  test.each([NEAREST, 'round(v * vec2f(4095.0, 32767.0))'])(
    '%s passes, though some codes differ',
    async (rounding) => {
      const report = await runParity(device, [packer(rounding)], { cases: 20_000 });
      expect(report.passed, formatReport(report)).toBe(true);
      expect(report.results[0].worst).toBeGreaterThan(0);
    },
  );

  test.each([
    ['truncates', 'trunc(v * vec2f(4095.0, 32767.0))'],
    ['truncates one field', 'floor(v * vec2f(4095.0, 32767.0) + vec2f(0.5, 0.0))'],
    ['is slightly biased', 'floor(v * vec2f(4095.0, 32767.0) + 0.48)'],
    ['scales by a power of two', 'floor(v * vec2f(4095.0, 32768.0) + 0.5)'],
  ])('a packer that %s fails', async (_, rounding) => {
    const { results } = await runParity(device, [packer(rounding)], { cases: 1000 });
    expect(results[0].mismatchCount).toBeGreaterThan(0);
  });

  test('an allowance wide enough to hide truncation fails', async () => {
    const { results } = await runParity(device, [packer(NEAREST, { k: 64, scale: scales.unit })], {
      cases: 200,
    });
    expect(results[0].problems.join()).toContain('decision band');
  });
});

describe('a verdict', () => {
  const judgeOf = (mirror, v, kind) => {
    const referee = new Referee(mirror);
    return referee.judge(referee.sample([v.map(Math.fround)], '', kind));
  };
  const accepts = (v, code, kind = 'named', mirror = packer(NEAREST)) =>
    judgeOf(mirror, v, kind).check([code]).accepted;

  test('at a boundary, takes the code on either side and no other', () => {
    expect([2046, 2047, 2048, 2049].map((code) => accepts([0.5, 0], code))).toEqual([
      false,
      true,
      true,
      false,
    ]);
  });

  test('knows that −1 is next to 0', () => {
    const v = [0, -0.5 / 32767];
    expect([0xfffe, 0xffff, 0, 1].map((code) => accepts(v, code << 12))).toEqual([false, true, true, false]);
  });

  test('excuses nothing in another field, outside the fields, or in an exact case', () => {
    expect(accepts([0.5, 0], 2047 | (1 << 12))).toBe(false);
    expect(accepts([0.5, 0], 2048 + 2 ** 31)).toBe(false);
    expect(accepts([0.5, 0], 2047, 'exact')).toBe(false);
  });

  test('reads fields across several words', () => {
    const mirror = defineMirror({
      ...packer(NEAREST, {
        fields: [
          { bits: 32, steps: 3 },
          { bits: 32, steps: 3 },
        ],
      }),
      snippet: defineSnippet`fn levels(v: vec2f) -> vec2i { return vec2i(round(3.0 * v)); }`,
      reference: (v) => v.map((x) => Math.round(3 * x)),
    });
    const judge = judgeOf(mirror, [1, -0.5], 'named');
    expect(
      [
        [3, -1],
        [3, -2],
        [3, 0],
        [2, -1],
      ].map((codes) => judge.check(codes).accepted),
    ).toEqual([true, true, false, false]);
  });

  test.each([
    [{ k: 65 }, 'k = 65'],
    [{ reason: '' }, 'no reason'],
    [{ fields: [] }, 'no fields'],
    [
      {
        fields: [
          { bits: 20, steps: 1 },
          { bits: 20, steps: 1 },
        ],
      },
      'field 1 has 20 bits; it must have 1 to 12',
    ],
    [{ fields: [{ bits: 8 }] }, 'field 0 has undefined steps'],
    [
      {
        fields: [
          { bits: 32, steps: 1 },
          { bits: 1, steps: 1 },
        ],
      },
      'does not return integers that hold',
    ],
    [{ unrounded: undefined }, 'no unrounded function'],
    [{ unrounded: () => [0] }, 'gives 1 values; it must give 2'],
  ])('is refused for %j', (overrides, message) => {
    expect(() => accepts([0, 0], 0, 'named', packer(NEAREST, overrides))).toThrow(message);
  });
});
