// A kernel that has a mirror's name is run for it by `twinmath/bulk`.

export * from './bounds';
export { cullAabbs, cullSpheres } from './cull';
export * from './half';
export {
  packSnorm2x16,
  packSnorm4x8,
  packUnorm2x16,
  packUnorm4x8,
  unpackSnorm2x16,
  unpackSnorm4x8,
  unpackUnorm2x16,
  unpackUnorm4x8,
} from './norm';
export { quatNormalize, vec3Normalize } from './normalize';
export * from './octahedral';
export * from './raycast';
export * from './slerp';
export * from './transform';
