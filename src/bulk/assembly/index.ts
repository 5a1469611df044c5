export { cullAabbs, cullSpheres } from './cull';
export { transformPoints } from './transform';
