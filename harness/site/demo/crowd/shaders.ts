import { skinLinear } from 'twinmath/compute';
import * as shader from 'twinmath/wgsl';
import { encodeColor } from '../shared/gpu.ts';
import { skeleton } from './character.ts';

export const code: string = shader.wgsl`
@group(0) @binding(0) var<uniform> viewProj: mat4x4f;
@group(0) @binding(1) var<storage> matrices: array<mat4x4f>;

// How much of a character's own colour the mesh takes.
override tint: f32;

struct Vertex {
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) joints: vec4u,
  @location(3) weights: vec4f,
  @location(4) character: u32,
}

struct Lit {
  @builtin(position) position: vec4f,
  @location(0) normal: vec3f,
  @location(1) @interpolate(flat) color: vec3f,
}

@vertex fn skin(v: Vertex) -> Lit {
  let j = v.character * ${skeleton.jointCount} + v.joints;
  let skinned = ${skinLinear}(matrices[j.x], matrices[j.y], matrices[j.z], matrices[j.w], v.weights, v.position, v.normal);
  let own = mix(vec3f(0.9, 0.4, 0.06), vec3f(0.15, 0.5, 0.9), ${shader.u32ToUnitFloat}(${shader.hashU32}(v.character + 7)));
  return Lit(viewProj * vec4f(skinned.position, 1.0), skinned.normal, mix(vec3f(0.06), own, tint));
}

@fragment fn shade(lit: Lit) -> @location(0) vec4f {
  let color = lit.color * (0.15 + 0.85 * max(dot(${shader.vec3Normalize}(lit.normal), vec3f(0.48, 0.64, 0.6)), 0.0));
  return ${encodeColor}(color);
}`;
