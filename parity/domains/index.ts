export * from './basic.ts';
export * from './matrices.ts';
