import { expect, test } from 'vitest';
import { read } from '../../harness/build/generate/files.ts';
import { faultInVersion, PEERS } from './peers.ts';

test('versions are compared by their numbers, not as text', () => {
  const isTooOld = (found) => faultInVersion('typegpu', found) !== undefined;
  expect(['0.9.12', '0.10.0', undefined].map(isTooOld)).toEqual([true, true, true]);
  expect(['0.10.1', '0.10.10', '0.100.0', '1.0.0-beta.1'].filter(isTooOld)).toEqual([]);
});

test('npm is given no range to enforce, and the manual has each oldest version', () => {
  const { peerDependencies, peerDependenciesMeta } = JSON.parse(read('package.json'));
  expect(Object.keys(peerDependencies)).toEqual(Object.keys(PEERS));
  for (const [peer, { oldest }] of Object.entries(PEERS)) {
    expect([peerDependencies[peer], peerDependenciesMeta[peer]]).toEqual(['*', { optional: true }]);
    expect(read('docs/installing.md')).toContain(`\`${peer}\` ${oldest} or later`);
  }
});
