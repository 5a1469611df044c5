import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { runInThisContext } from 'node:vm';

/** Runs a script of this folder in a new process, and gives the JSON that it prints. */
export function runAlone<Printed>(script: string, args: readonly string[], input?: Uint8Array): Printed {
  const path = fileURLToPath(new URL(script, import.meta.url));
  return JSON.parse(
    execFileSync(process.execPath, [...process.execArgv, path, ...args], { encoding: 'utf8', input }),
  ) as Printed;
}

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
