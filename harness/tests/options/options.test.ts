// No public options object accepts an unknown key. The types say where the objects are, so a new one fails
// this test until its function has a call in `calls/`.

import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { entries } from '../../build/program.ts';
import { findSites } from './find.ts';
import { plant, UNKNOWN_KEY } from './plant.ts';

/** Objects that are values and not options. No key of theirs can be left out, so none can be misspelt unseen. */
function isData({ file, type }) {
  // Boxes, rays and the like, which may be objects of the caller's that have more to them.
  if (file.startsWith('src/math/')) return !/Options$|^Camera$/.test(type);
  // The structs that TypeGPU's functions take, which TypeGPU checks.
  if (file.includes('adapters/typegpu/')) return true;
  // What twinmath itself makes and takes back: schemas, snippets, reports, and the parts of a parity run.
  return (
    /layout\/(types|source)|wgsl\/snippet|runner\/results|tolerances\/probe/.test(file) ||
    /^(Site|Hierarchy|Skeleton|Clip|WideSignature|VisibleList)$/.test(type)
  );
}

const spell = ({ callee, steps, type }) =>
  `${callee}: arguments${steps.map((step) => (step.key ? `.${step.key}` : `[${step}]`)).join('')} (${type})`;

async function outcomeOf(run, args) {
  try {
    await run(...args);
    return 'accepted';
  } catch (error) {
    return error.message;
  }
}

test.each([...entries.keys()])('%s refuses unknown keys', { timeout: 120_000 }, async (entry) => {
  const file = `${import.meta.dirname}/calls/${entry.split('/').at(-1)}.ts`;
  const sites = findSites(entry, isData);
  expect(sites.length > 0, `${file} is there if the entry takes options`).toBe(existsSync(file));
  if (sites.length === 0) return;
  const { default: calls } = await import(file);
  const faults = new Set();
  for (const site of sites) {
    const call = calls(site.callee);
    const outcome = call ? await outcomeOf(call.run, plant(call, site)) : 'it has no call';
    if (!outcome.includes(`unknown key "${UNKNOWN_KEY}"`)) faults.add(`${spell(site)}: ${outcome}`);
  }
  expect([...faults]).toEqual([]);
});
