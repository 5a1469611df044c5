import * as math from 'twinmath/f64';
import { callsOf } from '../call.ts';
import { ARGUMENTS } from './twinmath.ts';

export default callsOf(math, ARGUMENTS);
