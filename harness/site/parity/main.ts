// Runs the suite on the visitor's GPU. The address holds the settings, so a link repeats a run.

import { formatAdapter } from '../../../parity/report/terminal.ts';
import { messageOf } from '../../../parity/report/text.ts';
import { DEFAULT_CASES, DEFAULT_SEED } from '../../../parity/runner/defaults.ts';
import { type Listing, select } from '../../../parity/runner/filter.ts';
import type { AdapterSummary, MirrorResult } from '../../../parity/runner/results.ts';
import { summarizeAdapter } from '../../../parity/runner/run.ts';
import { requestAdapter } from '../demo/shared/adapter.ts';
import { find } from '../demo/shared/find.ts';
import { runJob } from '../runner/job.ts';
import { allowRun, download, openPage, say } from '../runner/page.ts';
import { type Outcome, outcomePage, type SelectedOutcome, selectFrom } from './outcome.ts';
import { addResult, clearResults, showOutcome } from './results.ts';
import type { Run } from './worker.ts';

const field = (name: string): HTMLInputElement => find(`[name=${name}]`);
const settings = (): { seed: number; cases: number } => ({
  seed: field('seed').valueAsNumber,
  cases: field('cases').valueAsNumber,
});
const newWorker = (): Worker => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

let listings: readonly Listing[] = [];
let adapter: AdapterSummary;
/** That of the latest run, as far as it has come. */
let outcome: Outcome | undefined;

const selected = (): SelectedOutcome => selectFrom(outcome!, select(listings, field('filter').value));

/** The filter narrows what is shown and downloaded, and picks what the next run holds. */
function refresh(): void {
  const selection = select(listings, field('filter').value);
  find('#fault').textContent = selection.fault ?? '';
  field('filter').ariaInvalid = String(!!selection.fault);
  allowRun(!selection.fault);
  find('#html').disabled = find('#json').disabled = !outcome || selection.names.size === 0;
  showOutcome(selectFrom(outcome ?? { ...settings(), adapter, results: [] }, selection));
}

async function run(signal: AbortSignal): Promise<void> {
  const filter = field('filter').value;
  const { seed, cases } = settings();
  history.replaceState(null, '', `?${new URLSearchParams({ filter, seed: `${seed}`, cases: `${cases}` })}`);
  const { names } = select(listings, filter);
  const progress = Object.assign(find<HTMLProgressElement>('progress'), { value: 0, max: names.size });
  // The filter may have changed by the time that this is read.
  const subject = `The run of ${filter.trim() ? `"${filter.trim()}"` : 'everything'}`;
  const results: MirrorResult[] = [];
  let failed = 0;
  const tally = (): string =>
    `${progress.value} of ${names.size} ran on ${formatAdapter(adapter)}${failed > 0 ? `, and ${failed} failed` : ''}`;
  function onResult(result: MirrorResult): void {
    progress.value++;
    if (!result.passed) failed++;
    results.push(result);
    addResult(result);
    refresh();
    say(`${subject} is under way: ${tally()}.`, failed > 0);
  }

  outcome = { adapter, seed, cases, results };
  clearResults();
  refresh();
  say('Compiling the first shaders…');
  const started = performance.now();
  try {
    await runJob<Run, MirrorResult, unknown>(newWorker(), { names, seed, cases }, onResult, signal);
    say(`${subject} took ${((performance.now() - started) / 1000).toFixed(1)} s: ${tally()}.`, failed > 0);
  } catch (error) {
    const extent = `${tally()}. The other ${names.size - progress.value} did not run.`;
    if (signal.aborted) say(`${subject} was stopped: ${extent}`, failed > 0);
    else say(`${subject} broke off: ${extent} ${messageOf(error)}`, true);
  }
}

openPage(run);
const given = new URLSearchParams(location.search);
for (const [name, value] of Object.entries({ filter: '', seed: DEFAULT_SEED, cases: DEFAULT_CASES }))
  field(name).value = given.get(name) ?? String(value);
find('#html').addEventListener('click', () => download('parity.html', 'text/html', outcomePage(selected())));
find('#json').addEventListener('click', () =>
  download('parity.json', 'application/json', JSON.stringify(selected())),
);

try {
  adapter = summarizeAdapter((await requestAdapter()).info);
  listings = await runJob<'list', never, Listing[]>(newWorker(), 'list');
  field('filter').addEventListener('input', refresh);
  refresh();
  say(`Ready to run on ${formatAdapter(adapter)}.`);
} catch (error) {
  say(messageOf(error), true);
}
