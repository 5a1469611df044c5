// A kernel here that has a mirror's name replaces the one that is compiled from its WGSL. Each is more than 10%
// faster than that one, or else keeps stored codes that the mirror may round differently.

export * from './aabb.as';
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
export * from './smallest-three.as';
export * from './transform.as';
