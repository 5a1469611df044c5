import { defineConfig } from 'vitepress';
import { read } from '../../../build/generate/files.ts';
import { anchorOf } from '../../../tests/docs/pages.ts';
import { search } from '../search.ts';

/** A page that VitePress did not build has to be loaded, not routed to. */
const outside = (text: string, link: string): { text: string; link: string; target: string } => ({
  text,
  link,
  target: '_self',
});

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
  // One link then serves both the site and GitHub.
  markdown: { anchor: { slugify: anchorOf } },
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
    ],
    sidebar: JSON.parse(read('out/manual/sidebar.json')),
    outline: [2, 3],
    search: { provider: 'local', options: search },
  },
});
