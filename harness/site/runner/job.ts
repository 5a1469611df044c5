// A run is a job in a worker of its own. Runs keep their thread busy for seconds at a time, so only this keeps the page
// responsive, and lets Stop end one at once: the worker's device and memory go with it.

import { messageOf } from '../../../parity/report/text.ts';

type Message<Update, Result> = { update: Update } | { result: Result } | { problem: string };

export type Job<Request, Update, Result> = (
  request: Request,
  onUpdate: (update: Update) => void,
) => Promise<Result>;

/** In a worker: does the job that {@link runJob} asks for. */
export function serveJob<Request, Update, Result>(job: Job<Request, Update, Result>): void {
  const send = (message: Message<Update, Result>): void => postMessage(message);
  addEventListener('message', ({ data }: MessageEvent<Request>) => {
    job(data, (update) => send({ update })).then(
      (result) => send({ result }),
      (error: unknown) => send({ problem: messageOf(error) }),
    );
  });
}

/** In a page: gives a new worker its job, and ends the worker when that is done, fails or is aborted. */
export function runJob<Request, Update, Result>(
  worker: Worker,
  request: Request,
  onUpdate?: (update: Update) => void,
  signal?: AbortSignal,
): Promise<Result> {
  return new Promise<Result>((resolve, reject) => {
    signal?.addEventListener('abort', () => reject(signal.reason));
    worker.addEventListener('error', ({ message }) =>
      reject(new Error(message || 'A script did not load. Check the connection, and reload the page.')),
    );
    worker.addEventListener('message', ({ data }: MessageEvent<Message<Update, Result>>) => {
      if ('update' in data) onUpdate?.(data.update);
      else if ('result' in data) resolve(data.result);
      else reject(new Error(data.problem));
    });
    worker.postMessage(request);
  }).finally(() => worker.terminate());
}
