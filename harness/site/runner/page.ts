// What the parity and benchmark pages share: their style, the buttons that start and stop a run, and a line of status.

import { STYLE } from '../../../parity/report/style.ts';
import { find } from '../demo/shared/find.ts';
import { addNav } from '../demo/shared/nav.ts';
import './controls.css';

export function say(text: string, failed = false): void {
  Object.assign(find('#status'), { textContent: text, className: failed ? 'fail' : '' });
}

export function download(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  // A browser may not start to read it until the visitor has agreed to the download.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

let running: AbortController | undefined;
let allowed = false;

/** Run and Stop each keep a place of their own, so the second click of a double click cannot land on the other. */
function showButtons(): void {
  find('#run').disabled = !!running || !allowed;
  find('#stop').disabled = !running;
}

/** Says whether the form holds something that can be run. */
export function allowRun(isAllowed: boolean): void {
  allowed = isAllowed;
  showButtons();
}

/** Styles the page, and calls `run` each time that its form is sent. Stop aborts the signal. */
export function openPage(run: (signal: AbortSignal) => Promise<void>): void {
  document.head.append(Object.assign(document.createElement('style'), { textContent: STYLE }));
  addNav();
  showButtons();
  find('#stop').addEventListener('click', () => running?.abort());
  find('form').addEventListener('submit', (event) => {
    event.preventDefault();
    running = new AbortController();
    showButtons();
    // A phone suspends the page when its screen turns off. If the lock is refused, the run goes ahead without it.
    const awake = navigator.wakeLock?.request().catch(() => undefined);
    void run(running.signal).finally(async () => {
      running = undefined;
      showButtons();
      await (await awake)?.release();
    });
  });
}
