import { SceneInstance, sceneInstancePoint } from 'twinmath/compute';
import { declareWgsl, mat4x4f, struct, u32, vec3f, vec3i } from 'twinmath/layout';
import * as shader from 'twinmath/wgsl';
import { EARTH_RADIUS } from '../../cities/globe.ts';
import { encodeColor } from '../shared/gpu.ts';
import { levels } from './bunny.ts';

export const Frame = struct('Frame', {
  viewProj: mat4x4f,
  // The camera's position, split by vec3Split.
  cell: vec3i,
  offset: vec3f,
  sun: vec3f,
  tint: u32,
});

/** Each level's vertices follow those of the one before, so a vertex's index tells its level. */
const levelStarts = levels
  .slice(1)
  .map(({ baseVertex }) => baseVertex)
  .join(', ');

export const code: string = shader.wgsl`
${declareWgsl(Frame)}
@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> instances: array<${SceneInstance}>;

struct Lit {
  @builtin(position) position: vec4f,
  @location(0) normal: vec3f,
  @location(1) @interpolate(flat) color: vec3f,
}

@vertex fn placeBunny(@builtin(vertex_index) vertex: u32, @location(0) p: vec3f, @location(1) normal: vec3f, @location(2) id: u32) -> Lit {
  let instance = instances[id];
  let relative = ${sceneInstancePoint}(instance, frame.cell, frame.offset, p);
  var tints = array(vec3f(0.95, 0.25, 0.2), vec3f(0.95, 0.65, 0.12), vec3f(0.25, 0.8, 0.35), vec3f(0.3, 0.6, 1.0), vec3f(0.75, 0.55, 1.0));
  let level = dot(vec4u(vec4u(vertex) >= vec4u(${levelStarts})), vec4u(1));
  let fur = mix(vec3f(0.75, 0.5, 0.28), vec3f(0.95, 0.9, 0.8), ${shader.u32ToUnitFloat}(${shader.hashU32}(instance.data)));
  return Lit(frame.viewProj * vec4f(relative, 1.0), ${shader.quatRotateVec3}(instance.rotation, normal), select(fur, tints[level], frame.tint == 1));
}

@fragment fn shadeBunny(lit: Lit) -> @location(0) vec4f {
  return ${encodeColor}(lit.color * (0.2 + 0.8 * max(dot(${shader.vec3Normalize}(lit.normal), frame.sun), 0.0)));
}

struct Screen {
  @builtin(position) position: vec4f,
  @location(0) ndc: vec2f,
}

@vertex fn coverScreen(@builtin(vertex_index) i: u32) -> Screen {
  let ndc = vec2f(vec2u(i & 1, i >> 1)) * 4.0 - 1.0;
  return Screen(vec4f(ndc, 0.0, 1.0), ndc);
}

struct Ground {
  @location(0) color: vec4f,
  @builtin(frag_depth) depth: f32,
}

// The Earth is a ray cast for each pixel, so it is round at any distance.
@fragment fn shadeEarth(screen: Screen) -> Ground {
  let ray = ${shader.rayFromViewProj}(frame.viewProj, screen.ndc, true);
  let center = ${shader.vec3SplitSubtract}(vec3i(), vec3f(), frame.cell, frame.offset);
  let span = ${shader.rayIntersectSphere}(ray, vec4f(center, ${EARTH_RADIUS}));
  if !span.hit {
    return Ground(${encodeColor}(sky(ray.direction, center)), 0.0);
  }
  let hit = ${shader.rayAt}(ray, span.t);
  let up = normalize(hit - center);
  let clip = frame.viewProj * vec4f(hit, 1.0);
  let blue = vec3f(0.008, 0.028, 0.07) * (0.3 + max(dot(up, frame.sun), 0.0));
  var color = mix(blue, vec3f(0.05, 0.14, 0.3), haze(-dot(up, ray.direction)));
  // The ground is blue from afar, and a meadow from nearby.
  let nearness = exp(-span.t / 4e4);
  if nearness > 0.004 {
    color = mix(color, meadow(hit - center, span.t), nearness);
  }
  return Ground(${encodeColor}(color), clip.z / clip.w);
}

// The air glows by how low the ray dips into it, and most along the horizon.
fn sky(direction: vec3f, center: vec3f) -> vec3f {
  let lowest = length(direction * max(dot(center, direction), 0.0) - center) - ${EARTH_RADIUS};
  let air = exp(-max(lowest, 0.0) / 6e4);
  let glow = haze(dot(normalize(-center), direction));
  return vec3f(0.002, 0.003, 0.007) + air * mix(air * vec3f(0.06, 0.2, 0.55), vec3f(0.12, 0.3, 0.6) + air * vec3f(0.3, 0.3, 0.2), glow);
}

// Patches give the eye a scale. They fade with distance, before they are smaller than a pixel.
fn meadow(p: vec3f, distance: f32) -> vec3f {
  let patches = ${shader.noiseValue3}(p / 150.0, 0) * exp(-distance / 3e3);
  return vec3f(0.07, 0.17, 0.04) * (1.0 + 0.4 * patches);
}

// How much air a ray meets, from 0 to 1, by the sine of its angle to the ground.
fn haze(rise: f32) -> f32 {
  return exp(-9.0 * max(rise, 0.0));
}`;
