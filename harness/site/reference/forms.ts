// A name of `twinmath` has a form in several other entries. The reference shows them together.

import type ts from 'typescript-5';
import { mirrors } from '../../../parity/index.ts';
import type { Mirror } from '../../../parity/runner/mirror.ts';
import { packingOf, resultFields } from '../../../src/arrays/packing.ts';
import type { Schema } from '../../../src/layout/types.ts';
import * as compute from '../../../src/entries/compute.ts';
import * as shader from '../../../src/wgsl/index.ts';
import { isSnippet } from '../../../src/wgsl/snippet.ts';
import { onLoops } from '../../build/on-loops.generated.ts';
import { readSizes } from '../../compilers/sizes.ts';
import type { Row } from './entry.ts';
import { formatSignature, type Signature, signatureOf, withoutGenerics } from './signature.ts';
import { type Described, signaturesOf } from './symbols.ts';

/** The edge cases that an entry names. */
const MOST_CASES = 6;

const registrations = new Map(mirrors.map((mirror) => [mirror.name, mirror]));
const sizes = readSizes();
const values: Readonly<Record<string, unknown>> = { ...compute, ...shader };

/** The WGSL of the snippet of that name, without a function's body. */
export function wgslRows(name: string): Row[] {
  const snippet = values[name];
  if (!isSnippet(snippet)) return [];
  const head = /^fn [^{]*/.exec(snippet.code)?.[0].replace(/\s+/g, ' ').trim();
  return [{ label: 'WGSL', code: head?.replace('( ', '(').replace(/,? \)/, ')') ?? snippet.code }];
}

/** What real GPUs' compilers make of a mirror, so that a shader's author can choose between two. */
function sizeRows(name: string): Row[] {
  const counts = Object.entries(sizes[name] ?? {}).map(
    ([gpu, count]) => `${count.toLocaleString('en')} on ${gpu}`,
  );
  return counts.length > 0 ? [{ label: 'Instructions', text: counts.join(' · ') }] : [];
}

const plainSignatureOf = (symbol: ts.Symbol): Signature =>
  withoutGenerics(signatureOf(signaturesOf(symbol)[0]));
const widthOf = (type: Schema): number => packingOf(type).width;

function bulkRows(name: string, symbol: ts.Symbol, { signature }: Mirror): Row[] {
  const parameters = signature.parameters.map(({ type }) => `${widthOf(type as Schema)} each`);
  const result = resultFields(signature.result as Schema)
    .map((field) => widthOf(field.type))
    .join(', ');
  const bulk = plainSignatureOf(symbol);
  const names = signature.parameters.map((parameter) => parameter.name).join(', ');
  return [
    { label: 'In bulk', code: formatSignature(`bulk.${name}`, bulk, [...parameters, `${result} each`]) },
    { label: 'On the GPU', code: `await compute.map(shader.${name}, [${names}], out)` },
    {
      label: 'Wasm SIMD',
      text: name in onLoops ? `No, a plain loop. ${onLoops[name]}` : 'Yes, for f32 arrays.',
    },
  ];
}

function toleranceRows({ tolerance, cases, exactCases }: Mirror): Row[] {
  const edges = Object.keys({ ...cases, ...exactCases });
  const more = edges.length > MOST_CASES ? [`and ${edges.length - MOST_CASES} more`] : [];
  return [
    { label: 'Tolerance', text: `\`${tolerance.rule}\`. ${tolerance.reason}` },
    ...(edges.length > 0
      ? [{ label: 'Edge cases', text: [...edges.slice(0, MOST_CASES), ...more].join(' · ') }]
      : []),
  ];
}

/** The rows of a name of `twinmath`. `inBulk` is its namesake in `twinmath/bulk`, if it has one. */
export function mathRows({ name, symbol, section, rows }: Described, inBulk: ts.Symbol | undefined): Row[] {
  const code = section === 'Functions' && formatSignature(name, plainSignatureOf(symbol));
  const cpuOnly = symbol.getJsDocTags().find((tag) => tag.name === 'cpuOnly')?.text;
  const mirror = registrations.get(name);
  return [
    ...(code ? [{ label: 'TypeScript', code }] : rows),
    ...wgslRows(name),
    ...sizeRows(name),
    ...(cpuOnly ? [{ label: 'CPU only', text: cpuOnly.map(({ text }) => text).join('') }] : []),
    ...(mirror && inBulk ? [...bulkRows(name, inBulk, mirror), ...toleranceRows(mirror)] : []),
  ];
}
