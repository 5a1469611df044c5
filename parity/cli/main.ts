#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { messageOf } from '../report/text.ts';
import { addDoctorCommand } from './doctor.ts';
import { addLayoutCommand } from './layout.ts';
import { addParityCommand } from './parity.ts';

// Each command sets the exit code to 1 for a mismatch, and throws if it could not run.
const COULD_NOT_RUN = 2;

const program = new Command('twinmath')
  .description('Checks that TypeScript and WGSL agree.')
  .addHelpText('after', '\nExit codes: 0 all agree, 1 a mismatch, 2 could not run.')
  .exitOverride();
addParityCommand(program);
addLayoutCommand(program);
addDoctorCommand(program);

try {
  await program.parseAsync();
} catch (error) {
  // Commander has already printed its own errors.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
  else {
    console.error(`error: ${messageOf(error)}`);
    process.exitCode = COULD_NOT_RUN;
  }
}
