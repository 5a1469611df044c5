// The same names as `twinmath`. Local exports of the generated file shadow the matrix makers.
export * from './f64.generated.ts';
