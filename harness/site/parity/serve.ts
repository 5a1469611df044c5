import { serve } from '../../tests/browser/serve.ts';

const { url } = await serve();
console.log(`Open ${url}harness/site/parity/ in a browser with WebGPU. Ctrl+C stops the server.`);
