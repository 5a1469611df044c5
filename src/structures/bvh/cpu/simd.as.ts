export { findClosest } from './closest.as';
export { cullItems } from './cull.as';
export { boundItems, fitNodes } from './fit.as';
export { areBelow, gatherTriangles } from './gather.as';
export { linkRecords } from './link.as';
export { countMarks, listMarks } from './marks.as';
export { overlapBox, overlapCapsule } from './overlap.as';
export { castRays } from './raycast.as';
export { sweepCapsule } from './sweep.as';
