// What holds for every mirrored function, tried on the inputs of its registration.

import * as math from 'twinmath';
import * as f64 from 'twinmath/f64';
import { mirrors } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { numbersIn } from '../../harness/tests/support/close.ts';
import { samplesOf } from '../../harness/tests/support/cases.ts';
import { valueOf } from '../../parity/runner/sample.ts';
import { packingOf } from '../arrays/packing.ts';
import { fieldsOf, typeName } from '../layout/types.ts';

/** A deep copy, with each array of numbers made by `make`. */
function rebuild(value, make) {
  if (typeof value !== 'object') return value;
  if (typeof value[0] === 'number') return make(value);
  if (Array.isArray(value)) return value.map((item) => rebuild(item, make));
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, rebuild(field, make)]));
}

const plain = (value) => rebuild(value, (numbers) => [...numbers]);
const filled = (type, value) =>
  plain(
    valueOf(
      type,
      packingOf(type).scalars.map(() => value),
    ),
  );

/** Each array or struct in a value, with its type and a way to replace it. */
function partsOf(type, holder, key) {
  if (type.kind === 'scalar') return [];
  const inner =
    type.kind === 'struct'
      ? fieldsOf(type).flatMap((field) => partsOf(field.type, holder[key], field.name))
      : [];
  return [{ type: typeName(type), holder, key }, ...inner];
}

describe.each(mirrors.map((mirror) => [mirror.name, mirror]))('%s', (name, mirror) => {
  const { parameters, result } = mirror.signature;
  const samples = samplesOf(mirror, 7, 16);
  const hasIntegers = [result, ...parameters.map(({ type }) => type)].some(
    (type) => type.kind !== 'scalar' && packingOf(type).arrayType !== Float32Array,
  );

  test('takes frozen plain arrays and typed arrays, and changes neither', () => {
    const makers = [
      (numbers) => Object.freeze([...numbers]),
      (numbers) => Float64Array.from(numbers),
      ...(hasIntegers ? [] : [(numbers) => Float32Array.from(numbers)]),
    ];
    for (const { args, expected } of samples) {
      for (const make of makers) {
        const given = args.map((arg) => rebuild(arg, make));
        expect(numbersIn(f64[name](...given))).toEqual(expected);
        expect(numbersIn(given)).toEqual(numbersIn(args));
      }
    }
  });

  if (result.kind !== 'scalar') {
    test('fills and returns out, which may alias any input', () => {
      for (const { args, expected } of samples) {
        for (const out of [
          filled(result, NaN),
          rebuild(filled(result, NaN), (numbers) => Float64Array.from(numbers)),
        ]) {
          expect(math[name](...args, out)).toBe(out);
          expect(numbersIn(out)).toEqual(expected);
        }
        const fresh = () => {
          const call = [...args.map(plain), filled(result, NaN)];
          return {
            call,
            inputs: parameters.flatMap(({ type }, i) => partsOf(type, call, i)),
            outputs: partsOf(result, call, args.length),
          };
        };
        const { inputs, outputs } = fresh();
        for (const [i, input] of inputs.entries()) {
          for (const [o, output] of outputs.entries()) {
            if (input.type !== output.type) continue;
            const {
              call,
              inputs: { [i]: from },
              outputs: { [o]: to },
            } = fresh();
            to.holder[to.key] = from.holder[from.key];
            expect(numbersIn(math[name](...call)), `out.${output.key} as input ${input.key}`).toEqual(
              expected,
            );
          }
        }
      }
    });
  }

  const rayAt = parameters.findIndex(({ type }) => typeName(type) === 'Ray');
  if (rayAt >= 0) {
    test('takes a ray with no range, or half of one, as going on from 0 to infinity', () => {
      for (const { args } of samples) {
        const { origin, direction, tMin, tMax } = args[rayAt];
        for (const range of [{}, { tMin }, { tMax }]) {
          const ray = { origin, direction, ...range };
          expect(f64[name](...args.with(rayAt, ray))).toEqual(
            f64[name](...args.with(rayAt, { tMin: 0, tMax: Infinity, ...ray })),
          );
        }
      }
    });
  }

  if (result.kind === 'matrix') {
    test('makes an f32 matrix, unless it is given an f64 one', () => {
      const args = samples.at(-1).args.map(plain);
      expect(math[name](...args)).toBeInstanceOf(Float32Array);
      parameters.forEach(({ type }, i) => {
        if (type.kind === 'matrix')
          expect(math[name](...args.with(i, Float64Array.from(args[i])))).toBeInstanceOf(Float64Array);
      });
    });
  }
});
