// Blends and adds poses, a part at a time, by SIMD kernels or plain loops.

import { type ArrayArgument, eachBatch, PIECE_ELEMENTS, pieceOf } from '../../../arrays/pieces.ts';
import { type ArrayStream, type Batch, ownStream } from '../../../arrays/streams.ts';
import { rangeOf } from '../../../arrays/strides.ts';
import { runKernel } from '../../../bulk/run.ts';
import type { SimdKernel } from '../../../bulk/workspace.ts';
import { f32 } from '../../../layout/primitives.ts';
import { quatConjugate, quatIdentity, quatMultiply, quatSlerpShortest } from '../../../math/index.ts';
import * as loops from '../../../operations/map/cpu/loops.generated.ts';
import * as simd from '../../../operations/map/cpu/simd.generated.ts';
import { JOINT_PARTS, MORPH_PART, type Rig } from '../skeleton.ts';
import { loadElement, storeElement } from './elements.ts';
import type { Mix } from './mix.ts';
import { addRotations, addScalars, addVectors } from './simd.generated.ts';

/** How one part is mixed. The inputs are that part of each pose, and then the weights. */
interface Mixer {
  readonly kernel: SimdKernel;
  readonly loop: (batch: Batch) => void;
}

/** The weight of its joint, for each morph weight of `count` characters from `first` on. */
function weightsOfMorphs(
  { forest, morphJoints }: Rig,
  weights: ArrayArgument,
  first: number,
  count: number,
  into: ArrayStream,
): ArrayStream {
  for (let character = first, to = 0; character < first + count; character++) {
    const { data, offset, stride } = pieceOf(weights, character * forest.count, forest.count);
    for (let morph = 0; morph < morphJoints.length; morph++)
      into.data[to++] = data[offset + morphJoints[morph] * stride];
  }
  return into;
}

function run({ kernel, loop }: Mixer, precise: boolean, batch: Batch): void {
  if (precise || !runKernel(kernel, batch)) loop(batch);
}

function mix({ joints, parts, morphs, precise }: Mix, mixers: readonly Mixer[]): void {
  // All the parts of a piece are mixed together, so that its weights are spread over its joints only once.
  eachBatch(joints, ({ count, inputs, outputs }) => {
    parts.forEach((part, k) => {
      const own = inputs.filter((_, at) => at % JOINT_PARTS.length === part || at === inputs.length - 1);
      run(mixers[part], precise, { count, inputs: own, outputs: [outputs[k]] });
    });
  });

  if (!morphs?.count) return;
  const { count: total, inputs, outputs, byJointsOf: rig } = morphs;
  if (!rig) return eachBatch(morphs, (batch) => run(mixers[MORPH_PART], precise, batch));
  const { morphCount } = rig.skeleton;
  const step = Math.min(total, morphCount * Math.ceil(PIECE_ELEMENTS / morphCount));
  const room = ownStream(f32, new (precise ? Float64Array : Float32Array)(step));
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    const poses = inputs.slice(0, -1).map((input) => pieceOf(input, first, count));
    const weights = weightsOfMorphs(rig, inputs.at(-1)!, first / morphCount, count / morphCount, room);
    run(mixers[MORPH_PART], precise, {
      count,
      inputs: [...poses, weights],
      outputs: [rangeOf(outputs[0], first, count)],
    });
  }
}

export function blend(checked: Mix): void {
  const vectors: Mixer = { kernel: simd.vec3Lerp, loop: loops.vec3Lerp };
  mix(checked, [
    { kernel: simd.quatSlerpShortest, loop: loops.quatSlerpShortest },
    vectors,
    vectors,
    { kernel: simd.scalarLerp, loop: loops.scalarLerp },
  ]);
}

function addRotationsWithLoops({ count, inputs, outputs: [out] }: Batch): void {
  const [base, pose, reference] = [quatIdentity(), quatIdentity(), quatIdentity()];
  const weights = inputs[3];
  for (let i = 0; i < count; i++) {
    loadElement(inputs[0], i, base);
    loadElement(inputs[1], i, pose);
    loadElement(inputs[2], i, reference);
    const weight = weights.data[weights.offset + i * weights.stride];
    quatMultiply(base, quatMultiply(quatConjugate(reference, reference), pose, pose), pose);
    storeElement(out, i, weight === 0 ? base : quatSlerpShortest(base, pose, weight, pose));
  }
}

function addNumbersWithLoops({
  count,
  inputs: [base, pose, reference, weights],
  outputs: [out],
}: Batch): void {
  const sum = new Float64Array(out.width);
  for (let i = 0; i < count; i++) {
    const weight = weights.data[weights.offset + i * weights.stride];
    for (let k = 0; k < out.width; k++) {
      const difference =
        pose.data[pose.offset + i * pose.stride + k] -
        reference.data[reference.offset + i * reference.stride + k];
      sum[k] = base.data[base.offset + i * base.stride + k] + weight * difference;
    }
    storeElement(out, i, sum);
  }
}

export function add(checked: Mix): void {
  const vectors: Mixer = { kernel: addVectors, loop: addNumbersWithLoops };
  mix(checked, [
    { kernel: addRotations, loop: addRotationsWithLoops },
    vectors,
    vectors,
    { kernel: addScalars, loop: addNumbersWithLoops },
  ]);
}
