// The normal at a hit that bvh.wgsl has found, as src/structures/bvh/cpu/normal.ts defines it. It reads the item again once
// the search is over, so the search holds no registers for it.

// Only the sides are transformed, so a far translation costs no digits. Their cross product is right under any shear. A
// mirror reverses it, and the mesh keeps its front faces.
fn _bvhPlacedNormal(instance: u32, a: vec3f, b: vec3f, c: vec3f) -> vec3f {
  let rows = _bvhVectors(_bvhRowsOf(instance) + vec3u(0u, 1u, 2u));
  let linear = mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz);
  let sides = _shortSides(a, b, c);
  let first = _rescale3(_rescale3(sides.first) * linear);
  let second = _rescale3(_rescale3(sides.second) * linear);
  return select(1.0, -1.0, _bvhIsMirrored(instance)) * _normalize3(_unfusedCross(first, second));
}

// A ray enters a box by the face that it crosses last. This and the next give any vector along the normal.
fn _bvhOutOfBox(ray: Ray, box: Aabb) -> vec3f {
  // The ways are halved, so that they cannot overflow.
  let ways = 0.5 * select(box.max, box.min, ray.direction > vec3f()) - 0.5 * ray.origin;
  var enter = -F32_MAX;
  var outward = -ray.direction;
  for (var axis = 0u; axis < 3u; axis++) {
    let t = _divide(ways[axis], ray.direction[axis]);
    if ray.direction[axis] != 0.0 && t > enter && t >= 0.5 * ray.tMin {
      enter = t;
      outward = select(vec3f(), -ray.direction, vec3u(axis) == vec3u(0u, 1u, 2u));
    }
  }
  return outward;
}

// It goes by the line's nearest point to the center, since the hit's `t` has too few digits for a small sphere far away.
fn _bvhOutOfSphere(ray: Ray, sphere: vec4f) -> vec3f {
  let forward = _normalize3(ray.direction);
  let offset = ray.origin - sphere.xyz;
  let scale = _unitScale(max(_largest3(offset), sphere.w));
  let along = -dot(offset * scale, forward);
  let nearest = offset * scale + along * forward;
  let radius = sphere.w * scale;
  let halfChord = sqrt(max(radius * radius - dot(nearest, nearest), 0.0));
  let speed = vec3Length(ray.direction);
  let enter = _divide(_scaleWithinRange(along - halfChord, _inverseScale(scale)), speed);
  return select(-forward, nearest - halfChord * forward, radius > 0.0 && speed > 0.0 && enter >= ray.tMin);
}

fn _bvhNormalAt(ray: Ray, hit: _BvhHit) -> vec3f {
  if hit.index > _BVH_INDEX_BITS {
    return vec3f();
  }
  var tree = _BVH_WORLD;
  if _BVH_INSTANCED {
    tree = _bvhMeshOf(hit.instance);
  }
  let lane = hit.slot % _BVH_LANES;
  let leaf = _bvhHeaderOf(tree).leaves + _BVH_KIND * (hit.slot / _BVH_LANES);
  let at = leaf + vec3u(0u, 1u, 2u);
  let a = _bvhPoint(at, lane);
  if _BVH_KIND == _BVH_SPHERES {
    return _normalize3(_bvhOutOfSphere(ray, vec4f(a, bitcast<f32>(_bvhWord(leaf + _BVH_RADIUS_VECTOR, lane)))));
  }
  let b = _bvhPoint(at + _BVH_POINT_VECTORS, lane);
  if _BVH_KIND == _BVH_BOXES {
    return _normalize3(_bvhOutOfBox(ray, Aabb(a, b)));
  }
  let c = _bvhPoint(at + 2u * _BVH_POINT_VECTORS, lane);
  if _BVH_INSTANCED {
    return _bvhPlacedNormal(hit.instance, a, b, c);
  }
  return triangleNormal(a, b, c);
}
