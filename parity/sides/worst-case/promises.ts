// What WGSL promises of each inexact operation, in words, and which of twinmath's functions does better.
// The figures are from https://www.w3.org/TR/WGSL/#concrete-float-accuracy

import { tokenize } from '../../../src/core/tokens.ts';
import { closureOf, type Snippet } from '../../../src/wgsl/snippet.ts';
import type { Liberty } from './gpus.ts';

const SINE = 'an absolute error of 2^-11 (2^-7 in f16), and only from −π to π';
const ARC = 'an absolute error of 6.8e-5 (3.9e-3 in f16) or 4,096 ULP (5 in f16), whichever is worse';
const EXP = '3 + 2|x| ULP (1 + 2|x| in f16)';
const LOG = 'an absolute error of 2^-21 (2^-7 in f16) from 0.5 to 2, and 3 ULP elsewhere';

const PROMISES = new Map<string, string>([
  ['/', '2.5 ULP, and only for a divisor whose size is from 2^-126 to 2^126 (2^-14 to 2^14 in f16)'],
  ['%', 'the accuracy of x - y * trunc(x / y)'],
  ['sin', SINE],
  ['cos', SINE],
  ['tan', `the accuracy of sin(x) / cos(x), which each have ${SINE}`],
  ['asin', ARC],
  ['acos', ARC],
  ['atan', '4,096 ULP (5 in f16)'],
  ['atan2', '4,096 ULP (5 in f16), and nothing where either argument is zero or subnormal'],
  ['exp', EXP],
  ['exp2', EXP],
  ['log', LOG],
  ['log2', LOG],
  ['pow', 'the accuracy of exp2(y * log2(x)), which is none unless x is positive'],
  ['ldexp', 'a right result only for an exponent from −126 to 128 (−14 to 16 in f16)'],
  ['inverseSqrt', '2 ULP'],
  ['sqrt', 'the accuracy of 1 / inverseSqrt(x), which is 2 ULP and then 2.5 more'],
  ['length', 'the accuracy of sqrt(dot(x, x))'],
  ['distance', 'the accuracy of length(x - y)'],
  ['normalize', 'the accuracy of x / length(x)'],
  ['determinant', 'no accuracy at all'],
]);

/** Built-ins that are loose enough to fail on a real adapter, and what to call instead. */
const LOOSE = new Map<string, string>([
  ['sin', 'scalarSin'],
  ['cos', 'scalarCos'],
  ['tan', 'scalarTan'],
  ['asin', 'scalarAsin'],
  ['acos', 'scalarAcos'],
  ['atan', 'scalarAtan2'],
  ['atan2', 'scalarAtan2'],
]);

const INACCURATE: readonly Liberty[] = ['error', 'indeterminate'];
const OUT_OF_RANGE: readonly Liberty[] = ['flush', 'indeterminate', 'squares'];

/** The other built-ins that have a replacement, and the liberties that it is safe from. */
const REPLACEMENTS = new Map<string, readonly [string, readonly Liberty[]]>([
  ['determinant', ['mat2Determinant, mat3Determinant or mat4Determinant', ['indeterminate']]],
  ['normalize', ['vec2Normalize, vec3Normalize or vec4Normalize', OUT_OF_RANGE]],
  ['length', ['vec2Length, vec3Length or vec4Length', OUT_OF_RANGE]],
  ['distance', ['vec2Distance, vec3Distance or vec4Distance', OUT_OF_RANGE]],
  ['pack2x16float', ['packHalf2', ['rounding', ...OUT_OF_RANGE]]],
  ['pack2x16snorm', ['packSnorm2x16', ['rounding']]],
  ['pack2x16unorm', ['packUnorm2x16', ['rounding']]],
  ['pack4x8snorm', ['packSnorm4x8', ['rounding']]],
  ['pack4x8unorm', ['packUnorm4x8', ['rounding']]],
]);

/** A sentence on the accuracy of an operation, if it has a bound of its own. */
export function promiseOf(operation: string): string | undefined {
  const promise = PROMISES.get(operation);
  return promise && `For ${operation === '/' ? 'division' : operation}, WGSL promises ${promise}.`;
}

/** The function of twinmath's that does the same job and is safe from the liberty. */
export function replacementOf(operation: string, liberty: Liberty): string | undefined {
  const [name, safeFrom] = REPLACEMENTS.get(operation) ?? [LOOSE.get(operation), INACCURATE];
  return safeFrom.includes(liberty) ? name : undefined;
}

/** For a snippet that disagrees with its reference: a sentence on each loose built-in that it calls. */
export function looseBuiltInsOf(snippet: Snippet): string[] {
  const tokens = closureOf([snippet]).flatMap(({ code }) => tokenize(code).map(({ text }) => text));
  const isCalled = (name: string): boolean =>
    tokens.some((text, i) => text === name && tokens[i + 1] === '(') &&
    !tokens.some((text, i) => text === name && tokens[i - 1] === 'fn');
  return [...LOOSE]
    .filter(([name]) => isCalled(name))
    .map(
      ([name, ours]) =>
        `It calls the built-in ${name}. ${promiseOf(name)}\nCall ${ours} from twinmath/wgsl instead, or give the tolerance a precision, such as 2 ** -11.`,
    );
}
