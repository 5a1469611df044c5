import { declareWgsl, f32, mat4x4f, struct, vec4f } from 'twinmath/layout';
import * as shader from 'twinmath/wgsl';
import { encodeColor } from '../shared/gpu.ts';

export const Frame = struct('Frame', {
  projection: mat4x4f,
  // The tesseract's own rotation.
  turn: mat4x4f,
  // The view that the slicer is given.
  matrix: mat4x4f,
  position: vec4f,
  sliceOffset: f32,
});

// Everything is drawn in camera space, where the eye is at the origin and up is +Y.
export const code: string = shader.wgsl`
${declareWgsl(Frame)}
@group(0) @binding(0) var<uniform> frame: Frame;

struct Painted {
  @builtin(position) position: vec4f,
  @location(0) color: vec3f,
  // A marker is the part of its quad where this is shorter than 1.
  @location(1) uv: vec2f,
}

fn painted(p: vec3f, color: vec3f, uv: vec2f) -> Painted {
  return Painted(frame.projection * vec4f(p, 1.0), color, uv);
}

@fragment fn paint(in: Painted) -> @location(0) vec4f {
  if length(in.uv) > 1.0 {
    discard;
  }
  return ${encodeColor}(in.color * (1.0 - 0.6 * dot(in.uv, in.uv)));
}

@vertex fn solid(@location(0) p: vec3f, @location(1) normal: vec3f, @location(2) source: u32) -> Painted {
  var cubes = array(
    vec3f(0.85, 0.12, 0.3), vec3f(0.95, 0.25, 0.14), vec3f(0.05, 0.5, 0.45), vec3f(0.25, 0.75, 0.25),
    vec3f(0.3, 0.15, 0.85), vec3f(0.08, 0.35, 0.95), vec3f(0.75, 0.25, 0.8), vec3f(0.95, 0.7, 0.1),
  );
  let light = max(dot(normal, normalize(vec3f(-2.0, 4.0, 0.0) - p)), 0.0);
  return painted(p, cubes[source / 6] * (0.3 + 0.7 * light), vec2f());
}

// The corner whose sign on each axis is a bit of the index. Its W is its distance from the cut.
fn corner(index: u32) -> vec4f {
  let signs = vec4f((vec4u(index) >> vec4u(0, 1, 2, 3)) & vec4u(1)) * 2.0 - 1.0;
  return (frame.turn * signs - frame.position) * frame.matrix - vec4f(0.0, 0.0, 0.0, frame.sliceOffset);
}

fn colorOfW(w: f32) -> vec3f {
  return mix(vec3f(1.0), select(vec3f(0.05, 0.4, 1.0), vec3f(1.0, 0.3, 0.03), w > 0.0), saturate(1.5 * abs(w)));
}

fn quadCorner(vertex: u32) -> vec2f {
  return vec2f(vec2u(vertex & 1, vertex >> 1)) * 2.0 - 1.0;
}

@vertex fn cornerMarker(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> Painted {
  let center = corner(i);
  let uv = quadCorner(vertex);
  let radius = 0.13 / (1.0 + 0.5 * abs(center.w));
  let p = ${shader.billboardCorner}(center.xyz, vec3f(), vec3f(0.0, 1.0, 0.0), radius * uv);
  // Moved toward the eye, so that it covers the ends of its edges.
  return painted(p - radius * ${shader.vec3Normalize}(p), colorOfW(center.w), uv);
}

// Eight edges run along each axis. Each is a billboard that is locked to its own direction.
@vertex fn edgeMarker(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> Painted {
  let bit = 1u << (i / 8);
  let index = (i % 8) / bit * 2 * bit + (i % 8) % bit;
  let start = corner(index);
  let edge = corner(index + bit) - start;
  let uv = quadCorner(vertex);
  let end = start + edge * f32(vertex >> 1);
  let p = ${shader.billboardCornerLocked}(end.xyz, vec3f(), edge.xyz, vec2f(0.016 * uv.x, 0.0));
  return painted(p, 0.7 * colorOfW(end.w), vec2f(uv.x, 0.0));
}

@vertex fn screen(@builtin(vertex_index) vertex: u32) -> Painted {
  let ndc = quadCorner(vertex);
  return Painted(vec4f(ndc, 1.0, 1.0), vec3f(), ndc);
}

// The ground is the hyperplane y = −2.1, in 3D tiles of X, Z and W.
@fragment fn ground(in: Painted) -> @location(0) vec4f {
  let origin = frame.position + frame.sliceOffset * frame.matrix[3];
  let ray = frame.matrix * vec4f(in.uv / vec2f(frame.projection[0].x, frame.projection[1].y), -1.0, 0.0);
  let distance = (origin.y + 2.1) / max(-ray.y, 1e-4);
  let tile = vec3i(floor((origin + distance * ray).xzw / 2.0 + 0.5));
  let floorColor = select(vec3f(0.018, 0.026, 0.05), vec3f(0.04, 0.056, 0.1), ((tile.x + tile.y + tile.z) & 1) == 1);
  let sky = mix(vec3f(0.03, 0.045, 0.09), vec3f(0.002, 0.004, 0.012), saturate(3.0 * normalize(ray).y));
  return ${encodeColor}(mix(sky, floorColor, exp(-0.06 * distance)));
}`;
