import * as vite from 'twinmath/vite';
import { callsOf } from '../call.ts';

export default callsOf(vite, { twinmath: [], default: [] });
