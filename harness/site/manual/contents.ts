import type { Tokens } from 'marked';
import { partsOf } from '../../tests/docs/pages.ts';

export interface Guide {
  readonly label: string;
  /** Its Markdown file, from the root. */
  readonly file: string;
}

/** The README lists the guides in a table, with a row for each group: its name, and links to its pages. */
export function readContents(): Map<string, Guide[]> {
  const { rows } = partsOf('README.md', 'table').find(({ header }) => header[0].text === 'Group')!;
  return new Map(
    rows.map(([group, pages]) => {
      const links = pages.tokens.filter(({ type }) => type === 'link') as Tokens.Link[];
      return [group.text, links.map(({ text, href }) => ({ label: text, file: href }))];
    }),
  );
}

/** The group of pages that are about the project, and not about using it. */
export const BACKGROUND = 'Background';
