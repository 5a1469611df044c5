// Writes twinmath/bulk's plain loops. Each has its own code, so that V8 can inline the function it calls.

import { packingOf, resultFields, WIDEST_PACKED } from '../../../src/arrays/packing.ts';
import { fieldsOf, type Schema, type Signature } from '../../../src/layout/types.ts';
import { argumentType, resultType } from './array-types.ts';
import { emit } from './files.ts';
import type { MathExport } from './read-math.ts';

/** An expression that makes a value to reuse for every element. */
function scratch(type: Schema): string {
  switch (type.kind) {
    case 'scalar':
      return type.scalar === 'bool' ? 'false' : '-0';
    case 'vector':
    case 'matrix':
      return `[${Array(type.columns * type.rows)
        .fill('-0')
        .join(', ')}]`;
    case 'array':
      return `[${Array(type.count).fill(scratch(type.element)).join(', ')}]`;
    case 'struct':
      return `{ ${fieldsOf(type)
        .map((field) => `${field.name}: ${scratch(field.type)}`)
        .join(', ')} }`;
  }
}

/** An expression for each scalar of the value at `path`, in order. */
function places(type: Schema, path: string): string[] {
  if (type.kind === 'scalar') return [path];
  if (type.kind === 'struct')
    return fieldsOf(type).flatMap((field) => places(field.type, `${path}.${field.name}`));
  if (type.kind === 'array')
    return Array.from({ length: type.count }, (_, i) => places(type.element, `${path}[${i}]`)).flat();
  return packingOf(type).scalars.map((_, i) => `${path}[${i}]`);
}

function loop({ name, parameters, result }: Signature): string[] {
  const before: string[] = [];
  const body: string[] = [];
  /** The names of a stream's array, and of the index in it of element i. Only an input may be listed. */
  const cursor = (list: 'input' | 'output', i: number): [string, string] => {
    const data = `${list}${i}`;
    const [member, element] =
      list === 'input'
        ? [`, list: ${data}List`, `(${data}List === undefined ? i : ${data}List[i])`]
        : ['', 'i'];
    before.push(
      `const { data: ${data}, offset: ${data}Offset, stride: ${data}Stride${member} } = call.${list}s[${i}];`,
    );
    body.push(`const ${data}At = ${data}Offset + ${element} * ${data}Stride;`);
    return [data, `${data}At`];
  };

  const args = parameters.map(({ name: parameter, type }, i) => {
    const { scalars, mixed } = packingOf(type);
    if (mixed)
      throw new TypeError(`${name}: ${parameter} mixes floats and integers, so no typed array holds it`);
    const [data, at] = cursor('input', i);
    const word = (k: number): string => `${data}[${at} + ${k}]${scalars[k] === 'bool' ? ' !== 0' : ''}`;
    if (type.kind === 'scalar') return word(0);
    before.push(`const arg${i} = ${scratch(type)};`);
    const loads = places(type, `arg${i}`)
      .map((place, k) => `${place} = ${word(k)};`)
      .join(' ');
    // A wide element that is used several times in a row is read once. For a narrow one, the test costs more.
    if (scalars.length > WIDEST_PACKED) {
      before.push(`let ${data}Read = -1;`);
      body.push(`if (${at} !== ${data}Read) { ${data}Read = ${at}; ${loads} }`);
    } else body.push(loads);
    return `arg${i}`;
  });

  if (result.kind === 'scalar') body.push(`const result = math.${name}(${args.join(', ')});`);
  else {
    before.push(`const result = ${scratch(result)};`);
    body.push(`math.${name}(${[...args, 'result'].join(', ')});`);
  }
  resultFields(result).forEach((field, i) => {
    const [data, at] = cursor('output', i);
    const values = places(field.type, field.name ? `result.${field.name}` : 'result');
    const { scalars } = packingOf(field.type);
    body.push(
      values
        .map((value, k) => `${data}[${at} + ${k}] = ${value}${scalars[k] === 'bool' ? ' ? 1 : 0' : ''};`)
        .join(' '),
    );
  });
  return [
    `export function ${name}(call) {`,
    ...before,
    'for (let i = 0, { count } = call; i < count; i++) {',
    ...body,
    '}',
    '}',
  ];
}

function entry({ name, parameters, result }: Signature, doc: string, accelerated: boolean): string[] {
  const type = resultType(name, result).replaceAll('Float32Array', 'FloatArray');
  const generics = parameters.map(
    (parameter, i) =>
      `In${i} extends ${argumentType(name, parameter.type).replace('Float32Array', 'FloatArray')}`,
  );
  const inputs = parameters.map((_, i) => `In${i}`).join(' | ') || 'never';
  const declared = parameters.map((parameter, i) => `${parameter.name}: In${i}`);
  // One narrow argument has no others to be repeated beside, and is gathered quickly enough without a table.
  const hasTables =
    parameters.length > 1 || parameters.some((parameter) => packingOf(parameter.type).width > WIDEST_PACKED);
  const simd = accelerated ? `, kernels.${name}${hasTables ? ', runWithTables' : ''}` : '';
  return [
    doc,
    `export function ${name}<${[...generics, `Out extends ArrayOutput<${type}> = AllocatedFor<${type}, ${inputs}>`].join(', ')}>(${[...declared, 'out?: Out'].join(', ')}): NoInfer<Out> {`,
    `  return mapOnCpu(signatures.${name}, [${parameters.map((parameter) => parameter.name).join(', ')}], out, loops.${name}${simd});`,
    '}',
  ];
}

/** A mirror whose name is among `kernels` tries that first. */
export function emitBulk(
  signatures: readonly Signature[],
  math: readonly MathExport[],
  kernels: readonly string[],
): void {
  const docs = new Map(math.map(({ name, doc }) => [name, doc]));
  emit('src/operations/map/cpu/loops.generated.ts', [
    '// @ts-nocheck: the scratch values are built from WGSL types, and parity checks every loop.',
    "import * as math from '../../../math/index.ts';",
    ...signatures.flatMap(loop),
  ]);
  emit('src/operations/map/cpu/mirrors.generated.ts', [
    "import type { FloatArray } from '../../../arrays/packing.ts';",
    "import type { AllocatedFor, ArrayInput, ArrayOutput } from '../../../arrays/types.ts';",
    "import * as signatures from '../../../arrays/signatures.generated.ts';",
    "import { runWithTables } from '../../../bulk/tables.ts';",
    "import type * as math from '../../../math/index.ts';",
    "import * as loops from './loops.generated.ts';",
    "import * as kernels from './simd.generated.ts';",
    "import { mapOnCpu } from './call.ts';",
    ...signatures.flatMap((signature) =>
      entry(signature, docs.get(signature.name) ?? '', kernels.includes(signature.name)),
    ),
  ]);
}
