import type { Schema } from './schema.ts';

export interface Layout {
  readonly size: number;
  readonly align: number;
  readonly offsets: Readonly<Record<string, number>>;
}

const roundUp = (size: number, align: number): number => Math.ceil(size / align) * align;

/** Size, alignment and field offsets in bytes, by WGSL's rules. */
export function layoutOf(schema: Schema): Layout {
  if (schema.kind === 'primitive')
    return { size: 4 * schema.components, align: 4 * schema.components, offsets: {} };
  if (schema.kind === 'array') {
    const { size, align } = layoutOf(schema.element);
    return { size: size * schema.count, align, offsets: {} };
  }
  const offsets: Record<string, number> = {};
  let end = 0;
  let align = 1;
  for (const [name, field] of Object.entries(schema.fields)) {
    const layout = layoutOf(field);
    offsets[name] = roundUp(end, layout.align);
    end = offsets[name] + layout.size;
    align = Math.max(align, layout.align);
  }
  return { size: roundUp(end, align), align, offsets };
}
