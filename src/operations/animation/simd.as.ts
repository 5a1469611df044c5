export { sampleClip, skinMatrices } from './pose.as';
export { largestJoint, skinByDualQuats, skinByMatrices } from './skin.as';
