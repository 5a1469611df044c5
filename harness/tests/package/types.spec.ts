import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { COMPILERS, run } from '../support/run.ts';
import { test } from './installed.ts';

// Each expected error shows that a type has not decayed to `any`.
const CPU = `
  import { mat4Identity, mat4Multiply, type Vec3, vec3Add } from 'twinmath';
  import * as f64 from 'twinmath/f64';
  import { struct, vec3f, writeStruct } from 'twinmath/layout';
  import { quatRotateVec3, wgsl } from 'twinmath/wgsl';

  export const sum: Vec3 = vec3Add([1, 2, 3], new Float32Array(3));
  export const narrow: Float32Array<ArrayBuffer> = mat4Multiply(mat4Identity(), mat4Identity());
  export const wide: Float64Array = mat4Multiply(narrow, f64.mat4Identity());
  export const code: string = wgsl\`\${quatRotateVec3}\`;
  const Light = struct('Light', { color: vec3f });
  writeStruct(Light, new ArrayBuffer(16), { color: sum });
  // @ts-expect-error
  vec3Add([1, 2], sum);
  // @ts-expect-error
  writeStruct(Light, new ArrayBuffer(16), { colour: sum });`;

const GPU = `
  import * as bulk from 'twinmath/bulk';
  import { compileSnippet } from 'twinmath/compile';
  import { createCompute } from 'twinmath/compute';
  import { requestDevice } from 'twinmath/node';
  import { mirrors, runParity } from 'twinmath/parity';
  import { quatRotateVec3 } from 'twinmath/wgsl';

  const device: GPUDevice = await requestDevice();
  export const points: Float32Array = await createCompute(device).map(quatRotateVec3, [[0, 0, 0, 1], new Float32Array(6)]);
  export const sums: Float32Array = bulk.vec3Add(points, [1, 2, 3]);
  export const turned: Float32Array = bulk.map(compileSnippet(quatRotateVec3), [[0, 0, 0, 1], points]);
  export const passed: boolean = (await runParity(device, mirrors)).passed;
  // @ts-expect-error
  bulk.map(quatRotateVec3, [points]);
  // @ts-expect-error
  createCompute(device.queue);
  // @ts-expect-error
  await createCompute(device).map(quatRotateVec3, [points]);`;

const ADAPTERS = `
  import { Document } from '@gltf-transform/core';
  import { Object3D } from 'three';
  import { float, vec3, vec4 } from 'three/tsl';
  import { skinVertices } from 'twinmath/bulk';
  import { readRig } from 'twinmath/gltf';
  import * as nodes from 'twinmath/three';
  import * as functions from 'twinmath/typegpu';
  import twinmath from 'twinmath/vite';
  import { weslBundle } from 'twinmath/wesl';
  import { vec3f, vec4f } from 'typegpu/data';
  import type { Plugin } from 'vite';
  import place from './place.wgsl';
  import { angleOf } from './place.wgsl?cpu';

  export const angle: number = angleOf(0.25);
  export const plugin: Plugin = twinmath();
  export const texts: string[] = [place, weslBundle.name];
  export const node = nodes.quatRotateVec3(vec4(), vec3()).mul(float(2));
  export const x: number = functions.quatRotateVec3(vec4f(), vec3f()).x;
  export const skinned: Float32Array[] = [readRig(new Document()), nodes.readRig(new Object3D())]
    .flatMap(({ meshes }) => [...meshes.values()].flat())
    .map((mesh) => skinVertices(mesh, new Float32Array(16)).positions);
  // @ts-expect-error
  readRig(new Object3D());
  // @ts-expect-error
  nodes.quatRotateVec3(vec4());
  // @ts-expect-error
  functions.quatRotateVec3(vec3f(), vec3f());
  // @ts-expect-error
  twinmath().nothing;`;

const CONSUMERS = [
  ...['5.9', '7'].map((version) => ({
    name: 'math, layout and wgsl need no DOM, GPU or Node types',
    version,
    source: CPU,
    options: { lib: ['es2022'], module: 'nodenext' },
  })),
  { name: 'the other entries take WebGPU from the DOM library', version: '7', source: GPU, options: {} },
  {
    name: 'the other entries take WebGPU from @webgpu/types',
    version: '5.9',
    source: GPU,
    options: { types: ['@webgpu/types'] },
  },
  // TypeGPU's own declarations need skipLibCheck.
  ...['5.9', '7'].map((version) => ({
    name: 'the adapters have types',
    version,
    source: ADAPTERS,
    options: { types: ['twinmath/vite/client', '@webgpu/types'], skipLibCheck: true },
  })),
];

for (const { name, version, source, options } of CONSUMERS) {
  test(`on TypeScript ${version}, ${name}`, async ({ installed: { project } }) => {
    const compilerOptions = {
      strict: true,
      exactOptionalPropertyTypes: true,
      noUncheckedIndexedAccess: true,
      skipLibCheck: false,
      skipDefaultLibCheck: true,
      noEmit: true,
      target: 'es2022',
      module: 'preserve',
      lib: ['es2022', 'dom'],
      types: [],
      ...options,
    };
    writeFileSync(join(project, 'consumer.ts'), source);
    writeFileSync(
      join(project, 'consumer.json'),
      JSON.stringify({ compilerOptions, files: ['consumer.ts'] }),
    );
    expect(await run(`${COMPILERS[version]} -p consumer.json`, project)).toEqual({ status: 0, output: '' });
  });
}
