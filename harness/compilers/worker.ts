// Makes a pipeline of each shader, in a process of its own, since a driver reads its variables when it is loaded.
// The compiler prints to standard error, so the growth of that file shows which listing is whose.

import { fstatSync } from 'node:fs';
import { create } from 'webgpu';

/** The reply to one shader. */
export interface Reply {
  /** The range of the log that has its listing. */
  readonly bytes: readonly [start: number, end: number];
  readonly error?: string;
}

const STANDARD_ERROR = 2;

/** Node crashes if it is collected while its device lives. */
export const gpu = create([]);
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('Dawn finds no adapter on it');
const device = await adapter.requestDevice({
  requiredFeatures: adapter.features.has('subgroups') ? ['subgroups'] : [],
});

async function compile(code: string): Promise<Reply> {
  const start = fstatSync(STANDARD_ERROR).size;
  device.pushErrorScope('internal');
  device.pushErrorScope('validation');
  device.createComputePipeline({ layout: 'auto', compute: { module: device.createShaderModule({ code }) } });
  const [invalid, refused] = await Promise.all([device.popErrorScope(), device.popErrorScope()]);
  return { bytes: [start, fstatSync(STANDARD_ERROR).size], error: (invalid ?? refused)?.message };
}

process.on('message', (code: string) => void compile(code).then((reply) => process.send!(reply)));
process.on('disconnect', () => process.exit());
process.send!('ready');
