// The bits of floats, for both back ends.

const view = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** The bits of the nearest f32, as a u32. */
export function bitsOf(x: number): number {
  view.setFloat32(0, x);
  return view.getUint32(0);
}

export function floatOf(bits: number): number {
  view.setUint32(0, bits);
  return view.getFloat32(0);
}

export function wordsOfDouble(x: number): { high: number; low: number } {
  view.setFloat64(0, x);
  return { high: view.getUint32(0), low: view.getUint32(4) };
}
