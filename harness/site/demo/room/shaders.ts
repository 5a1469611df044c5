import type { BvhCaster } from 'twinmath/compute';
import { declareWgsl, f32, mat4x4f, struct, u32, vec3f } from 'twinmath/layout';
import * as shader from 'twinmath/wgsl';
import { encodeColor } from '../shared/gpu.ts';

export const Frame = struct('Frame', {
  viewProj: mat4x4f,
  eye: vec3f,
  picked: vec3f,
  a: vec3f,
  b: vec3f,
  radius: f32,
  shadows: u32,
});

export const codeFor = (caster: BvhCaster): string => shader.wgsl`
${declareWgsl(Frame)}
@group(0) @binding(0) var<uniform> frame: Frame;

const LAMP = vec3f(0.9, 2.3, -0.4);

struct Placed {
  @builtin(position) @invariant position: vec4f,
  @location(0) world: vec3f,
}

@vertex fn place(@location(0) p: vec3f) -> Placed {
  return Placed(frame.viewProj * vec4f(p, 1.0), p);
}

@fragment fn shade(placed: Placed) -> @location(0) vec4f {
  let capsule = Capsule(frame.a, frame.b, frame.radius);
  var p = placed.world;
  var normal = ${shader.vec3Normalize}(cross(dpdy(p), dpdx(p)));
  var color = select(vec3f(0.8, 0.74, 0.66), vec3f(1.0, 0.1, 0.05), distance(p, frame.picked) < 0.06);
  // The capsule has no mesh: each pixel's ray is cast at it.
  let sight = Ray(frame.eye, p - frame.eye, 0.0, 1.0);
  let span = ${shader.rayIntersectCapsule}(sight, capsule);
  if span.hit && span.t > 0.0 {
    p = ${shader.rayAt}(sight, span.t);
    normal = vec3Normalize(p - ${shader.segmentClosestPoint}(frame.a, frame.b, p));
    color = vec3f(0.1, 0.4, 0.9);
  }
  var light = 4.0 * max(dot(normal, normalize(LAMP - p)), 0.0) / (3.0 + dot(LAMP - p, LAMP - p));
  let start = p + 0.005 * normal;
  let toLamp = Ray(start, LAMP - start, 0.0, 1.0);
  if frame.shadows == 1u && light > 0.0 && (rayIntersectCapsule(toLamp, capsule).hit || ${caster.snippets(1).bvhRaycastAny}(toLamp, false)) {
    light = 0.0;
  }
  color *= 0.06 + 0.03 * normal.y + 0.015 * normal.x + light;
  return ${encodeColor}(color);
}`;
