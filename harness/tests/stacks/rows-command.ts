// Prints the outcome of the rows as JSON, on the stack of the runtime that is given this file.

import { findAdapter } from '../../../parity/cli/gpu.ts';
import { checkRows } from './rows.ts';

const device = await (await findAdapter()).requestDevice();
console.log(JSON.stringify(await checkRows(device)));
device.destroy();
