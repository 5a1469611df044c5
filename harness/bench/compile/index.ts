// Users' own functions through `bulk.map`, against the other ways to write them. Then what compiling them costs.

import * as bulk from 'twinmath/bulk';
import { compileSnippet } from 'twinmath/compile';
import { formsOf } from '../../../src/arrays/compiled.ts';
import { withoutWasm } from '../../tests/support/simd.ts';
import { copyInto } from '../arena.ts';
import { chosenOf } from '../filter.ts';
import { type Contender, measure, type Measured, printMatrix } from '../matrix.ts';
import { race } from '../race.ts';
import { figure, printTable } from '../table.ts';
import { repeated, warmUp } from '../timing.ts';
import bounce from './bounce.ts';
import type { Job, Store } from './job.ts';
import orbit from './orbit.ts';
import steer from './steer.ts';
import waves from './waves.ts';

const JOBS = Object.fromEntries([steer, orbit, waves, bounce].map((job: Job) => [job.snippet.name, job]));
const PEERS = { single: 'single calls', chained: 'chained bulk calls', inlined: 'inlined JavaScript' };
const USUAL_COUNT = 100_000;

const inPlainArrays: Store = (floats) => floats;

function inArena(): Store {
  const arena = bulk.createArena(2 ** 25);
  return (floats) => copyInto(arena, floats);
}

/** Repeats a short run until it is long enough to time, and lets V8 optimise it. */
function contender(run: () => unknown, times: number, out: Float32Array): Contender {
  warmUp(run);
  const longer = repeated(run, times);
  return () => {
    longer();
    return out;
  };
}

async function printCosts(jobs: readonly Job[]): Promise<void> {
  const calls = 10_000;
  const rows = [];
  for (const job of jobs) {
    const compiled = compileSnippet(job.snippet);
    const out = new Float32Array(3);
    const args = [...job.prepare(1, inPlainArrays, out).args, out];
    const times = await race({
      compile: () => compileSnippet(job.snippet),
      both: () => formsOf(compileSnippet(job.snippet))!.kernel(false),
      call: contender(() => compiled(...args), calls, out),
    });
    rows.push({
      Function: job.snippet.name,
      'compileSnippet, ms': figure(times.compile),
      'With its kernel, ms': figure(times.both),
      'A single call, ns': figure((1e6 * times.call) / calls),
    });
  }
  printTable('The cost of compiling, and of one call', rows);
}

export default async function run(filter = ''): Promise<void> {
  const jobs = chosenOf(JOBS, filter).map(([, job]) => job);
  const columns = [
    ['100,000', USUAL_COUNT, inPlainArrays],
    ['1,000', 1000, inPlainArrays],
    ['Arena', USUAL_COUNT, inArena()],
    ['No Wasm', USUAL_COUNT, inPlainArrays],
  ] as const;
  const cells: Measured[] = [];
  for (const job of jobs) {
    const compiled = compileSnippet(job.snippet);
    for (const [column, count, store] of columns) {
      const hasWasm = column !== 'No Wasm';
      const form = hasWasm ? compiled : withoutWasm(compiled);
      const out = store(new Float32Array(3 * count));
      const { args, peers } = job.prepare(count, store, out);
      const twinmath = contender(() => bulk.map(form, args, out), USUAL_COUNT / count, out);
      for (const [key, peer] of Object.entries(peers)) {
        // Chained calls would still have their Wasm.
        if (!hasWasm && key === 'chained') continue;
        const name = PEERS[key as keyof typeof PEERS];
        const rival = { [name]: contender(peer, USUAL_COUNT / count, out) };
        const work = `${job.snippet.name}, ${key}`;
        cells.push(await measure(column, { work, count: USUAL_COUNT, twinmath, peers: rival }));
      }
    }
  }
  printMatrix("bulk.map of a user's function", cells);
  await printCosts(jobs);
}
