// A kernel that has a mirror's name is run for it by `twinmath/bulk`.

export * from './half.as';
export {
  packSnorm2x16,
  packSnorm4x8,
  packUnorm2x16,
  packUnorm4x8,
  unpackSnorm2x16,
  unpackSnorm4x8,
  unpackUnorm2x16,
  unpackUnorm4x8,
} from './norm.as';
export { quatNormalize, vec3Normalize } from './normalize.as';
export * from './octahedral.as';
export * from './slerp.as';
export * from './transform.as';
