import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Plugin, preview, type PreviewServer } from 'vite';
import config from './vite.config.ts';

/** Answers a missing address with the site's own page, as a static host does. */
const notFoundPage: Plugin = {
  name: 'not-found-page',
  // The hook that this returns runs once Vite has served any asset, and resolved any page to its file.
  configurePreviewServer: (server) => () => {
    const { outDir } = server.config.build;
    server.middlewares.use((request, response, next) => {
      const file = join(outDir, new URL(request.url!, 'file:').pathname);
      if (file.endsWith('.html') && existsSync(file)) return next();
      response.writeHead(404, { 'Content-Type': 'text/html' }).end(readFileSync(join(outDir, '404.html')));
    });
  },
};

/** Serves the built site on a free loopback port, under a sub-path as a host of project pages would. */
export function serveSite(base = '/twinmath/'): Promise<PreviewServer> {
  return preview({
    ...config,
    configFile: false,
    base,
    plugins: [notFoundPage],
    preview: { host: '127.0.0.1', port: 0 },
  });
}
