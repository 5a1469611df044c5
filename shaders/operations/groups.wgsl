// The box around each run of boxes. A long run is dealt out among several invocations, and a later dispatch unites
// their boxes in the same way. Floats are compared as the integer keys of bounds.wgsl.

// Each invocation unites one share of a run: every `shares`th box, so that neighbouring lanes load neighbouring boxes.
// The launch's elements are the runs.
// @param size: u32 - the boxes in a run
// @param shares: u32 - the boxes that are written for a run
// @param total: u32 - the boxes of all the runs
// @read used: u32 - how many of those count
// @read boxes: array<vec3u, 2> - the bits of their floats
// @write min: vec3u
// @write max: vec3u
fn _uniteRuns(group: u32, lane: u32) {
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let at = _itemOf(group, lane, step);
    let run = at / _params.shares;
    if run >= _count() {
      return;
    }
    let end = min((run + 1u) * _params.size, min(_load_used(0u), _params.total));
    var low = vec3u(0xff7fffffu);
    var high = ~low;
    for (var i = run * _params.size + at % _params.shares; i < end; i += _params.shares) {
      let box = _load_boxes(i);
      let a = _tiedKeysOf(box[0]);
      let b = _tiedKeysOf(box[1]);
      // The keys of NaNs lie beyond those of the infinities.
      if all((vec3u(0x007fffffu) <= a) & (a <= b) & (b <= vec3u(0xff800000u))) {
        low = min(low, a);
        high = max(high, b);
      }
    }
    _store_min(at, _bitsOfKeys(low));
    _store_max(at, _bitsOfKeys(high));
  }
}

// Keys in which −0 is +0.
fn _tiedKeysOf(bits: vec3u) -> vec3u {
  return _keysOf(select(bits, vec3u(), bits == vec3u(0x80000000u)));
}
