// Scales four weights to sum to 1. A negative weight counts as 0, and if none is positive the first takes all.
fn _normalizeWeights(weights: vec4f) -> vec4f {
  let positive = max(weights, vec4f());
  let sum = dot(positive, vec4f(1.0));
  if sum == 0.0 {
    return vec4f(1.0, 0.0, 0.0, 0.0);
  }
  return positive / sum;
}
