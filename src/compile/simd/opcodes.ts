// The codes of the Wasm instructions that kernels use: https://webassembly.github.io/spec/core/binary/instructions.html

/** Each run of names has consecutive codes, from the one before it. A dash stands for one that is not used. */
function numbered(runs: string): Map<string, number> {
  const codes = new Map<string, number>();
  let code = 0;
  for (const word of runs.trim().split(/\s+/)) {
    if (word.startsWith('0x')) code = Number(word);
    else codes.set(word, code++);
  }
  return codes;
}

export const SCALAR_CODES: ReadonlyMap<string, number> = /* @__PURE__ */ numbered(`
  0x03 loop if else
  0x0b end - br_if - return
  0x20 local.get local.set local.tee global.get
  0x28 i32.load
  0x41 i32.const
  0x45 i32.eqz i32.eq - i32.lt_s i32.lt_u
  0x6a i32.add i32.sub i32.mul
  0x72 i32.or - i32.shl`);

/** These come after `VECTOR_PREFIX`. */
export const VECTOR_CODES: ReadonlyMap<string, number> = /* @__PURE__ */ numbered(`
  0x00 v128.load
  0x0b v128.store v128.const i8x16.shuffle i8x16.swizzle
  0x37 i32x4.eq - i32x4.lt_s i32x4.lt_u
  0x41 f32x4.eq - f32x4.lt - f32x4.le
  0x4d v128.not v128.and v128.andnot v128.or v128.xor v128.bitselect v128.any_true
  0x56 v128.load32_lane v128.load64_lane - - v128.store32_lane v128.store64_lane v128.load32_zero v128.load64_zero
  0x5e f32x4.demote_f64x2_zero f64x2.promote_low_f32x4 - - i8x16.popcnt
  0x67 f32x4.ceil f32x4.floor f32x4.trunc f32x4.nearest
  0x71 i8x16.sub
  0x7d i16x8.extadd_pairwise_i8x16_u - i32x4.extadd_pairwise_i16x8_u
  0x94 f64x2.nearest
  0xa0 i32x4.abs i32x4.neg
  0xab i32x4.shl i32x4.shr_s i32x4.shr_u i32x4.add - - i32x4.sub
  0xb5 i32x4.mul i32x4.min_s i32x4.min_u i32x4.max_s i32x4.max_u
  0xcd i64x2.shr_u
  0xde i64x2.extmul_low_i32x4_u i64x2.extmul_high_i32x4_u f32x4.abs f32x4.neg - f32x4.sqrt
  0xe4 f32x4.add f32x4.sub f32x4.mul f32x4.div f32x4.min f32x4.max f32x4.pmin f32x4.pmax
  0xf0 f64x2.add f64x2.sub f64x2.mul f64x2.div
  0xf8 i32x4.trunc_sat_f32x4_s i32x4.trunc_sat_f32x4_u f32x4.convert_i32x4_s f32x4.convert_i32x4_u
  0xfc i32x4.trunc_sat_f64x2_s_zero i32x4.trunc_sat_f64x2_u_zero f64x2.convert_low_i32x4_s f64x2.convert_low_i32x4_u`);

export const VECTOR_PREFIX = 0xfd;
export const I32 = 0x7f;
export const V128 = 0x7b;
