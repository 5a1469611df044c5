import { type Command, InvalidArgumentError } from 'commander';
import { DEFAULT_CASES, DEFAULT_SEED } from '../runner/defaults.ts';
import type { ParityFlags } from './run-parity.ts';

function wholeNumber(low: number, high: number, otherwise = ''): (text: string) => number {
  return (text) => {
    const value = /^(\d+(e\d+)?|0x[\da-f]+)$/i.test(text) ? Number(text) : NaN;
    if (value >= low && value <= high) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${low} to ${high}${otherwise}.`);
  };
}

const seedNumber = wholeNumber(0, 2 ** 32 - 1, ', or "random"');

export function addParityCommand(program: Command): void {
  program
    .command('parity')
    .description('run WGSL functions on the GPU and hold them to their references in f64')
    .argument(
      '[files...]',
      "modules that export mirrors, in JavaScript or TypeScript (default: twinmath's own)",
    )
    .option(
      '-f, --filter <names>',
      'only these: whole names, parts of names or families, separated by commas',
      (names, earlier?: string) => (earlier ? `${earlier},${names}` : names),
    )
    .option(
      '--seed <number>',
      'the seed of the random cases, or "random"',
      (text) => (text === 'random' ? crypto.getRandomValues(new Uint32Array(1))[0] : seedNumber(text)),
      DEFAULT_SEED,
    )
    .option('--cases <number>', 'random cases for each function', wholeNumber(1, 1e9), DEFAULT_CASES)
    .option(
      '--worst-case',
      'also run each function as the least accurate GPUs that WGSL allows; it needs no adapter',
    )
    .option('--json', 'print the report as JSON, and nothing else on standard output')
    .option('--html <file>', 'also write the report as a page, with error plots')
    .addHelpText(
      'after',
      `
A file may export its mirrors alone, or at any depth in lists, objects, maps, sets and promises.
A function's inputs depend only on the seed and its name. A kernel gets one dispatch for every 128 cases.

Exit codes: 0 all agree; 1 a mismatch, a compile error or a failed gate; 2 could not run.

Examples:
  twinmath parity --filter quat,mat4Inverse
  twinmath parity shaders.parity.ts --cases 100000 --html parity.html`,
    )
    // Loaded late, so that --help and the other commands do not wait for every registration.
    .action(async (files: string[], flags: ParityFlags) =>
      (await import('./run-parity.ts')).runParityCommand(files, flags),
    );
}
