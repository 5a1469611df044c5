// Every function on Dawn: under parity, on degenerate input, and on its registration's inputs scaled up toward F32_MAX.
// The three share this file so that they share each mirror's pipeline. ../operations/settings.test.ts has the operations.

import * as bulk from 'twinmath/bulk';
import * as math from 'twinmath/f64';
import { formatReport, mirrors, runParity } from 'twinmath/parity';
import { expect, test } from 'vitest';
import { expectClose, numbersIn } from '../support/close.ts';
import { compute, device } from '../support/gpu.ts';
import { families } from '../../../parity/mirrors.generated.ts';
import { Answers } from '../../../parity/runner/answers.ts';
import { Batch } from '../../../parity/runner/batch.ts';
import { samplesOf } from '../support/cases.ts';
import { Referee } from '../../../parity/runner/mirror.ts';
import { valueOf } from '../../../parity/runner/sample.ts';
import { bulkSide } from '../../../parity/sides/bulk.ts';
import { computeSide } from '../../../parity/sides/compute.ts';
import { quantityOf } from '../../../parity/tolerances/probe.ts';
import { packingOf } from '../../../src/arrays/packing.ts';
import { typeName } from '../../../src/layout/types.ts';
import { settings, TIMEOUT } from './stacks.ts';

test.for(Object.entries(families).filter(([, family]) => family.length > 0))(
  '%s agrees on every side',
  { timeout: TIMEOUT },
  async ([, family]) => {
    const report = await runParity(device, family, { ...settings, command: 'npm run twinmath -- parity' });
    expect(report.passed, formatReport(report)).toBe(true);
  },
);

/** The contract's limit is 2 to this power. */
const EXPONENT = 124;
const LIMIT = 2 ** EXPONENT;

const isBounded = (value) => Math.abs(value) < math.F32_MAX;
const largestOf = (values) => Math.max(0, ...numbersIn(values).map(Math.abs));

/** The products that a result hides, by dividing them, clamping them or multiplying them by zero. */
const HIDDEN_TERMS = {
  aabbTransform: (m, box) => largestOf(m.slice(0, 12)) * largestOf(box),
  mat3TransformPoint: (m, p) => largestOf(m.slice(0, 6)) * largestOf(p),
  mat4TransformPoint: (m, p) => largestOf(m.slice(0, 12)) * largestOf(p),
  sphereProjectBounds: (m, sphere) => largestOf(m.slice(0, 12)) * largestOf(sphere),
  mat3Determinant: (m) => largestOf(m) ** 2,
  mat4Determinant: (m) => largestOf(m) ** 3,
  mat3InverseUnchecked: (m) => largestOf(m) ** 3,
  mat3NormalFromMat4Unchecked: (m) => largestOf(m) ** 3,
  mat4InverseUnchecked: (m) => largestOf(m) ** 4,
};

/** For each scalar of each argument, whether it is a length. Unit vectors, angles and shares are never as large. */
function lengthsOf({ signature }, samples) {
  return signature.parameters.map(({ type }, i) =>
    packingOf(type).scalars.map(
      (scalar, k) =>
        scalar === 'f32' &&
        samples.some(({ inputs }) => isBounded(inputs[i][k]) && Math.abs(inputs[i][k]) > 2000),
    ),
  );
}

function isWithinLimit({ name, signature, reference }, sample) {
  const { args, inputs, expected } = sample;
  const isAllowed = (value) => Math.abs(value) <= LIMIT || Math.abs(value) === math.F32_MAX;
  if (![...inputs.flat(), ...expected, HIDDEN_TERMS[name]?.(...args) ?? 0].every(isAllowed)) return false;
  // A sensitivity counts each term once for each of its factors.
  const terms = quantityOf(signature, sample, signature.result, expected, (moved) =>
    numbersIn(reference(...moved)),
  );
  return terms.sensitivity().every((size) => size <= 4 * LIMIT);
}

/** The case with its marked scalars scaled up as far as the limit allows, if they are not all zero. */
function scaledUp(mirror, referee, inputs, marks) {
  const isScaled = (value, i, k) => marks[i][k] && isBounded(value);
  const largest = largestOf(inputs.map((input, i) => input.filter((value, k) => isScaled(value, i, k))));
  if (largest === 0) return [];
  const at = (exponent) =>
    referee.sample(
      inputs.map((input, i) =>
        input.map((value, k) =>
          isScaled(value, i, k) ? Math.fround((value / largest) * 2 ** exponent) : value,
        ),
      ),
      'huge',
      'random',
    );
  if (isWithinLimit(mirror, at(EXPONENT))) return at(EXPONENT);
  let exponent = 0;
  for (let step = 64; step >= 1; step /= 2) if (isWithinLimit(mirror, at(exponent + step))) exponent += step;
  return exponent > 0 ? at(exponent) : [];
}

/** Zeros, ones, the same value for each argument of one type, and each argument zero in turn. */
function degenerateArgsOf(mirror) {
  const types = mirror.signature.parameters.map(({ type }) => type);
  const { args } = samplesOf(mirror, 7, 16).at(-1);
  const filledWith = (value) =>
    types.map((type) =>
      valueOf(
        type,
        packingOf(type).scalars.map(() => value),
      ),
    );
  const zeros = filledWith(0);
  const firstOfItsType = types.map((type) => args[types.map(typeName).indexOf(typeName(type))]);
  return [zeros, filledWith(1), firstOfItsType, ...zeros.map((zero, i) => args.with(i, zero))];
}

test.each(mirrors)('$name is finite on degenerate input, on the CPU and the GPU', async (mirror) => {
  const cases = degenerateArgsOf(mirror);
  const batch = new Batch(mirror.signature, cases.length);
  cases.forEach((args, i) => batch.set(i, args));
  const onGpu = new Answers(
    mirror.signature.result,
    (await computeSide(device, compute, mirror).run(batch))[0],
  );
  cases.forEach((args, i) => {
    for (const numbers of [numbersIn(mirror.reference(...args)), [...onGpu.at(i)]])
      expect(numbers.every(Number.isFinite), `${JSON.stringify(args)} gives ${numbers.join()}`).toBe(true);
  });
});

const scalable = mirrors.flatMap((mirror) => {
  const samples = samplesOf({ ...mirror, cases: {}, exactCases: {} }, 3, 128);
  const lengths = lengthsOf(mirror, samples);
  return lengths.flat().includes(true) ? [[mirror.name, mirror, samples.slice(0, 32), lengths]] : [];
});

test.each(scalable)('%s keeps its tolerance up to the limit', async (_, mirror, drawn, lengths) => {
  const { parameters, result } = mirror.signature;
  const referee = new Referee(mirror);
  // All the arguments grow together, and then only those of one type, such as the points or the matrices.
  const samples = drawn.flatMap(({ inputs }, n) => {
    const { type } = parameters[n % parameters.length];
    const ofOneType = lengths.map((marks, i) => (parameters[i].type === type ? marks : []));
    return [lengths, ofOneType].flatMap((marks) => scaledUp(mirror, referee, inputs, marks));
  });
  expect(samples.length).toBeGreaterThanOrEqual(32);
  const batch = new Batch(mirror.signature, samples.length);
  samples.forEach(({ args }, i) => batch.set(i, args));
  for (const side of [computeSide(device, compute, mirror), bulkSide(mirror)]) {
    const answers = new Answers(result, (await side.run(batch))[0]);
    const wrong = samples.findIndex((sample, i) => !referee.judge(sample).check(answers.at(i)).accepted);
    const { inputs, expected } = samples[wrong] ?? {};
    expect(
      wrong,
      `${side.names[0]}: ${JSON.stringify(inputs)} gives ${answers.at(wrong).join()}, not ${expected?.join()}`,
    ).toBe(-1);
  }
});

test('a half turn, whose steps are twice as long as the vector, holds at the limit', async () => {
  const halfTurn = Float32Array.of(1, 0, 0, 0);
  const vectors = new Float32Array(3 * 64).fill(LIMIT);
  const turned = vectors.map((value, i) => (i % 3 === 0 ? value : -value));
  expectClose(bulk.quatRotateVec3(halfTurn, vectors), turned);
  const { snippet } = mirrors.find(({ name }) => name === 'quatRotateVec3');
  expectClose(await compute.map(snippet, [halfTurn, vectors]), turned);
});
