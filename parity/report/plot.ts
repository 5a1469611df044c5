import { formatCount, formatShare } from './terminal.ts';
import type { Spread } from '../runner/results.ts';
import { type Markup, markup } from './markup.ts';

const STEP = 8;
const FLOOR = 36;
/** Where the bins start, after the bar for no error. */
const LEFT = 22;

/** A histogram of errors, on a logarithmic axis that ends at the bound. Beyond it are excused and rejected cases. */
export function errorPlot({ exact, bins, excused, rejected }: Spread): Markup {
  const tallest = Math.max(exact, ...bins, excused, rejected);
  const bound = LEFT + STEP * bins.length;
  const xOf = (share: number): number => Math.round(bound + 2 * STEP * Math.log2(share));
  const bar = (x: number, count: number, kind: string, meaning: string): Markup | undefined => {
    if (count === 0) return undefined;
    // The square root keeps the rare large errors in sight.
    const height = Math.max(2, Math.round((FLOOR - 2) * Math.sqrt(count / tallest)));
    return markup`<rect class="${kind}" x="${x}" y="${FLOOR - height}" width="${STEP - 1}" height="${height}"><title>${formatCount(count)} ${meaning}</title></rect>`;
  };
  const label = (x: number, text: string): Markup => markup`<text x="${x}" y="${FLOOR + 12}">${text}</text>`;
  return markup`<svg class="plot" viewBox="0 0 ${bound + 30} ${FLOOR + 14}" role="img" aria-label="How many cases have each size of error">${[
    markup`<path d="M0 ${FLOOR + 0.5}h${bound + 30}"/><path class="bound" d="M${bound + 0.5} 0v${FLOOR + 3}"/>`,
    bar(2, exact, 'exact', 'with no error'),
    bins.map((count, i) =>
      bar(
        LEFT + STEP * i,
        count,
        'within',
        `up to ${formatShare(2 ** ((i + 1 - bins.length) / 2))} of the bound`,
      ),
    ),
    bar(bound + 4, excused, 'excused', 'differ within rounding of a boundary'),
    bar(bound + 14, rejected, 'rejected', 'rejected'),
    [label(5, '0'), label(xOf(0.01), '1%'), label(xOf(0.1), '10%'), label(bound, 'bound')],
  ]}</svg>`;
}
