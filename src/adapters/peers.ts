// The oldest version of each optional peer that its adapter works with. These are not ranges in package.json, since
// npm would enforce those on every project that has the peer, even one that imports only the math.

export const PEERS = {
  '@gltf-transform/core': { entry: 'gltf', oldest: '4.0.0' },
  three: { entry: 'three', oldest: '0.185.0' },
  typegpu: { entry: 'typegpu', oldest: '0.10.1' },
  vite: { entry: 'vite', oldest: '6.0.0' },
  webgpu: { entry: 'node', oldest: '0.6.2' },
} as const;

export type Peer = keyof typeof PEERS;

/** What to tell the user if that version is too old. It is `undefined` for a peer that is too old to give its own. */
export function faultInVersion(peer: Peer, found: string | undefined): string | undefined {
  const { entry, oldest } = PEERS[peer];
  if (found && found.localeCompare(oldest, 'en', { numeric: true }) >= 0) return undefined;
  return `twinmath/${entry} needs ${peer} ${oldest} or later, but this project has ${found ?? 'an older one'}. Upgrade it with "npm install ${peer}@latest".`;
}

/**
 * What stands for an export that an old peer cannot make. Importing it is harmless, and any use of it throws, whether
 * the user calls it or the engine reads it.
 */
export function refusal(fault: string): never {
  const refuse = (): never => {
    throw new Error(fault);
  };
  return new Proxy(refuse, { get: refuse, has: refuse }) as never;
}
