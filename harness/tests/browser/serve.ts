import { createServer } from 'vite';
import { serveSite } from '../../site/serve.ts';

/** Serves the repository with Vite on a free loopback port, and gives a way to stop. */
export async function serve(): Promise<{ url: string; close: () => Promise<void> }> {
  const server = await createServer({
    logLevel: 'warn',
    server: { host: '127.0.0.1', port: 0, watch: null, hmr: false },
  });
  await server.listen();
  return { url: server.resolvedUrls!.local[0], close: () => server.close() };
}

/** Playwright's global set-up. Its workers read the addresses when they load the configuration. */
export default async function setUp(): Promise<() => Promise<void>> {
  const [source, site] = await Promise.all([serve(), serveSite()]);
  process.env.TWINMATH_URL = source.url;
  process.env.TWINMATH_SITE_URL = site.resolvedUrls!.local[0];
  return async () => {
    await Promise.all([source.close(), site.close()]);
  };
}
