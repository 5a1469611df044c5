// What the tests of the adapters share: one computation, written for each, with its answers from the CPU.

import * as math from 'twinmath';
import * as snippets from 'twinmath/wgsl';
import { type Signature, typeName } from '../../../src/layout/types.ts';
import { signatureOf } from '../../../src/wgsl/signature.ts';
import { numbersIn } from './close.ts';
import { bufferOf, device, readBuffer, submit } from './gpu.ts';

/** Every public WGSL function. */
export const signatures: Signature[] = Object.values(snippets).flatMap((value) =>
  typeof value === 'object' && value.code.startsWith('fn ') ? [signatureOf(value)] : [],
);

/** The public functions that the code does not declare exactly once. */
export function missingFrom(code: string): string[] {
  const declared = Array.from(code.matchAll(/\bfn (\w+)/g), ([, name]) => name);
  return signatures.map(({ name }) => name).filter((name) => declared.filter((n) => n === name).length !== 1);
}

export async function compileErrors(code: string): Promise<string[]> {
  device.pushErrorScope('validation');
  const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
  await device.popErrorScope();
  return messages.filter(({ type }) => type === 'error').map(({ message }) => message);
}

/** Runs `main` once, and reads the floats that it writes to binding 0. */
export async function runShader(code: string, count: number): Promise<Float32Array> {
  const out = bufferOf(4 * count);
  await submit((encoder) => {
    const module = device.createShaderModule({ code });
    const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
    const entries = [{ binding: 0, resource: { buffer: out } }];
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(1);
    pass.end();
  });
  return new Float32Array(await readBuffer(out));
}

/** Structs in and out, a private struct, helpers, constants, and an array field. Its result is `SAMPLE_ANSWER`. */
export const SAMPLE = {
  names: [
    ...['Aabb', 'Ray', 'rayIntersectAabb', 'quatFromAxisAngle', 'quatRotateVec3', 'aabbEmpty', 'aabbUnion'],
    ...['mat4Inverse', 'mat4FromTranslation', 'mat4GetTranslation', 'frustumFromMatrix', 'scalarSin'],
  ],
  body: `
  let box = aabbUnion(aabbEmpty(), Aabb(vec3f(2, -1, -1), vec3f(5, 1, 1)));
  let span = rayIntersectAabb(Ray(vec3f(), vec3f(1, 0, 0), 0, 100), box);
  let inverse = mat4Inverse(mat4FromTranslation(vec3f(1, 2, 3)));
  out[0] = vec4f(f32(span.hit), span.t, span.tExit, scalarSin(0.5));
  out[1] = vec4f(quatRotateVec3(quatFromAxisAngle(vec3f(0, 0, 2), 1), vec3f(1, 2, 3)), 0);
  out[2] = vec4f(mat4GetTranslation(inverse), 0);
  out[3] = frustumFromMatrix(inverse).planes[2];
`,
};

export const SAMPLE_MAIN = `@group(0) @binding(0) var<storage, read_write> out: array<vec4f>;
@compute @workgroup_size(1) fn main() {${SAMPLE.body}}
`;

export const SAMPLE_ANSWER: number[] = numbersIn([
  [1, 2, 5, Math.sin(0.5)],
  [Math.cos(1) - 2 * Math.sin(1), Math.sin(1) + 2 * Math.cos(1), 3, 0],
  [-1, -2, -3, 0],
  math.frustumFromMatrix(math.mat4FromTranslation([-1, -2, -3])).planes[2],
]);

/** A statement that calls a function with zeros. `prefix` goes before the names that are ours. */
export function zeroCall({ name, parameters }: Signature, prefix = ''): string {
  const zeros = parameters.map(({ type }) => `${type.kind === 'struct' ? prefix : ''}${typeName(type)}()`);
  return `_ = ${prefix}${name}(${zeros.join(', ')});`;
}
