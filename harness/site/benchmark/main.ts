// Runs the GPU benchmark on the visitor's GPU.

import { markup } from '../../../parity/report/markup.ts';
import { formatAdapter } from '../../../parity/report/terminal.ts';
import { messageOf } from '../../../parity/report/text.ts';
import { summarizeAdapter } from '../../../parity/runner/run.ts';
import {
  emptyReport,
  formatReport,
  NOT_A_GPU,
  type PartName,
  PARTS,
  type Plan,
  type Report,
  SIZES,
} from '../../bench/gpu/report.ts';
import { requestAdapter } from '../demo/shared/adapter.ts';
import { find } from '../demo/shared/find.ts';
import { runJob } from '../runner/job.ts';
import { allowRun, download, openPage, say } from '../runner/page.ts';
import { showCaveats, showReport } from './results.ts';

const HIDDEN = 'The page was hidden for some of the run, which may have slowed it.';

const size = find<HTMLSelectElement>('select');
const chosenParts = (): PartName[] =>
  new FormData(find<HTMLFormElement>('form')).getAll('part') as PartName[];

let adapter: GPUAdapter;
/** That of the latest run. */
let report: Report;
let wasHidden = false;

function onUpdate(soFar: Report): void {
  const { sections, caveats } = soFar;
  report = { ...soFar, caveats: wasHidden ? [...caveats, HIDDEN] : caveats };
  showReport(report, false);
  const at = sections.findLastIndex(({ state }) => state !== 'waiting');
  find<HTMLProgressElement>('progress').value = (at + (sections[at].table?.share ?? 0)) / sections.length;
  say(
    `Running part ${at + 1} of ${sections.length}, ${sections[at].part}, on ${formatAdapter(report.adapter)}…`,
  );
}

async function run(signal: AbortSignal): Promise<void> {
  const parts = chosenParts();
  const plan = { parts, count: SIZES[size.value as keyof typeof SIZES], host: navigator.userAgent };
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  const countOf = (wanted: string): number => report.sections.filter(({ state }) => state === wanted).length;
  const tally = (): string =>
    `${countOf('done')} of ${parts.length} ${parts.length === 1 ? 'part' : 'parts'} ran to the end${countOf('failed') > 0 ? `, and ${countOf('failed')} failed` : ''}.`;

  [report, wasHidden] = [emptyReport(adapter, plan), false];
  showReport(report, false);
  find('#download').disabled = true;
  find<HTMLProgressElement>('progress').value = 0;
  say('Checking the clock…');
  const started = performance.now();
  try {
    await runJob<Plan, Report, Report>(worker, plan, onUpdate, signal);
    say(
      `Finished in ${Math.round((performance.now() - started) / 1000)} s: ${tally()}`,
      countOf('failed') > 0,
    );
  } catch (error) {
    if (signal.aborted) say(`Stopped: ${tally()}`, countOf('failed') > 0);
    else say(`The run broke off: ${tally()} ${messageOf(error)}`, true);
  }
  showReport(report, true);
  find('#download').disabled = false;
}

/** A phone or a tablet closes a page that takes too much memory, with no error that the page could catch. */
function hasLittleMemory(): boolean {
  const { deviceMemory = Infinity } = navigator as { deviceMemory?: number };
  return deviceMemory <= 4 || matchMedia('(pointer: coarse)').matches;
}

openPage(run);
find('fieldset').innerHTML = markup`${Object.entries(PARTS).map(
  ([name, about]) =>
    markup`<label><input type="checkbox" name="part" value="${name}" checked><b>${name}</b><small>${about}</small></label>`,
)}`.source;
find('#download').addEventListener('click', () =>
  download('twinmath-benchmark.md', 'text/markdown', formatReport(report)),
);
document.addEventListener('visibilitychange', () => (wasHidden = true));

try {
  adapter = await requestAdapter();
  const summary = summarizeAdapter(adapter.info);
  size.value = summary.software || hasLittleMemory() ? 'medium' : 'large';
  if (summary.software) showCaveats([NOT_A_GPU]);
  const allowChosen = (): void => allowRun(chosenParts().length > 0);
  find('fieldset').addEventListener('change', allowChosen);
  allowChosen();
  say(`Ready to run on ${formatAdapter(summary)}.`);
} catch (error) {
  say(messageOf(error), true);
}
