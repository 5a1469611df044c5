// The same names as `twinmath`. Local exports of the generated file shadow the matrix makers, and these their types.
export * from './f64.generated.ts';

/** A 2×2 matrix: 4 doubles, column-major. */
export type Mat2 = Float64Array<ArrayBuffer>;
/** A 3×3 matrix: 9 doubles, column-major, with no padding. */
export type Mat3 = Float64Array<ArrayBuffer>;
/** A 4×4 matrix: 16 doubles, column-major, with the translation at 12 to 14. */
export type Mat4 = Float64Array<ArrayBuffer>;
