import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { COMMANDS } from '../parity/stacks.ts';
import { device } from '../support/gpu.ts';
import { checkRows, PASSED } from './rows.ts';

test('sorts and scans take no padding for an element on Dawn', async () => {
  expect(await checkRows(device)).toEqual(PASSED);
});

test('sorts and scans take no padding for an element on Deno', async () => {
  const args = COMMANDS.Deno.with(-1, 'harness/tests/stacks/rows-command.ts');
  const env = { ...process.env, DENO_NO_UPDATE_CHECK: '1' };
  const { stdout } = await promisify(execFile)(process.execPath, args, { env });
  expect(JSON.parse(stdout)).toEqual(PASSED);
});
