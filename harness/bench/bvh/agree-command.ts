// The check of agree.ts, as a program for Node or Deno.

import { findAdapter, stack } from '../../../parity/cli/gpu.ts';
import { checkMeshes } from './agree.ts';

console.log(`\n${stack}`);
const device = await (await findAdapter()).requestDevice();
await checkMeshes(device, process.argv[2]);
device.destroy();
