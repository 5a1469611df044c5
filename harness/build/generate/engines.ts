// The exports of twinmath/three and twinmath/typegpu. Each is a pure call, so a bundler keeps only those reached.

import { tslType } from '../../../src/adapters/three/tsl/types.ts';
import { fieldsOf, type Schema, type StructSchema, typeName } from '../../../src/layout/types.ts';
import { schemaOf, signatureOf } from '../../../src/wgsl/signature.ts';
import { closureOf } from '../../../src/wgsl/snippet.ts';
import { emit } from './files.ts';
import type { MathExport } from './read-math.ts';
import type { Declaration } from './read-shaders.ts';

/** A module-scope `const` of a generated file, or nothing for a declaration that needs none. */
type Binding = { readonly type?: string; readonly value: string } | undefined;

const PURE = '/* @__PURE__ */';

const namesOf = (declarations: readonly Declaration[]): string =>
  declarations.map(({ name }) => name).join(', ');

const structOf = (struct: Declaration): StructSchema => schemaOf(struct) as StructSchema;

function threeBinding(declaration: Declaration): Binding {
  const { name, kind, isPublic, dependencies } = declaration;
  if (!isPublic || kind === 'const')
    return { value: `${PURE} tslCode(wgsl.${name}, [${namesOf(dependencies)}])` };
  if (kind === 'struct') {
    const members = fieldsOf(structOf(declaration)).map((field) => `${field.name}: '${tslType(field.type)}'`);
    return {
      type: `TslStruct<'${name}', { ${members.join('; ')} }>`,
      value: `${PURE} tslStruct('${name}', { ${members.join(', ')} })`,
    };
  }
  const { parameters, result } = signatureOf(declaration);
  const args = parameters.map((parameter) => `${parameter.name}: TslInput<'${tslType(parameter.type)}'>`);
  const returned =
    result.kind === 'struct' ? `ReturnType<typeof ${result.name}>` : `TslOutput<'${tslType(result)}'>`;
  return {
    type: `TslFunction<[${args.join(', ')}], ${returned}>`,
    value: `${PURE} tslFunction(wgsl.${name}, ${args.length}, [${namesOf(dependencies)}], ${result.kind === 'struct' ? result.name : `'${tslType(result)}'`})`,
  };
}

function tgpuSchema(type: Schema): string {
  if (type.kind === 'struct') return type.name;
  if (type.kind === 'array') return `${PURE} schemas.arrayOf(${tgpuSchema(type.element)}, ${type.count})`;
  if (type.kind === 'matrix' && type.columns !== type.rows)
    throw new TypeError(
      `TypeGPU has no ${typeName(type)}; a function in shaders/ must take and return other types`,
    );
  if (type.kind === 'scalar') return `schemas.${type.scalar}`;
  return type.kind === 'vector'
    ? `schemas.vec${type.rows}${type.scalar[0]}`
    : `schemas.mat${type.columns}x${type.rows}f`;
}

function tgpuType(type: Schema): string {
  return type.kind === 'array'
    ? `schemas.WgslArray<${tgpuType(type.element)}>`
    : `typeof ${tgpuSchema(type)}`;
}

function typegpuBinding(declaration: Declaration): Binding {
  const { name, kind, dependencies } = declaration;
  if (kind === 'const') return undefined;
  if (kind === 'struct') {
    const members = (write: typeof tgpuType): string =>
      fieldsOf(structOf(declaration))
        .map((field) => `${field.name}: ${write(field.type)}`)
        .join(', ');
    return {
      type: `schemas.WgslStruct<{ ${members(tgpuType)} }>`,
      value: `${PURE} (${PURE} schemas.struct({ ${members(tgpuSchema)} })).$name('${name}')`,
    };
  }
  const { parameters, result } = signatureOf(declaration);
  const args = parameters.map((parameter) => `${parameter.name}: ${tgpuType(parameter.type)}`);
  const schemas = parameters.map(({ type }) => tgpuSchema(type));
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
    "import { tslCode, tslFunction, type TslFunction, type TslInput, type TslOutput, tslStruct, type TslStruct } from './tsl/wrap.ts';",
    ...linesOf(threeBinding),
  ]);
  emit('src/adapters/typegpu/functions.generated.ts', [
    "import type { TgpuFn } from 'typegpu';",
    "import * as schemas from 'typegpu/data';",
    "import { tgpuFunction } from './wrap.ts';",
    ...linesOf(typegpuBinding),
  ]);
}
