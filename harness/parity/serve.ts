import { serve } from '../browser/serve.ts';

const { url } = await serve();
console.log(`Open ${url}harness/parity/ in a browser with WebGPU. Ctrl+C stops the server.`);
