// Additive layers: a base, plus the weighted difference of a pose from a reference. The arguments are as lanes.as.ts says.

import { multiplyAdd, negateWhere } from '../../../bulk/lanes.as';
import { loadWords, storeTriple, storeWords } from '../../../bulk/streams.as';
import { quatSlerpShortest } from '../../../operations/map/cpu/slerp.as';
import { multiplyQuats } from './vector.as';

/** `between` is a share of the way from `reference` to the pose. A weight of 0 leaves the base exactly as it is. */
function addTurn(base: v128, reference: v128, between: v128, weight: f32): v128 {
  const turn = multiplyQuats(negateWhere(i32x4(-1, -1, -1, 0), reference), between);
  return weight == 0 ? base : multiplyQuats(base, turn);
}

export function addRotations(
  count: i32,
  out: usize,
  outStride: usize,
  base: usize,
  baseStride: usize,
  pose: usize,
  poseStride: usize,
  reference: usize,
  referenceStride: usize,
  weights: usize,
  weightStride: usize,
): void {
  for (
    ;
    count > 0;
    count -= 4,
      out += 4 * outStride,
      base += 4 * baseStride,
      pose += 4 * poseStride,
      reference += 4 * referenceStride,
      weights += 4 * weightStride
  ) {
    // The slerps go through `out`, which may be any of the inputs, so those are read first.
    const base0 = v128.load(base);
    const base1 = v128.load(base + baseStride);
    const base2 = v128.load(base + 2 * baseStride);
    const base3 = v128.load(base + 3 * baseStride);
    const from0 = v128.load(reference);
    const from1 = v128.load(reference + referenceStride);
    const from2 = v128.load(reference + 2 * referenceStride);
    const from3 = v128.load(reference + 3 * referenceStride);
    quatSlerpShortest(4, out, outStride, reference, referenceStride, pose, poseStride, weights, weightStride);
    const sum0 = addTurn(base0, from0, v128.load(out), load<f32>(weights));
    const sum1 = addTurn(base1, from1, v128.load(out + outStride), load<f32>(weights + weightStride));
    const sum2 = addTurn(base2, from2, v128.load(out + 2 * outStride), load<f32>(weights + 2 * weightStride));
    const sum3 = addTurn(base3, from3, v128.load(out + 3 * outStride), load<f32>(weights + 3 * weightStride));
    v128.store(out, sum0);
    v128.store(out + outStride, sum1);
    v128.store(out + 2 * outStride, sum2);
    v128.store(out + 3 * outStride, sum3);
  }
}

export function addVectors(
  count: i32,
  out: usize,
  outStride: usize,
  base: usize,
  baseStride: usize,
  pose: usize,
  poseStride: usize,
  reference: usize,
  referenceStride: usize,
  weights: usize,
  weightStride: usize,
): void {
  for (
    ;
    count > 0;
    count--,
      out += outStride,
      base += baseStride,
      pose += poseStride,
      reference += referenceStride,
      weights += weightStride
  ) {
    const difference = f32x4.sub(v128.load(pose), v128.load(reference));
    storeTriple(out, multiplyAdd(difference, v128.load32_splat(weights), v128.load(base)));
  }
}

export function addScalars(
  count: i32,
  out: usize,
  outStride: usize,
  base: usize,
  baseStride: usize,
  pose: usize,
  poseStride: usize,
  reference: usize,
  referenceStride: usize,
  weights: usize,
  weightStride: usize,
): void {
  for (
    ;
    count > 0;
    count -= 4,
      out += 4 * outStride,
      base += 4 * baseStride,
      pose += 4 * poseStride,
      reference += 4 * referenceStride,
      weights += 4 * weightStride
  ) {
    const difference = f32x4.sub(loadWords(pose, poseStride), loadWords(reference, referenceStride));
    storeWords(
      out,
      outStride,
      multiplyAdd(difference, loadWords(weights, weightStride), loadWords(base, baseStride)),
    );
  }
}
