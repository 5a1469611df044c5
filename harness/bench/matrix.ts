// A benchmark as a matrix of work against data. It shows every cell's ratio, and ends with the best and the worst.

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
