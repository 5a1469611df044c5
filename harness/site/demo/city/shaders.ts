import { SceneInstance, sceneInstancePoint } from 'twinmath/compute';
import { array, declareWgsl, mat4x4f, struct, u32, vec3f, vec3i } from 'twinmath/layout';
import * as shader from 'twinmath/wgsl';
import { encodeColor } from '../shared/gpu.ts';
import { FAR, PITCH, SITE, SUN } from './world.ts';

export const CASCADES = 3;

export const Frame = struct('Frame', {
  // The camera's, and then each cascade's. All are relative to the camera's position, which vec3Split splits.
  viewProjs: array(mat4x4f, 1 + CASCADES),
  cell: vec3i,
  offset: vec3f,
  // Of each cascade.
  ends: vec3f,
  texelSizes: vec3f,
  reverseZ: u32,
  tint: u32,
});

export const SKY = [0.62, 0.74, 0.88, 1] as const;

export const code: string = shader.wgsl`
${declareWgsl(Frame)}
@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> instances: array<${SceneInstance}>;
// The index of the cascade that is drawn, or 1 in the late phase.
@group(0) @binding(2) var<uniform> step: u32;
@group(1) @binding(0) var shadows: texture_depth_2d_array;
@group(1) @binding(1) var nearer: sampler_comparison;

fn pointOf(id: u32, vertex: u32) -> vec3f {
  let corner = vec3f((vec3u(vertex) >> vec3u(0, 1, 2)) & vec3u(1)) - vec3f(0.5, 0.0, 0.5);
  return ${sceneInstancePoint}(instances[id], frame.cell, frame.offset, select(corner, vec3f(0, 1, 0), vertex == 8));
}

@vertex fn placeCaster(@builtin(vertex_index) vertex: u32, @location(0) id: u32) -> @builtin(position) vec4f {
  let clip = frame.viewProjs[1 + step] * vec4f(pointOf(id, vertex), 1.0);
  // A caster that is nearer to the light than the near plane is flattened onto it.
  return vec4f(clip.xy, select(max(clip.z, 0.0), min(clip.z, 1.0), frame.reverseZ == 1), 1.0);
}

struct Surface {
  @builtin(position) position: vec4f,
  @location(0) relative: vec3f,
  // The instance's id plus 1, or 0 for the ground, and then its data.
  @location(1) @interpolate(flat) owner: vec2u,
}

@vertex fn placeInstance(@builtin(vertex_index) vertex: u32, @location(0) id: u32) -> Surface {
  let relative = pointOf(id, vertex);
  return Surface(frame.viewProjs[0] * vec4f(relative, 1.0), relative, vec2u(id + 1, instances[id].data));
}

// The camera, relative to the middle of the city.
fn eye() -> vec3f {
  return ${shader.vec3SplitSubtract}(frame.cell, frame.offset, vec3i(vec3f(${SITE.join()}) / ${shader.SPLIT_CELL_SIZE}), vec3f());
}

// A fan of four triangles around the point under the camera.
@vertex fn placeGround(@builtin(vertex_index) i: u32) -> Surface {
  var rim = array(vec2f(1, 0), vec2f(0, -1), vec2f(-1, 0), vec2f(0, 1));
  let spot = select(rim[(i / 3 + i % 3) % 4] * ${2 * FAR}, vec2f(), i % 3 == 2);
  let relative = vec3f(spot.x, -eye().y, spot.y);
  return Surface(frame.viewProjs[0] * vec4f(relative, 1.0), relative, vec2u());
}

fn sunlight(relative: vec3f, normal: vec3f) -> f32 {
  let ahead = (frame.viewProjs[0] * vec4f(relative, 1.0)).w;
  let cascade = dot(vec3u(vec3f(ahead) > frame.ends), vec3u(1));
  if cascade == ${CASCADES} {
    return 1.0;
  }
  let p = frame.viewProjs[1 + cascade] * vec4f(relative + 2.0 * frame.texelSizes[cascade] * normal, 1.0);
  return textureSampleCompareLevel(shadows, nearer, ${shader.ndcToScreen}(p.xy, vec2f(1)), cascade, p.z);
}

fn paint(owner: vec2u, p: vec3f, normal: vec3f) -> vec3f {
  if owner.x == 0 {
    let fromStreet = abs(fract(p.xz / ${PITCH} + 0.5) - 0.5) * ${PITCH};
    return select(vec3f(0.09), vec3f(0.33, 0.32, 0.3), all(fromStreet > vec2f(6.3)));
  }
  let shade = ${shader.u32ToUnitFloat}(${shader.hashU32}(owner.y));
  let pane = fract(vec2f(p.x + p.z, p.y) / 3.5);
  let glass = normal.y < 0.5 && pane.x < 0.6 && abs(pane.y - 0.6) < 0.2;
  var colors = array(
    mix(vec3f(0.55, 0.3, 0.2), vec3f(0.75, 0.72, 0.62), shade),
    mix(vec3f(0.05, 0.2, 0.05), vec3f(0.2, 0.32, 0.06), shade),
    mix(vec3f(0.05, 0.15, 0.45), vec3f(0.7, 0.1, 0.06), shade),
    vec3f(0.85, 0.6, 0.05),
  );
  return select(colors[owner.y % 4], vec3f(0.08, 0.13, 0.2), glass && owner.y % 4 == 0);
}

@fragment fn shade(surface: Surface) -> @location(0) vec4f {
  let p = surface.relative;
  let normal = ${shader.vec3Normalize}(cross(dpdy(p), dpdx(p)));
  let base = select(paint(surface.owner, p + eye(), normal), vec3f(1, 0, 0.6), frame.tint * step == 1);
  let direct = max(-dot(normal, normalize(vec3f(${SUN.join()}))), 0.0) * sunlight(p, normal);
  let color = base * (vec3f(0.25, 0.29, 0.36) + vec3f(1.0, 0.92, 0.8) * direct);
  return mix(${encodeColor}(color), vec4f(${SKY.join()}), min(length(p) / ${FAR}, 1.0));
}

@fragment fn identify(surface: Surface) -> @location(0) u32 {
  return surface.owner.x;
}`;
