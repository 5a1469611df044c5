import * as math from 'twinmath';
import { callsOf } from '../call.ts';

const lens = { fovY: 1, aspect: 1, near: 0.1 };

const camera = { ...lens, position: [0, 0, 1], target: [0, 0, 0] };

export const ARGUMENTS = {
  computeCascades: [camera, [0, -1, 0], { resolution: 64, distance: 10 }],
  computePerspectiveProjection: [lens],
  computeViewProjMatrix: [camera],
};

export default callsOf(math, ARGUMENTS);
