export { buildLinks } from './build.as';
export { findClosest } from './closest.as';
export { listMarks, markVisible } from './cull.as';
export { boundItems, fitNodes } from './fit.as';
export { areBelow, gatherTriangles } from './gather.as';
export { castRay, castRays } from './raycast.as';
