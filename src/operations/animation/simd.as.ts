export { sampleClip, skinMatrices } from './pose.as';
export { largestJoint, skinByDualQuats, skinByMatrices, weightShares } from './skin.as';
