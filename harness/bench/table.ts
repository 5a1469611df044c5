/** The cells of one row of a table, by heading. */
export type Row = Readonly<Record<string, string | number>>;

/** Rows as a Markdown table, ready for the docs. */
export function formatTable(rows: readonly Row[]): string {
  const headings = Object.keys(rows[0]);
  const cells = [headings, ...rows.map((row) => headings.map((heading) => String(row[heading])))];
  const widths = headings.map((_, i) => Math.max(3, ...cells.map((line) => line[i].length)));
  cells.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  return cells.map((line) => `| ${line.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`).join('\n');
}

export function printTable(title: string, rows: readonly Row[]): void {
  console.log(`\n${title}\n\n${formatTable(rows)}`);
}

/** A time or a size, to three digits. */
export function figure(value: number): string {
  return value >= 1000 ? value.toFixed(0) : value.toPrecision(3);
}

/** A ratio beside the least that it should be. */
export function versus(ratio: number, target: number): string {
  return `${ratio.toFixed(2)} (${ratio >= target ? 'meets' : 'MISSES'} ${target})`;
}
