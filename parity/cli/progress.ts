import spinner from 'yocto-spinner';
import type { MirrorResult } from '../runner/results.ts';
import { stack } from './gpu.ts';

/** A spinner on a terminal. Elsewhere, as in a CI log, a line every ten seconds. */
export function startProgress(total: number): { onResult: (result: MirrorResult) => void; stop: () => void } {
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
