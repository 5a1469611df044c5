// A 64-bit integer is a vec2u, low word first.

// 6364136223846793005
const _PCG32_MULTIPLIER: vec2u = vec2u(0x4c957f2du, 0x5851f42du);

// a * b + c, modulo 2^64. The low words go in 16-bit parts, so that no partial sum loses its carry.
fn _multiplyAdd64(a: vec2u, b: vec2u, c: vec2u) -> vec2u {
  let a0 = a.x & 0xffffu;
  let a1 = a.x >> 16u;
  let b0 = b.x & 0xffffu;
  let b1 = b.x >> 16u;
  let lowest = a0 * b0 + (c.x & 0xffffu);
  let middle = a1 * b0 + (lowest >> 16u) + (c.x >> 16u);
  let crossed = a0 * b1 + (middle & 0xffffu);
  let carry = a1 * b1 + (middle >> 16u) + (crossed >> 16u);
  return vec2u(a.x * b.x + c.x, carry + a.x * b.y + a.y * b.x + c.y);
}

fn pcg32Seed(seed: u32, stream: u32) -> vec4u {
  let increment = vec2u(2u * stream + 1u, stream >> 31u);
  let low = increment.x + seed;
  return pcg32Step(vec4u(low, increment.y + u32(low < seed), increment));
}

fn pcg32Step(rng: vec4u) -> vec4u {
  return vec4u(_multiplyAdd64(rng.xy, _PCG32_MULTIPLIER, vec2u(rng.z | 1u, rng.w)), rng.zw);
}

fn pcg32Output(rng: vec4u) -> u32 {
  let mixedLow = rng.x ^ ((rng.x >> 18u) | (rng.y << 14u));
  let mixedHigh = rng.y ^ (rng.y >> 18u);
  let word = (mixedLow >> 27u) | (mixedHigh << 5u);
  let rotation = rng.y >> 27u;
  return (word >> rotation) | (word << ((32u - rotation) & 31u));
}

fn pcg32Advance(rng: vec4u, steps: u32) -> vec4u {
  return pcg32AdvanceWide(rng, vec2u(steps, 0u));
}

fn pcg32AdvanceWide(rng: vec4u, steps: vec2u) -> vec4u {
  var state = rng.xy;
  var times = _PCG32_MULTIPLIER;
  var plus = vec2u(rng.z | 1u, rng.w);
  // One round for each bit of the count, so at most 64.
  for (var rest = steps; (rest.x | rest.y) != 0u; rest = vec2u((rest.x >> 1u) | (rest.y << 31u), rest.y >> 1u)) {
    state = select(state, _multiplyAdd64(state, times, plus), (rest.x & 1u) == 1u);
    plus = _multiplyAdd64(plus, times, plus);
    times = _multiplyAdd64(times, times, vec2u());
  }
  return vec4u(state, rng.zw);
}
