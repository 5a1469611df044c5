// Puts an unknown key into a right call, at a place that the types name.

import { fieldsOf, type Schema } from '../../../src/layout/types.ts';
import type { Call } from './call.ts';
import type { Shape, Site, Step } from './find.ts';

export const UNKNOWN_KEY = 'unheardOf';

type Fields = Record<string, unknown>;

/** A copy of the call's arguments, with the unknown key at the site. */
export function plant({ args, types, make }: Call, site: Site): never[] {
  /** The value as an object of the shape. Bare data goes into a view, or gives way to a struct's fields. */
  function reshape(value: unknown, { keys }: Shape, type: Schema | undefined): Fields {
    const dataKey = keys.find((key) => /^(data|buffer|positions)$/.test(key));
    if (value === undefined) return {};
    if (Object.keys(value as Fields).some((key) => keys.includes(key))) return { ...(value as Fields) };
    if (make && type?.kind === 'struct' && keys.every((key) => key in type.fields))
      return Object.fromEntries(fieldsOf(type).map((field) => [field.name, make(field.type)]));
    return dataKey ? { [dataKey]: make && type ? make(type) : value } : {};
  }

  function plantIn(value: unknown, [step, ...rest]: readonly Step[], type?: Schema): unknown {
    if (step === undefined) return { ...reshape(value, site, type), [UNKNOWN_KEY]: 1 };
    if (typeof step === 'number') {
      const list = [...((value ?? []) as unknown[])];
      list[step] = plantIn(list[step], rest, value === args ? types?.[step] : undefined);
      return list;
    }
    const object = reshape(value, step.shape, type);
    const field = type?.kind === 'struct' ? fieldsOf(type).find(({ name }) => name === step.key) : undefined;
    return { ...object, [step.key]: plantIn(object[step.key], rest, field?.type) };
  }

  return plantIn(args, site.steps) as never[];
}
