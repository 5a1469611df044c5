import * as compile from 'twinmath/compile';
import { vec3Dot } from 'twinmath/wgsl';
import { callsOf } from '../call.ts';

export default callsOf(compile, { compileSnippet: [vec3Dot] });
