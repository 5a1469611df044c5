// World matrices in place, with a dispatch for each bit of the greatest depth. It is Sklansky's prefix
// scheme (1960), run along every path from a root at once.
//
// Before round k, a node's matrix is the product from its ancestor at a depth with the low k bits cleared
// down to itself, and its `above` is that ancestor's parent.

// Starts each node with its own matrix.
// @read rotations: vec4f per element
// @read translations: vec3f per element
// @read scales: vec3f per element
// @read links: vec2u per element - a node's parent and its depth
// @write worlds: mat4x4f per element
// @write above: u32 per element
fn _hierarchyLocal(group: u32, lane: u32) {
  let node = group * _WORKGROUP_SIZE + lane;
  if node < _count() {
    _store_worlds(node, mat4FromRotationTranslationScale(_load_rotations(node), _load_translations(node), _load_scales(node)));
    _store_above(node, _load_links(node).x);
  }
}

// The nodes whose depth has this round's bit read from nodes whose depth lacks it, so there is no race.
// @param bit: u32
// @read links: vec2u
// @write worlds: mat4x4f
// @write above: u32
fn _hierarchyRound(group: u32, lane: u32) {
  let index = group * _WORKGROUP_SIZE + lane;
  let node = _params.first + index;
  if index < _count() && (_load_links(node).y & _params.bit) != 0u {
    let above = _load_above(node);
    _store_worlds(node, mat4Multiply(_load_worlds(above), _load_worlds(node)));
    _store_above(node, _load_above(above));
  }
}
