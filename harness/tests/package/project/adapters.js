import { readFileSync } from 'node:fs';
import * as nodes from 'twinmath/three';
import * as functions from 'twinmath/typegpu';

const shader = readFileSync(new URL(import.meta.resolve('twinmath/shaders/quatRotateVec3.wgsl')), 'utf8');
console.log(
  typeof nodes.quatRotateVec3,
  typeof functions.quatRotateVec3,
  shader.includes('fn quatRotateVec3('),
);
