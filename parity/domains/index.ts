export * from './basic.ts';
export * from './matrices.ts';
export * from './pairs.ts';
export * from './shapes.ts';
export * from './lattice.ts';
