export { sampleClip, skinMatrices } from './pose.as';
export { findInfluences, largestJoint, skinByDualQuats, skinByMatrices } from './skin.as';
