import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ROOT } from '../../build/generate/files.ts';

export interface Outcome {
  /** Null if it was stopped for taking too long. */
  readonly status: number | null;
  /** Standard output and error, together. */
  readonly output: string;
}

/** Both compilers install a bin named `tsc`, so each is run by its path. */
export const COMPILERS = {
  '5.9': `node "${join(ROOT, 'node_modules/typescript-5/bin/tsc')}"`,
  '7': `node "${join(ROOT, 'node_modules/typescript/bin/tsc')}"`,
} as const;

/** Runs a shell command as a user would: without the settings that `npm test` passes to its children. */
export async function run(command: string, cwd = ROOT, timeout = 170_000): Promise<Outcome> {
  const env = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(config_local_prefix|package_.*)|NODE_ENV|NODE_OPTIONS|FORCE_COLOR)$/.test(name),
  );
  const child = spawn(command, { cwd, shell: true, timeout, env: Object.fromEntries(env) });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text: string) => (output += text));
  await once(child, 'close');
  return { status: child.exitCode, output };
}

/** The output of a command that must succeed. */
export async function outputOf(command: string, cwd = ROOT): Promise<string> {
  const { status, output } = await run(command, cwd);
  if (status !== 0) throw new Error(`"${command}" ended with status ${status}:\n${output}`);
  return output;
}
