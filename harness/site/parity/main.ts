// Runs the suite on the visitor's GPU. The address holds the settings, so a link repeats a run.

import { DEFAULT_CASES, DEFAULT_SEED } from '../../../parity/runner/defaults.ts';
import { COLUMNS, reportPage, resultRow, summaryOf } from '../../../parity/report/page.ts';
import { STYLE } from '../../../parity/report/style.ts';
import { formatAdapter } from '../../../parity/report/terminal.ts';
import type { MirrorResult, ParityReport } from '../../../parity/runner/results.ts';
import { type Check, runParity, summarizeAdapter } from '../../../parity/runner/run.ts';
import { filtered, suite, termsOf } from '../../../parity/runner/suite.ts';
import { messageOf } from '../../../parity/report/text.ts';

const find = <Found extends HTMLElement>(selector: string): Found => document.querySelector<Found>(selector)!;
const field = (name: string): HTMLInputElement => find(`[name=${name}]`);
const button = (id: string): HTMLButtonElement => find(`#${id}`);
const progress = find<HTMLProgressElement>('progress');

const rows = new Map<string, HTMLElement>();
let adapterName = '';
let report: ParityReport | undefined;
let running: AbortController | undefined;

function say(text: string, failed = false): void {
  find('#status').textContent = text;
  find('#status').className = failed ? 'fail' : '';
}

async function requestAdapter(): Promise<GPUAdapter> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (adapter) return adapter;
  throw new Error(
    'This browser offers no WebGPU adapter. It needs a current Chrome, Edge, Firefox or Safari, with hardware acceleration on, and a page on localhost or HTTPS.',
  );
}

const chosen = (): Check[] => filtered(suite, termsOf(field('filter').value));

/** The filter both narrows the rows that are there and picks what the next run holds. */
function applyFilter(): void {
  const names = new Set(chosen().map(({ name }) => name));
  for (const [name, row] of rows) row.hidden = !names.has(name);
  if (running || !adapterName) return;
  button('run').disabled = names.size === 0;
  if (names.size === 0) say(`No function matches "${field('filter').value}".`, true);
  else say(`${names.size} of ${suite.length} selected, to run on ${adapterName}.`);
}

function showResult(result: MirrorResult): void {
  const list = find(result.passed ? '#passed' : '#failed');
  list.insertAdjacentHTML('beforeend', resultRow(result).source);
  rows.set(result.name, list.lastElementChild as HTMLElement);
  find('#columns').hidden = false;
  progress.value = rows.size;
  const failed = find('#failed').childElementCount;
  say(
    `${rows.size} of ${progress.max} checked on ${adapterName}${failed > 0 ? `, ${failed} failed` : ''}…`,
    failed > 0,
  );
  applyFilter();
}

function showRunning(controller?: AbortController): void {
  running = controller;
  button('run').hidden = button('run').disabled = !!running;
  button('stop').hidden = progress.hidden = !running;
  button('html').disabled = button('json').disabled = !report;
}

async function run(): Promise<void> {
  const checks = chosen();
  const [seed, cases] = [field('seed').valueAsNumber, field('cases').valueAsNumber];
  const settings = { filter: field('filter').value, seed: String(seed), cases: String(cases) };
  history.replaceState(null, '', `?${new URLSearchParams(settings)}`);
  report = undefined;
  rows.clear();
  for (const selector of ['#summary', '#failed', '#passed']) find(selector).replaceChildren();
  Object.assign(progress, { value: 0, max: checks.length });
  const controller = new AbortController();
  showRunning(controller);
  say('Compiling…');
  const started = performance.now();
  let device: GPUDevice | undefined;
  try {
    device = await (await requestAdapter()).requestDevice();
    report = await runParity(device, checks, {
      seed,
      cases,
      onResult: showResult,
      signal: controller.signal,
    });
    find('#summary').innerHTML = summaryOf(report).source;
    say(`Finished in ${((performance.now() - started) / 1000).toFixed(1)} s.`);
  } catch (error) {
    if (controller.signal.aborted) say(`Stopped after ${rows.size} of ${checks.length}.`);
    else say(messageOf(error), true);
  } finally {
    device?.destroy();
    showRunning();
  }
}

function download(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

document.head.append(Object.assign(document.createElement('style'), { textContent: STYLE }));
find('#columns').innerHTML = COLUMNS.source;
const given = new URLSearchParams(location.search);
for (const [name, value] of Object.entries({ filter: '', seed: DEFAULT_SEED, cases: DEFAULT_CASES }))
  field(name).value = given.get(name) ?? String(value);

field('filter').addEventListener('input', applyFilter);
find('form').addEventListener('submit', (event) => {
  event.preventDefault();
  void run();
});
button('stop').addEventListener('click', () => running?.abort());
button('html').addEventListener('click', () => download('parity.html', 'text/html', reportPage(report!)));
button('json').addEventListener('click', () =>
  download('parity.json', 'application/json', JSON.stringify(report)),
);

try {
  adapterName = formatAdapter(summarizeAdapter((await requestAdapter()).info));
  applyFilter();
} catch (error) {
  say(messageOf(error), true);
}
