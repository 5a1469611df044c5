// Runs mirrors in a vertex shader and in a fragment shader, which is where most users call them. Each case
// is a point, whose fragment stores the vertex stage's answer and then its own. The cases come in a texture,
// since a compatibility-mode device has no storage buffers in vertex shaders.

import { RENDER_ATTACHMENT, TEXTURE_BINDING } from '../../src/compute/flags.ts';
import { loader, READ_FLOAT, wordsOf } from '../../src/compute/accessors.ts';
import { packingOf } from '../../src/arrays/packing.ts';
import { link } from '../../src/wgsl/link.ts';
import { copyStrided, rowLayoutOf } from '../runner/batch.ts';
import type { Mirror } from '../runner/mirror.ts';
import { submitAndRead } from './gpu.ts';
import type { Side } from './side.ts';

const VERTEX_STAGE = 0x1;
const FRAGMENT_STAGE = 0x2;
/** A texture's usage `COPY_DST`, whose bit is not that of a buffer's. */
const TEXTURE_COPY_DST = 0x2;
/** The width of the texture of cases. A texel is four words. */
const ROWS_WIDTH = 1024;
const FORMAT = 'r8unorm';
/** The target's width and height. Points wrap around it. */
const SIZE = 64;
/** A point carries at most this many vec4s. A longer result takes a point for each part. */
const MAX_VECTORS = 4;

const times = (count: number, line: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');

/** Loaders for a mirror's arguments, and a `case` that leaves one part of its result in `_carried`. */
function callOf({ name, signature }: Mirror, which: number, vectors: number): [string, string] {
  const { parameters, result } = signature;
  const { starts } = rowLayoutOf(parameters);
  const loaders = parameters.map(({ type }, i) =>
    loader(`${which}_${i}`, type, [
      { variable: '_row', element: 'vec4u', at: `${starts[i]}u`, width: packingOf(type).width },
    ]),
  );
  const words = wordsOf(result, '_value');
  const stores = times(Math.ceil(words.length / 4), (i) => {
    const vector = [0, 1, 2, 3].map((k) => words[4 * i + k] ?? '0u').join(', ');
    const store = `_carried.v${i % vectors} = vec4u(${vector});`;
    return i < vectors ? store : `if _point % _job.parts == ${Math.floor(i / vectors)}u { ${store} }`;
  });
  const args = parameters.map((_, i) => `_load_${which}_${i}(0u)`).join(', ');
  return [loaders.join('\n'), `case ${which}u: {\nlet _value = ${name}(${args});\n${stores}\n}`];
}

function renderSource(mirrors: readonly Mirror[], vectors: number): string {
  const calls = mirrors.map((mirror, which) => callOf(mirror, which, vectors));
  const rowVectors =
    Math.max(...mirrors.map(({ signature }) => rowLayoutOf(signature.parameters).rowWidth)) / 4;
  return `${link(mirrors.map(({ snippet }) => snippet))}
struct _Job { mirror: u32, parts: u32, rowVectors: u32 }
struct _Carried {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat, either) point: u32,
  ${times(vectors, (i) => `@location(${i + 1}) @interpolate(flat, either) v${i}: vec4u,`)}
}
@group(0) @binding(0) var<uniform> _job: _Job;
@group(0) @binding(1) var _rows: texture_2d<u32>;
@group(0) @binding(2) var<storage, read_write> _answers: array<vec4u>;
var<private> _row: array<vec4u, ${rowVectors}>;
${READ_FLOAT}
${calls.map(([loaders]) => loaders).join('\n')}

fn _texel(_at: u32) -> vec4u {
  return textureLoad(_rows, vec2u(_at % ${ROWS_WIDTH}u, _at / ${ROWS_WIDTH}u), 0);
}

fn _answer(_point: u32) -> _Carried {
  let _at = _point / _job.parts * _job.rowVectors;
  ${times(rowVectors, (i) => `_row[${i}] = _texel(_at + ${i}u % _job.rowVectors);`)}
  var _carried: _Carried;
  switch _job.mirror {
    ${calls.map(([, call]) => call).join('\n')}
    default: {}
  }
  return _carried;
}

@vertex fn _vertex(@builtin(vertex_index) _point: u32) -> _Carried {
  var _carried = _answer(_point);
  let _pixel = vec2u(_point, _point / ${SIZE}u) % ${SIZE}u;
  _carried.position = vec4f((vec2f(_pixel) + 0.5) * ${2 / SIZE} - 1.0, 0.5, 1.0);
  _carried.point = _point;
  return _carried;
}

@fragment fn _fragment(_carried: _Carried) -> @location(0) vec4f {
  let _own = _answer(_carried.point);
  let _first = _carried.point * ${vectors}u;
  let _second = _first + arrayLength(&_answers) / 2u;
  ${times(vectors, (i) => `_answers[_first + ${i}u] = _carried.v${i}; _answers[_second + ${i}u] = _own.v${i};`)}
  return vec4f();
}`;
}

interface Program {
  readonly pipeline: GPURenderPipeline;
  readonly mirrors: readonly Mirror[];
  readonly vectors: number;
}

async function compile(device: GPUDevice, mirrors: readonly Mirror[]): Promise<Program> {
  const widest = Math.max(...mirrors.map(({ signature }) => packingOf(signature.result).width));
  const vectors = Math.min(Math.ceil(widest / 4), MAX_VECTORS);
  const code = renderSource(mirrors, vectors);
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ label: 'twinmath render stages', code });
  const visibility = VERTEX_STAGE | FRAGMENT_STAGE;
  const layout = device.createBindGroupLayout({
    entries: [
      { binding: 0, visibility, buffer: { type: 'uniform' } },
      { binding: 1, visibility, texture: { sampleType: 'uint' } },
      { binding: 2, visibility: FRAGMENT_STAGE, buffer: { type: 'storage' } },
    ],
  });
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  const pipeline = await device.createRenderPipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    primitive: { topology: 'point-list' },
    vertex: { module },
    fragment: { module, targets: [{ format: FORMAT }] },
  });
  return { pipeline, mirrors, vectors };
}

function textureOf(device: GPUDevice, rows: Uint32Array): GPUTexture {
  const size = [ROWS_WIDTH, Math.ceil(rows.length / (4 * ROWS_WIDTH))];
  const texels = new Uint32Array(4 * size[0] * size[1]);
  texels.set(rows);
  const texture = device.createTexture({
    size,
    format: 'rgba32uint',
    usage: TEXTURE_COPY_DST | TEXTURE_BINDING,
  });
  device.queue.writeTexture({ texture }, texels, { bytesPerRow: 16 * ROWS_WIDTH }, size);
  return texture;
}

function sideOf(device: GPUDevice, mirror: Mirror, compiled: () => Promise<Program>): Side {
  const { width } = packingOf(mirror.signature.result);
  let program: Program | undefined;
  return {
    names: ['vertex', 'fragment'],
    async run({ rows, rowWidth, count }) {
      const { pipeline, mirrors, vectors } = (program ??= await compiled());
      const parts = Math.ceil(width / (4 * vectors));
      const stride = 4 * vectors * parts;
      const job = Uint32Array.of(mirrors.indexOf(mirror), parts, rowWidth / 4, 0);
      const cases = textureOf(device, rows);
      const target = device.createTexture({ size: [SIZE, SIZE], format: FORMAT, usage: RENDER_ATTACHMENT });
      const words = await submitAndRead(device, [job], 2 * count * stride, (encoder, [uniform], output) => {
        const entries = [{ buffer: uniform }, cases.createView(), { buffer: output }].map(
          (resource, binding) => ({ binding, resource }),
        );
        const pass = encoder.beginRenderPass({
          colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
        });
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
        pass.draw(count * parts);
        pass.end();
      }).finally(() => [target, cases].forEach((texture) => texture.destroy()));
      return [0, count * stride].map((start) => {
        const answers = new Uint32Array(count * width);
        copyStrided(words.subarray(start), stride, answers, width, width, count);
        return answers;
      });
    },
  };
}

/**
 * A side for each mirror. They share one pipeline, since a software driver pays most for having one at all.
 * If they do not compile together, each gets its own, and so only its own errors.
 */
export function renderSides(device: GPUDevice, mirrors: readonly Mirror[]): Side[] {
  let shared: Promise<Program> | undefined;
  return mirrors.map((mirror) =>
    sideOf(device, mirror, () =>
      (shared ??= compile(device, mirrors)).catch(() => compile(device, [mirror])),
    ),
  );
}
