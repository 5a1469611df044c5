import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decode } from '@jridgewell/sourcemap-codec';
import { expect, test } from '@playwright/test';
import { build, preview } from 'vite';
import twinmath from '../../../src/adapters/vite.ts';
import { ROOT } from '../../build/generate/files.ts';

const WGSL = `fn steer(velocity: vec3f, most: f32) -> vec3f {
  let speed = length(velocity);
  if speed > most {
    return limited(velocity, most / speed);
  }
  return velocity;
}
fn limited(v: vec3f, share: f32) -> vec3f {
  var result = v;
  result *= share;
  return result;
}`;

test('a breakpoint on a line of WGSL stops there, and shows its names', async ({ page }) => {
  await page.goto('/harness/tests/browser/blank.html');
  const session = await page.context().newCDPSession(page);
  await session.send('Debugger.enable');
  const parsed = new Promise((resolve) =>
    session.on('Debugger.scriptParsed', (script) => script.url.startsWith('twinmath:') && resolve(script)),
  );
  await page.evaluate(
    async ([code, ...paths]) => {
      const [{ compileSnippet }, { defineSnippet }] = await Promise.all(paths.map((path) => import(path)));
      globalThis.steer = compileSnippet(defineSnippet(code));
    },
    [WGSL, '/src/compile/index.ts', '/src/wgsl/index.ts'],
  );

  // This is what DevTools does with a click on a line of a mapped file.
  const { scriptId, sourceMapURL } = await parsed;
  const map = await (await fetch(sourceMapURL)).json();
  expect([map.sources, map.sourcesContent]).toEqual([['twinmath:///steer.wgsl'], [WGSL]]);
  const originals = decode(map.mappings).map(([[, , line]]) => WGSL.split('\n')[line]?.trim());
  const lineNumber = originals.indexOf('result *= share;');
  await session.send('Debugger.setBreakpoint', { location: { scriptId, lineNumber } });

  const paused = new Promise((resolve) => session.once('Debugger.paused', resolve));
  const called = page.evaluate(() => globalThis.steer([6, 8, 0], 5));
  const frames = (await paused).callFrames.slice(0, 2);
  expect(frames.map(({ functionName, location }) => [functionName, originals[location.lineNumber]])).toEqual([
    ['limited', 'result *= share;'],
    ['steer', 'return limited(velocity, most / speed);'],
  ]);
  const watch = async ({ callFrameId }, expression) =>
    (await session.send('Debugger.evaluateOnCallFrame', { callFrameId, expression, returnByValue: true }))
      .result.value;
  expect(await watch(frames[0], '[result, share]')).toEqual([[6, 8, 0], 0.5]);
  expect(await watch(frames[1], 'speed')).toBe(10);
  await session.send('Debugger.resume');
  expect(await called).toEqual([3, 4, 0]);
});

const PROJECT = {
  'index.html': '<link rel="icon" href="data:,"><script type="module" src="./main.js"></script>',
  'steer.wgsl': WGSL,
  'main.js': `import { map } from 'twinmath/bulk';
    import { steer } from './steer.wgsl?cpu';
    const allows = (act) => { try { return !!act(); } catch { return false; } };
    const many = map(steer, [Float32Array.of(6, 8, 0, 1, 0, 0), 5]);
    console.log(JSON.stringify({
      makesCode: allows(() => new Function('')),
      hasWasm: allows(() => new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))),
      single: steer([6, 8, 0], 5),
      many: [...many],
    }));`,
};

test('a ?cpu import ships no compiler, and runs under a strict policy', async ({ page }) => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'twinmath-')));
  for (const [name, text] of Object.entries(PROJECT)) writeFileSync(join(root, name), text);
  const config = { root, configFile: false, logLevel: 'warn' };
  const alias = { 'twinmath/bulk': join(ROOT, 'src/entries/bulk.ts') };
  const { output } = await build({
    ...config,
    resolve: { alias },
    plugins: [twinmath()],
    build: { sourcemap: true },
  });
  const [{ moduleIds, map }] = output;
  const ofCompiler = moduleIds.filter((id) => /node_modules|\/src\/(compile|wgsl)\//.test(id));
  expect(ofCompiler.filter((id) => !/\/js\/(runtime|single)\.ts$/.test(id))).toEqual([]);
  expect(map.sourcesContent).toContain(WGSL);

  for (const [policy, hasWasm] of [
    ["script-src 'self'", false],
    ["script-src 'self' 'wasm-unsafe-eval'", true],
  ]) {
    const headers = { 'content-security-policy': policy };
    const server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0, headers } });
    try {
      const said = page.waitForEvent('console', (message) => message.type() === 'log');
      await page.goto(server.resolvedUrls.local[0]);
      const expected = { makesCode: false, hasWasm, single: [3, 4, 0], many: [3, 4, 0, 1, 0, 0] };
      expect(JSON.parse((await said).text())).toEqual(expected);
    } finally {
      await server.close();
    }
  }
  rmSync(root, { recursive: true });
});
