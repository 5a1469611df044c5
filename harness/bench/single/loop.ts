import { runInThisContext } from 'node:vm';

let loops = 0;

/** Compiles a function anew, so that V8 specialises it to one callee, as it would in a user's program. */
export function freshFunction<Compiled>(source: string): Compiled {
  return runInThisContext(`(${source}) // ${loops++}`) as Compiled;
}

/** The kind of plain array that the library makes. A spread or `Array.from` may make another. */
export function packedDoubles(values: Iterable<number>): number[] {
  const numbers = [0.5].slice(1);
  numbers.push(...values);
  return numbers;
}
