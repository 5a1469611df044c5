import run from '../../bench/gpu/index.ts';

await run(process.argv[2]);
