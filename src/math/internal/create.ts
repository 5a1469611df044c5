// Default `out` values. `Out` is the caller's type parameter, which takes its default whenever these run.
//
// Arrays start as -0 so that V8 stores doubles from the start. An all-integer array is another kind of
// array to it, and a function that has seen five kinds runs many times slower.

export function newVec2<Out>(): Out {
  return [-0, -0] as Out;
}

export function newVec3<Out>(): Out {
  return [-0, -0, -0] as Out;
}

export function newVec4<Out>(): Out {
  return [-0, -0, -0, -0] as Out;
}

/** A matrix of `length` floats, in f64 if one of the input matrices is. */
export function newMatrix<Out>(length: number, a?: unknown, b?: unknown): Out {
  const wide = a instanceof Float64Array || b instanceof Float64Array;
  return new (wide ? Float64Array : Float32Array)(length) as Out;
}
