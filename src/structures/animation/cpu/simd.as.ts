export { addRotations, addScalars, addVectors } from './add.as';
export { skinMatrices } from './compose.as';
export { addOffsets, transformTangents } from './morph.as';
export { sampleRotations, sampleVectors, sampleWeights } from './sample.as';
export {
  findInfluences,
  largestJoint,
  readInfluences,
  shareInfluences,
  skinByDualQuats,
  skinByMatrices,
  skinSetsByDualQuats,
  skinSetsByMatrices,
} from './skin.as';
