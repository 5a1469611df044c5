import type { Plugin } from 'vite';

const MARK = '?oldest';

/** A module of the three.js adapter that is imported with `?oldest` runs on the oldest three.js that we support. */
export const oldestThreePlugin: Plugin = {
  name: 'oldest-three',
  enforce: 'pre',
  async resolveId(id, importer) {
    if (!importer?.endsWith(MARK)) return undefined;
    if (id.startsWith('three/')) return this.resolve(id.replace('three', 'three-oldest'), importer);
    const found = await this.resolve(id, importer);
    return found?.id.includes('/adapters/three') ? found.id + MARK : found;
  },
};
