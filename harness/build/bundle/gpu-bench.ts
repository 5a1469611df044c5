import run from '../../bench/gpu/node.ts';

await run();
