// Checks the peers of the adapters that run in Node, without loading them.

import { createRequire } from 'node:module';
import { faultInVersion, type Peer } from './peers.ts';

function installedVersion(peer: Peer): string | undefined {
  try {
    return (createRequire(import.meta.url)(`${peer}/package.json`) as { version?: string }).version;
  } catch {
    return undefined;
  }
}

/** A peer that is not found passes: a framework may bring a Vite of its own, and loading Dawn gives a better error. */
export function checkInstalled(peer: Peer): void {
  const found = installedVersion(peer);
  const fault = found && faultInVersion(peer, found);
  if (fault) throw new Error(fault);
}
