// The exports of twinmath/three and twinmath/typegpu. Each is a pure call, so a bundler keeps only those reached.

import { type Shape, wgslTypeOf } from '../../../src/arrays/packing.ts';
import { signatureOf } from '../../../src/wgsl/signature.ts';
import { closureOf } from '../../../src/wgsl/snippet.ts';
import { emit } from './files.ts';
import type { MathExport } from './read-math.ts';
import type { Declaration } from './read-shaders.ts';

type StructShape = Extract<Shape, { kind: 'struct' }>;

/** A module-scope `const` of a generated file, or nothing for a declaration that needs none. */
type Binding = { readonly type?: string; readonly value: string } | undefined;

const PURE = '/* @__PURE__ */';
const TSL_SCALARS = { f32: 'float', i32: 'int', u32: 'uint', bool: 'bool' };

const namesOf = (declarations: readonly Declaration[]): string =>
  declarations.map(({ name }) => name).join(', ');

function structShape(struct: Declaration): StructShape {
  return signatureOf({ name: 'f', code: `fn f() -> ${struct.name} {}`, dependencies: [struct] })
    .result as StructShape;
}

function tslType(shape: Shape): string {
  if (shape.kind === 'scalar') return TSL_SCALARS[shape.scalar];
  if (shape.kind === 'vector') return `${shape.scalar[0].replace('f', '')}vec${shape.size}`;
  return shape.kind === 'matrix' ? `mat${shape.columns}` : wgslTypeOf(shape);
}

function threeBinding(declaration: Declaration): Binding {
  const { name, kind, isPublic, dependencies } = declaration;
  if (!isPublic || kind === 'const')
    return { value: `${PURE} tslCode(wgsl.${name}, [${namesOf(dependencies)}])` };
  if (kind === 'struct') {
    const members = structShape(declaration).fields.map(
      (field) => `${field.name}: '${tslType(field.shape)}'`,
    );
    return {
      type: `TslStruct<'${name}', { ${members.join('; ')} }>`,
      value: `${PURE} tslStruct('${name}', { ${members.join(', ')} })`,
    };
  }
  const { parameters, result } = signatureOf(declaration);
  const args = parameters.map((parameter) => `${parameter.name}: TslInput<'${tslType(parameter.shape)}'>`);
  const returned =
    result.kind === 'struct' ? `ReturnType<typeof ${result.name}>` : `TslOutput<'${tslType(result)}'>`;
  return {
    type: `TslFunction<[${args.join(', ')}], ${returned}>`,
    value: `${PURE} tslFunction(wgsl.${name}, ${args.length}, [${namesOf(dependencies)}], ${result.kind === 'struct' ? result.name : `'${tslType(result)}'`})`,
  };
}

function tgpuSchema(shape: Shape): string {
  if (shape.kind === 'struct') return shape.name;
  if (shape.kind === 'array') return `${PURE} schemas.arrayOf(${tgpuSchema(shape.element)}, ${shape.count})`;
  if (shape.kind === 'matrix' && shape.columns !== shape.rows)
    throw new TypeError(
      `TypeGPU has no ${wgslTypeOf(shape)}; a function in shaders/ must take and return other types`,
    );
  if (shape.kind === 'scalar') return `schemas.${shape.scalar}`;
  return shape.kind === 'vector'
    ? `schemas.vec${shape.size}${shape.scalar[0]}`
    : `schemas.mat${shape.columns}x${shape.rows}f`;
}

function tgpuType(shape: Shape): string {
  return shape.kind === 'array'
    ? `schemas.WgslArray<${tgpuType(shape.element)}>`
    : `typeof ${tgpuSchema(shape)}`;
}

function typegpuBinding(declaration: Declaration): Binding {
  const { name, kind, dependencies } = declaration;
  if (kind === 'const') return undefined;
  if (kind === 'struct') {
    const members = (write: typeof tgpuType): string =>
      structShape(declaration)
        .fields.map((field) => `${field.name}: ${write(field.shape)}`)
        .join(', ');
    return {
      type: `schemas.WgslStruct<{ ${members(tgpuType)} }>`,
      value: `${PURE} (${PURE} schemas.struct({ ${members(tgpuSchema)} })).$name('${name}')`,
    };
  }
  const { parameters, result } = signatureOf(declaration);
  const args = parameters.map((parameter) => `${parameter.name}: ${tgpuType(parameter.shape)}`);
  const schemas = parameters.map(({ shape }) => tgpuSchema(shape));
  const uses = namesOf(dependencies.filter((next) => next.kind !== 'const'));
  return {
    type: `TgpuFn<(${args.join(', ')}) => ${tgpuType(result)}>`,
    value: `${PURE} tgpuFunction(wgsl.${name}, [${schemas.join(', ')}], ${tgpuSchema(result)}, { ${uses} })`,
  };
}

export function emitEngines(declarations: readonly Declaration[], math: readonly MathExport[]): void {
  const docs = new Map(math.map(({ name, doc }) => [name, doc]));
  const isExported = ({ isPublic, kind }: Declaration): boolean => isPublic && kind !== 'const';
  const reached = closureOf(declarations.filter(isExported)) as Declaration[];
  const linesOf = (bind: (declaration: Declaration) => Binding): string[] => [
    "import * as wgsl from '../../wgsl/declarations.generated.ts';",
    ...reached.flatMap((declaration) => {
      const { name } = declaration;
      const binding = bind(declaration);
      if (!binding) return [];
      if (!isExported(declaration)) return [`const ${name} = ${binding.value};`];
      return [docs.get(name) ?? '', `export const ${name}: ${binding.type} = ${binding.value};`];
    }),
  ];
  emit('src/adapters/three/nodes.generated.ts', [
    "import { tslCode, tslFunction, type TslFunction, type TslInput, type TslOutput, tslStruct, type TslStruct } from './wrap.ts';",
    ...linesOf(threeBinding),
  ]);
  emit('src/adapters/typegpu/functions.generated.ts', [
    "import type { TgpuFn } from 'typegpu';",
    "import * as schemas from 'typegpu/data';",
    "import { tgpuFunction } from './wrap.ts';",
    ...linesOf(typegpuBinding),
  ]);
}
