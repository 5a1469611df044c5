import { defineConfig } from 'vitepress';
import { read } from '../../../build/generate/files.ts';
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
  markdown: {
    // As GitHub names headings, so that one link serves both.
    anchor: {
      slugify: (text) =>
        text
          .toLowerCase()
          .replace(/[^\p{L}\p{N}_ -]/gu, '')
          .replaceAll(' ', '-'),
    },
  },
  // The search index is one large chunk, which loads when the search opens.
  vite: { logLevel: 'warn', build: { chunkSizeWarningLimit: 2000 } },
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
