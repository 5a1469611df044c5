export { cullSpheres } from './cull';
export * from './transform';
