import { createServer } from 'vite';

/** Serves the repository with Vite on a free loopback port, and gives a way to stop. */
export async function serve(): Promise<{ url: string; close: () => Promise<void> }> {
  const server = await createServer({
    logLevel: 'warn',
    server: { host: '127.0.0.1', port: 0, watch: null, hmr: false },
  });
  await server.listen();
  return { url: server.resolvedUrls!.local[0], close: () => server.close() };
}

/** Playwright's global set-up. Its workers read the address when they load the configuration. */
export default async function setUp(): Promise<() => Promise<void>> {
  const { url, close } = await serve();
  process.env.TWINMATH_URL = url;
  return close;
}
