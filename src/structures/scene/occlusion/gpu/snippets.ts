// The test against a pyramid, for users' own shaders. The scene's kernel uses the same, and cpu/levels.ts has its twin.

import { type Snippet, sphereProjectBounds } from '../../../../wgsl/index.ts';

/**
 * `sphereOccluded(pyramid, viewProj, sphere, reverseZ)`: whether the depth that a pyramid was built from hides all of the
 * sphere. Bind `pyramid.view` as a `texture_2d<f32>` whose `sampleType` is `'unfilterable-float'`. `viewProj` is the
 * matrix which drew that depth. Rounding can only make the answer false. It reads at most 4 × 4 texels. A sphere
 * that reaches the near plane is never hidden.
 */
export const sphereOccluded: Snippet = {
  name: 'sphereOccluded',
  code: `fn sphereOccluded(pyramid: texture_2d<f32>, viewProj: mat4x4f, sphere: vec4f, reverseZ: bool) -> bool {
  if any(abs(sphere) > vec4f(0x1p60f)) {
    return false;
  }
  // The size of the terms of each clip coordinate bounds its error, here and in the shader that draws.
  let rows = transpose(viewProj);
  let terms = vec4f(abs(sphere.xyz) + abs(sphere.w), 1.0) * mat4x4f(abs(rows[0]), abs(rows[1]), abs(rows[2]), abs(rows[3]));
  let leastW = dot(rows[3], vec4f(sphere.xyz, 1.0)) - abs(sphere.w) * length(rows[3].xyz);
  if leastW <= 0x1p-12f * terms.w {
    return false;
  }
  let bounds = sphereProjectBounds(viewProj, sphere);
  let slack = 0x1p-19f * (terms.xyz + max(-bounds.min, bounds.max) * terms.w) / leastW;
  let low = bounds.min - slack;
  let high = bounds.max + slack;
  let nearness = max(select(1.0 - low.z, high.z, reverseZ), 0.0);

  // A rasteriser moves vertices by up to a sixteenth of a pixel.
  let size = textureDimensions(pyramid);
  let edge = vec2f(size) - 1.0;
  let first = vec2u(clamp((vec2f(low.x, -high.y) + 1.0) * 0.5 * vec2f(size) - 0.125, vec2f(), edge));
  let last = vec2u(clamp((vec2f(high.x, -low.y) + 1.0) * 0.5 * vec2f(size) + 0.125, vec2f(), edge));
  // The finest level at which any rectangle of that size is within 4 by 4 texels.
  let level = 32u - countLeadingZeros((max(max(last.x - first.x, last.y - first.y), 1u) - 1u) / 3u);
  let lastTexel = max(size >> vec2u(level), vec2u(1u)) - 1u;
  let start = min(first >> vec2u(level), lastTexel);
  let end = min(last >> vec2u(level), lastTexel);
  for (var y = start.y; y <= end.y; y++) {
    for (var x = start.x; x <= end.x; x++) {
      if !(nearness < textureLoad(pyramid, vec2u(x, y), level).x) {
        return false;
      }
    }
  }
  return true;
}`,
  dependencies: [sphereProjectBounds],
};
