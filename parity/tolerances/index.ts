export { culling, decision, exceptAtJump } from './decisions.ts';
export { fields } from './fields.ts';
export { quantised } from './quantised.ts';
export { exact, floats, orientation } from './values.ts';
