export { addRotations, addScalars, addVectors } from './add.as';
export { skinMatrices } from './compose.as';
export { addOffsets } from './morph.as';
export { sampleRotations, sampleVectors, sampleWeights } from './sample.as';
export { findInfluences, largestJoint, readInfluences, shareInfluences } from './influences.as';
export {
  skinByDualQuats,
  skinByMatrices,
  skinSetsByDualQuats,
  skinSetsByMatrices,
  transformTangents,
} from './skin.as';
