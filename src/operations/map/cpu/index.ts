export * from './mirrors.generated.ts';
