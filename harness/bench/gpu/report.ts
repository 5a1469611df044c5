// What the GPU benchmark reports, as plain data and as Markdown. It loads no benchmark, so a page can import it.

import metadata from '../../../package.json' with { type: 'json' };
import { formatAdapter, formatCount } from '../../../parity/report/terminal.ts';
import type { AdapterSummary } from '../../../parity/runner/results.ts';
import { summarizeAdapter } from '../../../parity/runner/run.ts';
import { formatTable, type Row } from '../table.ts';

/** The parts, in the order in which they run, each with what it measures. */
export const PARTS = {
  cull: 'The stable cull against an atomic append',
  operations: 'Every operation against a copy',
  map: 'Three mapped functions against a copy',
  raycast: 'Ray casts against a loop for each ray',
  sweep: 'The cull under every setting',
} as const;

export type PartName = keyof typeof PARTS;

/** Numbers of elements. The largest fills a binding of the default size. */
export const SIZES = { small: 100_000, medium: 1_000_000, large: 8_000_000 } as const;

export interface Plan {
  readonly parts: readonly PartName[];
  /** The default is the largest size on hardware, and the medium one on software. */
  readonly count?: number;
  /** The browser or the version of Node, for the report. */
  readonly host: string;
}

/** A part's table so far, and the share of the part that is done. */
export interface Table {
  readonly caption: string;
  readonly rows: readonly Row[];
  readonly notes?: readonly string[];
  readonly share: number;
}

export type Steps = AsyncGenerator<Table>;

export interface Section {
  readonly part: PartName;
  readonly state: 'waiting' | 'running' | 'done' | 'failed';
  readonly table?: Table;
  /** Why it failed. */
  readonly problem?: string;
}

export interface Report {
  readonly version: string;
  readonly date: string;
  /** The browser or the version of Node. */
  readonly host: string;
  readonly adapter: AdapterSummary;
  readonly features: readonly string[];
  readonly clock: string;
  readonly count: number;
  /** What a reader must know before believing the figures. */
  readonly caveats: readonly string[];
  readonly sections: readonly Section[];
}

export const NOT_A_GPU = 'This adapter runs on the CPU, so these are not GPU speeds.';
const IN_CACHE =
  "At this size the data may stay in a large GPU's cache, which would overstate its bandwidth.";

/** The report of a run that has done nothing yet. */
export function emptyReport({ info, features }: GPUAdapter, plan: Plan): Report {
  const adapter = summarizeAdapter(info);
  const { parts, host, count = adapter.software ? SIZES.medium : SIZES.large } = plan;
  return {
    version: metadata.version,
    date: new Date().toISOString().slice(0, 10),
    host,
    adapter,
    features: [...features].sort(),
    clock: 'not checked yet',
    count,
    caveats: adapter.software ? [NOT_A_GPU] : count < SIZES.large ? [IN_CACHE] : [],
    sections: parts.map((part) => ({ part, state: 'waiting' })),
  };
}

export function factsOf(report: Report): Record<string, string> {
  return {
    Version: `twinmath ${report.version}`,
    Date: report.date,
    Adapter: formatAdapter(report.adapter),
    Elements: formatCount(report.count),
    Clock: report.clock,
    'Run in': report.host,
    Features: report.features.join(', ') || 'none',
  };
}

/** What is missing from a section, once the run is over. */
export function shortfallOf({ state, problem }: Section): string | undefined {
  return {
    waiting: 'This part did not run.',
    running: 'This part was stopped before its end.',
    failed: `This part failed. ${problem}`,
    done: undefined,
  }[state];
}

export function formatHead(report: Report): string {
  const facts = Object.entries(factsOf(report)).map(([term, fact]) => `- ${term}: ${fact}`);
  return ['# GPU benchmark', ...report.caveats.map((caveat) => `**${caveat}**`), facts.join('\n')].join(
    '\n\n',
  );
}

export function formatSection(section: Section): string {
  const { part, table } = section;
  return [
    `## ${part}: ${PARTS[part]}`,
    ...(table ? [table.caption, formatTable(table.rows), ...(table.notes ?? [])] : []),
    // A driver's message has lines of its own, which stay in the quote.
    ...(shortfallOf(section) ? [shortfallOf(section)!.replace(/^/gm, '> ')] : []),
  ].join('\n\n');
}

export function formatReport(report: Report): string {
  return `${[formatHead(report), ...report.sections.map(formatSection)].join('\n\n')}\n`;
}
