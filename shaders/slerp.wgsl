fn quatSlerpShortest(a: vec4f, b: vec4f, t: f32) -> vec4f {
  let signedCosine = dot(a, b);
  let cosine = abs(signedCosine);
  var weights = vec2f(1.0 - t, t);
  // The weights are smooth in the cosine, so a small angle that is poorly known does them no harm.
  if cosine < 1.0 {
    let sine = sqrt((1.0 - cosine) * (1.0 + cosine));
    let sinCos = _sinCos(t * scalarAtan2(sine, cosine));
    weights.y = sinCos.x / sine;
    weights.x = sinCos.y - cosine * weights.y;
  }
  return weights.x * a + weights.y * select(b, -b, signedCosine < 0.0);
}

fn quatNlerpShortest(a: vec4f, b: vec4f, t: f32) -> vec4f {
  return quatNormalize((1.0 - t) * a + select(t, -t, dot(a, b) < 0.0) * b);
}
