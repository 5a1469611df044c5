// Turns the comment above each kernel of shaders/operations into the object that launches it. The kernel `_x` is exported
// from src/compute/kernels.generated.ts as `x`, and TypeScript checks each launch against the names in its comment.
//
// A kernel is a WGSL function of the workgroup's index and of the invocation's index in that workgroup. It declares no
// bindings. The lines of its comment that start with `@` say what it expects:
//
//   @param planes: array<vec4f, 6>    It gets `_params.planes`. There are always `_params.first`, `_count()`,
//                                     `_WORKGROUP_SIZE` and `_ELEMENTS_PER_INVOCATION`.
//   @read items: vec4f                It gets `_load_items(i)`. With no type, that has the type of the stream that it is
//                                     given. The kernel itself may also call `_bits_items(i)`, for the raw words.
//   @write marks: vec2u               It also gets `_store_marks(i, value)`.
//   @atomic counts: u32               It also gets `_atomicAdd_counts(i, value)`, and the same for Min, Max, And and Or.
//   @texture depth: texture_depth_2d  It gets the variable `_depth`, to load from or, for a storage texture, to store to.
//
// A stream's line may end in `per element`, `per invocation` or `per workgroup`. Such a stream is split along with the
// work, so it may be larger than one binding, and its indices count from the start of the dispatch. Any other stream must
// fit one binding. A remark may follow on the line, after ` - `.
//
// A launch may set `workgroups` itself. That is a number, a grid for a kernel whose `group` is a `vec2u`, or a stream for
// an indirect dispatch. A kernel may not load from a field of the caller's `out`, since that field may be left out.

import { layoutOf } from '../../../src/layout/offsets.ts';
import { packingOf } from '../../../src/arrays/packing.ts';
import { place } from '../../../src/layout/placement.ts';
import { struct } from '../../../src/layout/schema.ts';
import { type Schema, typeName } from '../../../src/layout/types.ts';
import { schemaOf } from '../../../src/wgsl/signature.ts';
import { closureOf } from '../../../src/wgsl/snippet.ts';
import { emit, namesUsed, read } from './files.ts';
import type { Declaration } from './read-shaders.ts';
import { schemaSource } from './signatures.ts';

const LINE =
  /^\/\/ @(read|write|atomic|param|texture) (\w+)(?:: (.+?))?(?: per (element|invocation|workgroup))?(?: - .*)?$/;

function textureLayout(type: string): Pick<GPUBindGroupLayoutEntry, 'texture' | 'storageTexture'> {
  const storage = /^texture_storage_2d<(\w+), write>$/.exec(type);
  if (storage) return { storageTexture: { format: storage[1] as GPUTextureFormat } };
  const sampled = /^texture_(depth_)?(multisampled_)?2d(?:<([fiu])32>)?$/.exec(type);
  if (!sampled) throw new SyntaxError(`${type} is not a 2D texture that is loaded from or written to`);
  // Kernels only load texels, so they need no format that can be filtered.
  const sampleType = ({ f: 'unfilterable-float', i: 'sint', u: 'uint' } as const)[sampled[3]] ?? 'depth';
  return { texture: { sampleType, multisampled: Boolean(sampled[2]) } };
}

/** The members `params` and `paramWords`. A launch gives each parameter's words as they lie, so none may be padded. */
function paramsSource(params: Readonly<Record<string, Schema>>): string[] {
  if (Object.keys(params).length === 0) return [];
  const { offsets } = layoutOf(struct('_Params', params), 'uniform');
  let end = 0;
  const members = Object.entries(params).map(([name, type]) => {
    const { scalars, mixed, width } = packingOf(type);
    if (place(type).size !== 4 * width) throw new TypeError(`the parameter ${name} has padding in it`);
    end = offsets[name] / 4 + width;
    return `${name}: { type: '${typeName(type)}', word: ${offsets[name] / 4}, scalar: '${mixed ? 'u32' : scalars[0]}' }`;
  });
  return [`params: { ${members.join(', ')} }`, `paramWords: ${end}`];
}

function kernelSource(kernel: Declaration, declarations: readonly Declaration[]): string[] {
  const { name, code, family } = kernel;
  const structs = declarations.filter(({ kind }) => kind === 'struct');
  const comment = new RegExp(`^(?://.*\n)*(?=fn ${name}\\()`, 'm').exec(
    read(`shaders/${family}.wgsl`).replaceAll('\r', ''),
  )![0];
  const lines = comment.split('\n').filter((line) => line.startsWith('// @'));
  if (lines.length === 0) return [];
  const typeOf = (text: string): Schema =>
    schemaOf({ name: '_Type', code: `alias _Type = ${text};`, dependencies: structs });
  const streams: Record<string, string> = {};
  const params: Record<string, Schema> = {};
  const textures: Record<string, unknown> = {};
  const types: string[] = [];
  for (const line of lines) {
    const [, kind, key, type, per] = LINE.exec(line) ?? [];
    if (!kind)
      throw new SyntaxError(
        `shaders/${family}.wgsl: "${line}" must read "// @read name: type per element - meaning"`,
      );
    types.push(type);
    if (kind === 'param') params[key] = typeOf(type);
    else if (kind === 'texture') textures[key] = [type, textureLayout(type)];
    else
      streams[key] =
        `${key}: { access: '${kind}'${type ? `, type: ${schemaSource(typeOf(type), 'types.')}` : ''}${per ? `, per: '${per}'` : ''} }`;
  }
  const uses = namesUsed(
    types.join(' '),
    structs.map((next) => next.name),
  ).map((next) => `wgsl.${next}`);
  const subgroups = closureOf([kernel])
    .map((next) => `${next.name}InSubgroups`)
    .filter((variant) => declarations.some((next) => next.name === variant))
    .map((variant) => `wgsl.${variant}`);
  const members = [
    `entry: wgsl.${name}`,
    ...(code.startsWith(`fn ${name}(group: vec2u`) ? ['grid: true'] : []),
    ...(uses.length > 0 ? [`uses: [${uses.join(', ')}]`] : []),
    ...(subgroups.length > 0 ? [`subgroups: [${subgroups.join(', ')}]`] : []),
    `streams: { ${Object.values(streams).join(', ')} }`,
    ...paramsSource(params),
    ...(Object.keys(textures).length > 0 ? [`textures: ${JSON.stringify(textures)}`] : []),
  ];
  const names = [streams, params, textures].map(
    (keys) =>
      Object.keys(keys)
        .map((key) => `'${key}'`)
        .join(' | ') || 'never',
  );
  return [`export const ${name.slice(1)}: Kernel<${names.join(', ')}> = { ${members.join(', ')} };`];
}

export function emitKernels(declarations: readonly Declaration[]): void {
  emit('src/compute/kernels.generated.ts', [
    "import * as types from '../arrays/signatures.generated.ts';",
    "import * as primitives from '../layout/primitives.ts';",
    "import * as wgsl from '../wgsl/declarations.generated.ts';",
    "import type { Kernel } from './kernel.ts';",
    ...declarations
      .filter(({ kind, family }) => kind === 'function' && family.startsWith('operations/'))
      .flatMap((declaration) => kernelSource(declaration, declarations)),
  ]);
}
