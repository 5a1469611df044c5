// The parts of reading a module that only users' WGSL needs: working out constants, and checking that types can be
// laid out. A module is handed them, so that a program which runs only the library's functions does not ship them.

import { place } from '../placement.ts';
import { construct, readExpression, readInteger } from './constants.ts';

export interface Evaluator {
  readonly readInteger: typeof readInteger;
  readonly readExpression: typeof readExpression;
  readonly construct: typeof construct;
  readonly place: typeof place;
}

export const EVALUATOR: Evaluator = { readInteger, readExpression, construct, place };
