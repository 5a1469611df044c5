import { stripVTControlCharacters } from 'node:util';

/** Rows as aligned columns. The columns whose indices are in `right` are aligned to the right. */
export function formatTable(rows: readonly (readonly string[])[], right: readonly number[] = []): string {
  const lengthOf = (cell = ''): number => stripVTControlCharacters(cell).length;
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => lengthOf(row[i]))));
  const pad = (cell: string, i: number): string => {
    const gap = ' '.repeat(widths[i] - lengthOf(cell));
    return right.includes(i) ? gap + cell : cell + gap;
  };
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
