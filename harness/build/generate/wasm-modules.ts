// Splits what AssemblyScript compiles into Wasm modules that can share one memory: each holds one kernel, and none has static data.

import binaryen from 'binaryen';

const { Features } = binaryen;
/** What every engine with SIMD has. */
const FEATURES =
  Features.SIMD128 |
  Features.BulkMemory |
  Features.BulkMemoryOpt |
  Features.NontrappingFPToInt |
  Features.SignExt |
  Features.MutableGlobals;

/**
 * Turns each vector literal into a variable, which takes one load. V8 would rebuild a literal, in up to ten
 * instructions, on each turn of a loop. Zeros and ones take only one.
 */
function poolConstants(text: string): string {
  const pool = new Map<string, string>();
  const body = text.replace(/\(v128\.const i32x4(?! (0x0+|0xf+) \1 \1 \1\))[^)]+\)/g, (literal) => {
    if (!pool.has(literal)) pool.set(literal, `$constant${pool.size}`);
    return `(global.get ${pool.get(literal)})`;
  });
  const globals = [...pool].map(([literal, name]) => `(global ${name} (mut v128) ${literal})`);
  return body.replace(/\)\s*$/, () => `${globals.join('\n')})`);
}

/** A module's text as a binary in base 64. */
function assemble(text: string): string {
  const module = binaryen.parseText(poolConstants(text));
  module.setFeatures(FEATURES);
  const bytes = module.emitBinary();
  module.dispose();
  return Buffer.from(bytes).toString('base64');
}

/** Each function that a module exports, as a module of its own in base 64. */
export function splitModule(binary: Uint8Array, label: string): Record<string, string> {
  const names = WebAssembly.Module.exports(new WebAssembly.Module(binary.slice()))
    .filter(({ kind }) => kind === 'function')
    .map(({ name }) => name);
  const extract = (name: string): string => {
    const whole = binaryen.readBinary(binary);
    whole.setFeatures(FEATURES);
    for (let i = whole.getNumExports() - 1; i >= 0; i--) {
      const exported = binaryen.getExportInfo(whole.getExportByIndex(i)).name;
      if (exported !== name) whole.removeExport(exported);
    }
    whole.runPasses(['remove-unused-module-elements']);
    const text = whole.emitText();
    whole.dispose();
    if (text.includes('(data '))
      throw new Error(`${label} has static data; it must have none, since all kernels share one memory`);
    return assemble(text);
  };
  return Object.fromEntries(names.map((name) => [name, extract(name)]));
}
