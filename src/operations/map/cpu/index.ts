export * from './mirrors.generated.ts';
export { map } from './compiled.ts';
