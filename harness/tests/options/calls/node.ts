import * as node from 'twinmath/node';
import { callsOf } from '../call.ts';

export default callsOf(node, { requestAdapter: [], requestDevice: [] });
