// The quick check to run between edits. Its steps run side by side, and only one that fails prints its output.

import { Command } from 'commander';
import { run } from '../tests/support/run.ts';
import { checksFor, faultsOf } from './parity.ts';
import { testsFor } from './tests.ts';

const program = new Command('npm run check --')
  .description('Checks the types, the style, the quick tests and a sample of parity on Dawn.')
  .argument('[filter]', 'a family or a folder, such as quat or structures/bvh: all its tests, and its parity')
  .parse();
const filter = program.args.at(0)?.replace(/\/$/, '');
const [tests, checks] = [testsFor(filter), await checksFor(filter)];
if (tests.length + checks.length === 0)
  program.error(`No family or folder is named "${filter}".`, { exitCode: 2 });

async function faultsOfCommand(command: string): Promise<string | undefined> {
  const { status, output } = await run(command, undefined, 0);
  return status === 0 ? undefined : output;
}

async function step(name: string, work: Promise<string | undefined>): Promise<void> {
  const faults = await work;
  console.log(faults === undefined ? `Passed: ${name}` : `${faults}\nFAILED: ${name}`);
  if (faults !== undefined) process.exitCode = 1;
}

await Promise.all([
  step('types', faultsOfCommand('npm run --silent typecheck')),
  step('lint', faultsOfCommand('npm run --silent lint')),
  tests.length > 0 &&
    step(`${tests.length} test files`, faultsOfCommand(`npx vitest run ${tests.join(' ')}`)),
  checks.length > 0 && step(`parity of ${checks.length} checks on Dawn`, faultsOf(checks)),
]);
