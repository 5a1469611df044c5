// Runs the check on the stack of the runtime that is given this file: Dawn under Node, or Deno's own.

import { findAdapter, stack } from '../../../parity/cli/gpu.ts';
import { checkSorts } from './check.ts';

await checkSorts(stack, await findAdapter());
