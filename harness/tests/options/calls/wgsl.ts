import * as shader from 'twinmath/wgsl';
import { callsOf } from '../call.ts';

export default callsOf(shader, { link: [[shader.vec3Dot]] });
