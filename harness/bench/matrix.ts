// A benchmark as a matrix of work against data. It shows every cell's ratio, and ends with the best and the worst.

import { chosenOf, matches } from './filter.ts';
import { fastest, race } from './race.ts';
import { figure, printTable } from './table.ts';

/** It does the work, and gives one number for each query so that contenders can be compared, or nothing. */
export type Contender = () => ArrayLike<number> | void;

export interface Cell {
  readonly work: string;
  /** How many queries one run makes. */
  readonly count: number;
  readonly twinmath: Contender;
  /** The fastest of these counts. */
  readonly peers: Readonly<Record<string, Contender>>;
  /** How far a peer's number may be from ours, relative to that number or to 1. */
  readonly tolerance?: number;
}

export interface Measured {
  readonly data: string;
  readonly work: string;
  readonly microseconds: number;
  readonly peer: string;
  /** How many times as fast as that peer twinmath is. */
  readonly ratio: number;
}

/** A peer's tests are not watertight, and may see an edge otherwise. This share of its answers may differ. */
const STRAY_ANSWERS = 0.005;
const ROUNDS = 5;

function checkPeers({ work, twinmath, peers, tolerance = 1e-4 }: Cell): void {
  const ours = Array.from(twinmath() ?? []);
  for (const [peer, run] of Object.entries(peers)) {
    const theirs = run() ?? [];
    const strays = ours.filter((x, i) => !(Math.abs(theirs[i] - x) <= tolerance * Math.max(1, Math.abs(x))));
    if (strays.length > STRAY_ANSWERS * ours.length)
      throw new Error(`${work}: ${peer} disagrees on ${strays.length} of ${ours.length} answers`);
  }
}

/** Checks that a cell's contenders agree, and times them. */
export async function measure(data: string, cell: Cell): Promise<Measured> {
  checkPeers(cell);
  const { work, count, twinmath, peers } = cell;
  const times = await race({ twinmath, ...peers }, ROUNDS);
  const [peer, time] = fastest(times, Object.keys(peers));
  return { data, work, microseconds: (1000 * times.twinmath) / count, peer, ratio: time / times.twinmath };
}

/** A row for each kind of work, with a column for each kind of data. */
export function printMatrix(title: string, cells: readonly Measured[]): void {
  if (cells.length === 0) return;
  const distinct = (key: 'data' | 'work' | 'peer', among = cells): string[] => [
    ...new Set(among.map((cell) => cell[key])),
  ];
  const rows = distinct('work').map((work) => {
    const row = cells.filter((cell) => cell.work === work);
    const columns = distinct('data').map((data) => {
      const cell = row.find((other) => other.data === data);
      return [data, cell ? `${figure(cell.ratio)} (${figure(cell.microseconds)})` : ''];
    });
    return { Work: work, ...Object.fromEntries(columns), Against: distinct('peer', row).join(', ') };
  });
  printTable(`${title}: times as fast as the best peer (and µs each)`, rows);
  const ranked = cells.toSorted((a, b) => a.ratio - b.ratio);
  const name = ({ ratio, work, data }: Measured): string => `${figure(ratio)}, ${work} (${data})`;
  console.log(`\nWorst: ${name(ranked[0])}. Best: ${name(ranked.at(-1)!)}.`);
}

/** Makes the cells of one kind of data. It may leave out the work that is not `wanted`, to save setting it up. */
export type Column = (wanted: (work: string) => boolean) => Cells | Promise<Cells>;
type Cells = Iterable<Cell> | AsyncIterable<Cell>;

/** Matrices by title, each with its columns by name. */
export type Matrices = Readonly<Record<string, Readonly<Record<string, Column>>>>;

/** Measures and prints each matrix. The filter picks columns, and after a slash it may pick rows: `room/Rays`. */
export async function runMatrices(matrices: Matrices, filter = ''): Promise<void> {
  const [columnFilter, rowFilter] = filter.split('/');
  const chosen = new Map(chosenOf(Object.assign({}, ...Object.values(matrices)), columnFilter));
  const wanted = (work: string): boolean => matches(work, rowFilter);
  for (const [title, columns] of Object.entries(matrices)) {
    const measured: Measured[] = [];
    for (const [data, cellsOf] of Object.entries(columns).filter(([name]) => chosen.has(name)))
      for await (const cell of await cellsOf(wanted))
        if (wanted(cell.work)) measured.push(await measure(data, cell));
    printMatrix(title, measured);
  }
}
