import type { Schema } from '../../../src/layout/types.ts';

/** A right call. The test adds an unknown key at each place in its arguments in turn. */
export interface Call {
  readonly run: (...args: never[]) => unknown;
  readonly args: readonly unknown[];
  /** The element type of each argument that is bulk data, so that a struct can be split into its fields. */
  readonly types?: readonly (Schema | undefined)[];
  /** Makes two elements of a field. */
  readonly make?: (type: Schema) => unknown;
}

/** An entry's call of a function, such as `link` or `createScene().add`, if it has one. */
export type Calls = (callee: string) => Call | undefined;

/** Calls of a module's functions, with the arguments that are listed for each. */
export function callsOf(module: object, listed: Readonly<Record<string, readonly unknown[]>>): Calls {
  return (callee) => listed[callee] && { run: Reflect.get(module, callee), args: listed[callee] };
}
