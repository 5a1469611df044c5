import { preview, type PreviewServer } from 'vite';
import config from './vite.config.ts';

/** Serves the built site on a free loopback port, under a sub-path as a host of project pages would. */
export function serveSite(): Promise<PreviewServer> {
  return preview({
    ...config,
    configFile: false,
    base: '/twinmath/',
    preview: { host: '127.0.0.1', port: 0 },
  });
}
