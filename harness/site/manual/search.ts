// How the site's search reads names. VitePress sends these functions to the browser as text, so they use nothing
// from outside themselves.

import type { DefaultTheme } from 'vitepress';

export const search: DefaultTheme.LocalSearchOptions = {
  miniSearch: {
    options: {
      tokenize: (text) => text.replace(/&#?\w+;/g, ' ').match(/[\p{L}\p{N}]+/gu) ?? [],
      // A name is found whole, or by any of its words: mat4PerspectiveRadReverseZ by "reverse z".
      processTerm: (term) =>
        [...new Set([term, ...term.split(/(?<=[a-z\d])(?=[A-Z])/)])].map((part) => part.toLowerCase()),
    },
    searchOptions: {
      combineWith: 'AND',
      // "Culling" finds cullSpheres.
      processTerm: (term) => term.toLowerCase().replace(/(?<=\w{4})ing$/, ''),
      prefix: (term) => term.length > 1,
      // A name that differs by a digit or a short word is another function, not a slip.
      fuzzy: (term) => (/^[a-z]{6,}$/.test(term) ? 1 : false),
      // An entry whose name is the word comes first, and then one whose name ends in it.
      boostDocument(id: string, term) {
        const name = id.startsWith('/reference/') ? id.toLowerCase().split(/[#.]/).at(-1)! : '';
        return name === term ? 8 : name.endsWith(term) ? 2 : 1;
      },
    },
  },
};
