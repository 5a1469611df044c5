import { Console } from 'node:console';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { GENERATOR_TAG, reportPage } from '../report/page.ts';
import { isKernelMirror } from '../kernels/mirror.ts';
import { select, termsOf } from '../runner/filter.ts';
import { isMirror } from '../runner/mirror.ts';
import { type Check, runParity } from '../runner/run.ts';
import { listingsOf, suite } from '../runner/suite.ts';
import { findDevice, stack } from './gpu.ts';
import { loadChecks } from './load.ts';
import { startProgress } from './progress.ts';
import { formatForTerminal } from './results.ts';

export interface ParityFlags {
  readonly filter?: string;
  readonly seed: number;
  readonly cases: number;
  readonly worstCase?: boolean;
  readonly json?: boolean;
  readonly html?: string;
}

function filtered(checks: readonly Check[], filter: string | undefined): Check[] {
  if (filter !== undefined && termsOf(filter).length === 0)
    throw new Error('--filter is empty; it must name something');
  const { names, fault } = select(listingsOf(checks), filter ?? '');
  if (fault) throw new Error(fault);
  return checks.filter(({ name }) => names.has(name));
}

/** Fails before the run, not after it. `--html mirrors.ts` is an easy slip, and must not cost the file. */
function prepareHtml(file: string): void {
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`--html names the folder ${file}; name a file that ends in .html`);
  if (!/\.html?$/i.test(file) && existsSync(file) && !readFileSync(file, 'utf8').includes(GENERATOR_TAG))
    throw new Error(`--html would overwrite ${file}, which is not a report; name a file that ends in .html`);
  mkdirSync(dirname(file), { recursive: true });
}

function commandFor(files: readonly string[]): string {
  const quote = (file: string): string =>
    /^[\w@./:-]+$/.test(file) ? file : `'${file.replaceAll("'", `'\\''`)}'`;
  const program = stack === 'Deno' ? 'deno run -A npm:twinmath' : 'npx twinmath';
  return [program, 'parity', ...files.map(quote)].join(' ');
}

export async function runParityCommand(files: readonly string[], flags: ParityFlags): Promise<void> {
  const { filter, seed, cases, worstCase, json, html } = flags;
  // Whatever a user's module logs stays out of the JSON.
  if (json) globalThis.console = new Console(process.stderr);
  if (html !== undefined) prepareHtml(html);
  let checks = filtered(files.length > 0 ? await loadChecks(files) : suite, filter);
  const device = await findDevice(checks.some(isKernelMirror), worstCase);
  if (!device && files.length === 0 && filter === undefined) {
    checks = checks.filter(isMirror);
    console.error("twinmath's whole operations need an adapter, so they are left out.");
  }
  const { onResult, stop } = startProgress(checks.length);
  const report = await runParity(device, checks, {
    seed,
    cases,
    worstCase,
    onResult,
    command: commandFor(files),
  }).finally(() => {
    stop();
    device?.destroy();
  });
  process.stdout.write(`${json ? JSON.stringify(report) : formatForTerminal(report)}\n`);
  process.exitCode = report.passed ? 0 : 1;
  if (html === undefined) return;
  writeFileSync(html, reportPage(report));
  console.error(`Wrote ${html}`);
}
