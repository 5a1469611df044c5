import { bundleOf } from '../../tests/support/bundle.ts';
import { printTable } from '../table.ts';

const IMPORTS: Readonly<Record<string, string>> = {
  'twinmath: multiply, perspective, lookAt (at most 1,000)':
    "export { mat4Multiply, mat4PerspectiveRadWebGPU, mat4LookAt } from 'twinmath';",
  'gl-matrix: the same': "export { multiply, perspectiveZO, lookAt } from 'gl-matrix/esm/mat4.js';",
  'wgpu-matrix: the same':
    "import { mat4 } from 'wgpu-matrix'; export const { multiply, perspective, lookAt } = mat4;",
  'One snippet and the wgsl tag': "export { wgsl, quatRotateVec3 } from 'twinmath/wgsl';",
  'All of twinmath': "export * from 'twinmath';",
  'bulk.cullSpheres': "export { cullSpheres } from 'twinmath/bulk';",
  createCompute: "export { createCompute } from 'twinmath/compute';",
};

export default async function run(): Promise<void> {
  const rows = [];
  for (const [name, source] of Object.entries(IMPORTS))
    rows.push({ Import: name, Bytes: (await bundleOf(source)).gzipped });
  printTable('Bundle size, minified and gzipped', rows);
}
