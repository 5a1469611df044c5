import * as math from 'twinmath';
import { callsOf } from '../call.ts';

const lens = { fovY: 1, aspect: 1, near: 0.1 };

export const ARGUMENTS = {
  computePerspectiveProjection: [lens],
  computeViewProjMatrix: [{ ...lens, position: [0, 0, 1], target: [0, 0, 0] }],
};

export default callsOf(math, ARGUMENTS);
