export { skinMatrices } from './compose.as';
export { sampleRotations, sampleVectors } from './sample.as';
export { findInfluences, largestJoint, skinByDualQuats, skinByMatrices } from './skin.as';
