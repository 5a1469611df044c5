import { Console } from 'node:console';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import spinner from 'yocto-spinner';
import { GENERATOR_TAG, reportPage } from '../report/page.ts';
import { formatCount, formatFailure, formatShare, formatSize, formatSummary } from '../report/terminal.ts';
import { messageOf } from '../report/text.ts';
import { isKernelMirror } from '../kernels/mirror.ts';
import { select, termsOf } from '../runner/filter.ts';
import { isMirror } from '../runner/mirror.ts';
import type { MirrorResult, ParityReport } from '../runner/results.ts';
import { type Check, runParity } from '../runner/run.ts';
import { listingsOf, suite } from '../runner/suite.ts';
import { colors } from './colors.ts';
import { findAdapter, stack } from './gpu.ts';
import { loadChecks } from './load.ts';
import { formatTable } from './table.ts';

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

function rowOf({ name, passed, cases, worst, worstCase, mismatchCount, spread }: MirrorResult): string[] {
  const start = [passed ? colors.green('ok') : colors.red('FAIL'), name, formatCount(cases)];
  if (!passed)
    return [
      ...start,
      '',
      '',
      colors.red(mismatchCount > 0 ? `${formatCount(mismatchCount)} disagree` : 'see below'),
    ];
  const excused = spread?.excused
    ? colors.dim(`  (${formatCount(spread.excused)} differ at a boundary)`)
    : '';
  if (!worstCase) return [...start, spread ? '0' : '', '', excused.trimStart()];
  const bar = '█'.repeat(Math.ceil(10 * worst)).padEnd(10, '·');
  const share = `${colors.cyan(bar)} ${formatShare(worst).padStart(4)}`;
  return [...start, formatSize(worstCase.error), formatSize(worstCase.bound), share + excused];
}

function formatForTerminal(report: ParityReport): string {
  const header = ['', 'function', 'cases', 'worst error', 'its bound', 'share of the bound'].map(colors.bold);
  return [
    formatTable([header, ...report.results.map(rowOf)], [2, 3, 4]),
    ...report.results
      .filter(({ passed }) => !passed)
      .map((result) => formatFailure(result).replace('FAIL', colors.red)),
    (report.passed ? colors.green : colors.red)(formatSummary(report)),
  ].join('\n\n');
}

/** A spinner on a terminal. Elsewhere, as in a CI log, a line every ten seconds. */
function startProgress(total: number): { onResult: (result: MirrorResult) => void; stop: () => void } {
  let done = 0;
  let failed = 0;
  const status = (): string =>
    `${done} of ${total} checked on ${stack}${failed > 0 ? `, ${failed} failed` : ''}`;
  const live = process.stderr.isTTY ? spinner({ text: status() }).start() : undefined;
  const timer = live ? undefined : setInterval(() => console.error(status()), 10_000);
  return {
    onResult({ passed }) {
      done++;
      if (!passed) failed++;
      if (live) live.text = status();
    },
    stop() {
      live?.stop();
      clearInterval(timer);
    },
  };
}

/** What a whole kernel may need beyond a default device. */
const KERNEL_FEATURES = [
  'subgroups',
  'float32-filterable',
  'bgra8unorm-storage',
  'texture-formats-tier1',
] as const;
const KERNEL_LIMITS = [
  'maxBindGroups',
  'maxStorageBuffersPerShaderStage',
  'maxStorageTexturesPerShaderStage',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
  'maxComputeWorkgroupSizeY',
] as const;

/** A device with f16 if the adapter has it. The worst-case side can do without one. */
async function findDevice(hasKernels: boolean, worstCase = false): Promise<GPUDevice | null> {
  let adapter: GPUAdapter;
  try {
    adapter = await findAdapter();
  } catch (error) {
    if (!worstCase) throw error;
    console.error(`${messageOf(error)}\nOnly the worst-case side will run.`);
    return null;
  }
  const features = ['shader-f16', ...(hasKernels ? KERNEL_FEATURES : [])] as const;
  return adapter.requestDevice({
    requiredFeatures: features.filter((feature) => adapter.features.has(feature)),
    requiredLimits: Object.fromEntries(
      (hasKernels ? KERNEL_LIMITS : []).map((limit) => [limit, adapter.limits[limit]]),
    ),
  });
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
