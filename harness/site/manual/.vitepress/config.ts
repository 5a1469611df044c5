import { defineConfig, type MarkdownRenderer } from 'vitepress';
import { read } from '../../../build/generate/files.ts';
import { anchorOf } from '../../../tests/docs/pages.ts';
import { searchOptions } from '../search.ts';
import type { SearchFields } from '../search-fields.ts';

/** A page that VitePress did not build has to be loaded, not routed to. */
const outside = (text: string, link: string): { text: string; link: string; target: string } => ({
  text,
  link,
  target: '_self',
});

const searchFields: Record<string, SearchFields> = JSON.parse(read('out/manual/search.json'));

/** A field of a section in the search's index: ours for that entry or page, or else what VitePress read. */
function extractField(section: { id: string }, field: string): string {
  const ours = searchFields[section.id] ?? searchFields[section.id.split('#')[0]] ?? { weight: 1 };
  return { ...section, ...ours }[field as 'id'];
}

/** Lets a line end inside a long call or name, so that a table of them fits the page. */
function breakLongNames({ renderer: { rules }, utils }: MarkdownRenderer): void {
  const whole = rules.code_inline!;
  rules.code_inline = (tokens, i, ...rest) => {
    const parts = tokens[i].content.split(/(?<=[^\s]{6}[.(/])(?=\w)|(?<=[\w.]{12}[a-z])(?=[A-Z]\w{4})/);
    return whole(tokens, i, ...rest).replace(/>.*</s, () => `>${parts.map(utils.escapeHtml).join('<wbr>')}<`);
  };
}

export default defineConfig({
  title: 'twinmath',
  description: JSON.parse(read('package.json')).description,
  lang: 'en',
  head: [['link', { rel: 'icon', href: 'data:,' }]],
  // The site then works under any path. VitePress 1 cannot do this.
  base: './',
  srcDir: '../../../out/manual',
  outDir: '../../../out/site',
  cacheDir: '../../../out/cache/vitepress',
  markdown: {
    // One link then serves both the site and GitHub.
    anchor: { slugify: anchorOf },
    config: breakLongNames,
  },
  // The search index is one large chunk, which loads when the search opens.
  vite: {
    logLevel: 'warn',
    build: { chunkSizeWarningLimit: 2000, rolldownOptions: { checks: { bundlerTimings: false } } },
  },
  themeConfig: {
    nav: [
      { text: 'Guides', link: '/docs/installing', activeMatch: '/docs/' },
      { text: 'Reference', link: '/reference/', activeMatch: '/reference/' },
      outside('Demos', '/demo/'),
      outside('Parity', '/parity/'),
      outside('Benchmark', '/benchmark/'),
      { text: 'Changelog', link: '/CHANGELOG' },
    ],
    sidebar: JSON.parse(read('out/manual/sidebar.json')),
    outline: [2, 3],
    search: { provider: 'local', options: { miniSearch: { options: { ...searchOptions, extractField } } } },
  },
});
