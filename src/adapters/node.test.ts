import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { requestAdapter, requestDevice } from 'twinmath/node';
import { build } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

const linux = process.platform === 'linux';
const scratch = mkdtempSync(join(tmpdir(), 'twinmath-node-'));
let bundle;
beforeAll(async () => {
  const { output } = await build({
    configFile: false,
    logLevel: 'silent',
    build: { ssr: 'src/adapters/node.ts', write: false, rolldownOptions: { external: ['webgpu'] } },
  });
  bundle = output[0].code;
});
afterAll(() => rmSync(scratch, { recursive: true }));

/** Runs a module as in a container, where nothing names a driver or a runtime folder. */
function run(args, env = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(VK_|XDG_RUNTIME_DIR)/.test(name));
  return spawnSync(process.execPath, args, {
    encoding: 'utf8',
    env: { ...Object.fromEntries(inherited), ...env },
  });
}

/** A field of the adapter's info, or else the error, in a project whose `webgpu` package has these files. */
function outcomeWith(files, env, field = 'description') {
  const project = mkdtempSync(join(scratch, 'project-'));
  const main = `import { requestAdapter } from './adapter.mjs';
    console.log(await requestAdapter().then(({ info }) => info.${field}, ({ message }) => message));`;
  const packaged = Object.entries(
    files ? { 'package.json': '{"type":"module","main":"index.js"}', ...files } : {},
  );
  for (const [name, text] of [
    ['adapter.mjs', bundle],
    ['main.mjs', main],
    ...packaged.map(([file, content]) => [`node_modules/webgpu/${file}`, content]),
  ]) {
    mkdirSync(dirname(join(project, name)), { recursive: true });
    writeFileSync(join(project, name), text);
  }
  return run([join(project, 'main.mjs')], env).stdout.trim();
}

test('getting devices prints nothing, and leaves the environment as it was', () => {
  const script = `import { requestDevice } from 'twinmath/node';
    const before = JSON.stringify(process.env);
    for (const device of await Promise.all([requestDevice(), requestDevice()])) device.destroy();
    console.log(JSON.stringify(process.env) === before);`;
  expect(run(['--import', 'tsx', '--input-type=module', '--eval', script])).toMatchObject({
    status: 0,
    stdout: 'true\n',
    stderr: '',
  });
});

describe('when Dawn cannot load', () => {
  const loadsBinary = `import { createRequire } from 'node:module'; createRequire(import.meta.url)('./dawn.node');`;

  test('a missing package is to be installed', () => {
    expect(outcomeWith(undefined)).toMatch(/is not installed.*npm install webgpu/);
  });

  test.each([
    [
      'no binary',
      { 'index.js': loadsBinary },
      `has no build of Dawn for ${process.platform} on ${process.arch}`,
    ],
    [
      'a binary that the system refuses',
      { 'index.js': loadsBinary, 'dawn.node': 'not a library' },
      /could not be loaded: [^]*dawn\.node[^]*It needs (glibc|macOS|Microsoft)/,
    ],
    [
      'a missing dependency',
      { 'index.js': `import 'its-dependency';` },
      /could not be loaded: .*its-dependency/,
    ],
  ])('a package with %s is not called missing', (_, files, reason) => {
    const message = outcomeWith(files);
    expect(message).toMatch(reason);
    expect(message).toContain('is installed, but');
    expect(message).not.toContain('npm install');
  });
});

/**
 * A stand-in for Dawn on a machine with these GPUs. It ranks adapters as Dawn's `SortAdapters` does, and gives its
 * flags as the vendor.
 */
const dawnWith = (gpus, loaderCanAdd = true) => ({
  'index.js': `export function create(flags) {
    const flag = flags.find((next) => next.startsWith('adapter='));
    const { VK_ICD_FILENAMES: only, VK_ADD_DRIVER_FILES: added } = process.env;
    const software = only || (${loaderCanAdd} && added) ? ['SwiftShader'] : [];
    const ranks = ['discrete', 'integrated', 'SwiftShader', 'virtual'];
    const names = ranks.filter((name) => [...(only ? [] : ${JSON.stringify(gpus)}), ...software].includes(name));
    return {
      async requestAdapter() {
        if (names.length === 0) return null;
        const description = names.find((name) => !flag || flag === 'adapter=' + name);
        if (!description) throw 'Available adapters:' + names.map((name) => "\\n * backend: 'vulkan', name: '" + name + "'").join('');
        return { info: { description, vendor: flags.join(), isFallbackAdapter: description === 'SwiftShader' }, requestDevice() {} };
      },
    };
  }`,
});

// Only Linux has a software driver to choose.
describe.runIf(linux).each([
  ['a current', true],
  ['an old', false],
])('with %s Vulkan loader', (_, loaderCanAdd) => {
  test.each([
    [['discrete', 'integrated'], 'discrete'],
    [['virtual'], 'virtual'],
    [[], 'SwiftShader'],
  ])('of the GPUs %j and software, it picks %s', (gpus, picked) => {
    expect(outcomeWith(dawnWith(gpus, loaderCanAdd))).toBe(picked);
  });

  test('only software has its workgroup memory cleared by the shader', () => {
    const flagsOn = (gpus) => outcomeWith(dawnWith(gpus, loaderCanAdd), {}, 'vendor');
    expect(flagsOn([])).toContain('zero_initialize_workgroup_memory');
    expect(flagsOn(['virtual'])).not.toContain('zero_initialize_workgroup_memory');
  });

  test('a driver that the environment names comes before a GPU', () => {
    expect(outcomeWith(dawnWith(['discrete'], loaderCanAdd), { VK_ICD_FILENAMES: 'mine.json' })).toBe(
      'SwiftShader',
    );
  });
});

test('a missing feature is named, and one that is there is granted', async () => {
  const adapter = await requestAdapter();
  const [present] = adapter.features;
  // An adapter that has every one of these real features still lacks the misspelt one.
  const absent = ['shader-f16', 'texture-compression-astc', 'shader-f17'].find(
    (name) => !adapter.features.has(name),
  );
  const descriptor = { requiredFeatures: [present, absent] };
  const named = new RegExp(`requiredFeatures has "${absent}", which the adapter .* lacks.*${present}`);
  await expect(requestDevice(descriptor)).rejects.toThrow(named);
  await expect(adapter.requestDevice(descriptor)).rejects.toThrow(named);
  await expect(requestDevice({ requiredFeatures: ['shader-f17'] })).rejects.toThrow('"shader-f17"');

  const device = await adapter.requestDevice({
    requiredFeatures: new Set([present]).values(),
    label: 'mine',
  });
  expect([device.features.has(present), device.label]).toEqual([true, 'mine']);
  device.destroy();
});
