export * from './typegpu/functions.generated.ts';
