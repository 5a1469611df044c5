export * from './schema.ts';
export * from './offsets.ts';
export * from './write.ts';
export * from './declare.ts';
