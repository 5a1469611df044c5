// A kernel here that has a mirror's name replaces the one that is compiled from its WGSL. Each is a hot function that
// is at least 1.5 times as fast as that one, or else keeps stored codes that the mirror may round differently.

export * from './aabb.as';
export * from './half.as';
export { packSnorm2x16, packSnorm4x8, packUnorm2x16, packUnorm4x8 } from './norm.as';
export { quatNormalize, vec3Normalize } from './normalize.as';
export * from './octahedral.as';
export * from './slerp.as';
export * from './smallest-three.as';
export * from './transform.as';
