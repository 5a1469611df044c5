import * as domains from '../domains/index.ts';
import { vectorMirrors } from './shared/vectors.ts';

export default vectorMirrors(3, domains.vec3s);
