import type { Theme } from 'vitepress';
import DefaultTheme from 'vitepress/theme-without-fonts';
import { searchOptions } from '../../search.ts';
import './entry.css';
import './style.css';
import './wide.css';

export default {
  extends: DefaultTheme,
  // VitePress sends the functions in its configuration to the browser as text, which loses what they import.
  enhanceApp({ siteData }) {
    const search = { provider: 'local', options: { miniSearch: { options: searchOptions } } };
    siteData.value = { ...siteData.value, themeConfig: { ...siteData.value.themeConfig, search } };
  },
} satisfies Theme;
