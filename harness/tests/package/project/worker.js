// An import map does not reach a worker.
import { vec3Cross } from './node_modules/twinmath/dist/src/math/index.js';

postMessage(vec3Cross([1, 0, 0], [0, 1, 0]));
