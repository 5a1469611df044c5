// Mirrors with a SIMD kernel, and a way to send a call down either path whatever its size.

import { mapOnCpu } from '../../../src/operations/map/cpu/call.ts';
import * as loops from '../../../src/operations/map/cpu/loops.generated.ts';
import * as kernels from '../../../src/operations/map/cpu/simd.generated.ts';
import { packingOf } from '../../../src/arrays/packing.ts';
import * as signatures from '../../../src/arrays/signatures.generated.ts';
import { randomFloats } from '../../tests/support/data.ts';
import { randomQuats } from './quat.ts';
import { matrix } from './transform.ts';

const INPUTS = {
  mat4TransformPoint: (count: number) => [matrix, randomFloats(3 * count, -10, 10)],
  vec3Normalize: (count: number) => [randomFloats(3 * count, -10, 10)],
  quatRotateVec3: (count: number) => [randomQuats(count), randomFloats(3 * count, -10, 10)],
  quatSlerpShortest: (count: number) => [
    randomQuats(count),
    randomQuats(count, 2),
    randomFloats(count, 0, 1),
  ],
  mat4Multiply: (count: number) => [randomFloats(16 * count, -1, 1), randomFloats(16 * count, -1, 1, 2)],
};

export type Name = keyof typeof INPUTS;
export const NAMES = Object.keys(INPUTS) as Name[];

export interface Call {
  readonly inputs: Float32Array[];
  readonly out: Float32Array;
  readonly plain: () => void;
  readonly simd: () => void;
}

export function callOf(name: Name, count: number): Call {
  const [signature, loop] = [Reflect.get(signatures, name), Reflect.get(loops, name)];
  const inputs = INPUTS[name](count);
  const out = new Float32Array(count * packingOf(signature.result).width);
  return {
    inputs,
    out,
    plain: () => mapOnCpu(signature, inputs, out, loop),
    simd: () => mapOnCpu(signature, inputs, out, loop, Reflect.get(kernels, name)),
  };
}
