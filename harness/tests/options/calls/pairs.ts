import * as bulk from 'twinmath/bulk';
import { callsOf } from '../call.ts';

const items = { aabbs: new Float32Array(12), spheres: new Float32Array(8) };

// Only one kind may be given, but that is checked after each has been read.
export const pairCalls = callsOf(bulk, { overlapPairs: [items] });
