import { layoutOf } from './offsets.ts';
import type { Schema, StructSchema, ValueOf } from './schema.ts';

function write(schema: Schema, view: DataView, at: number, value: unknown): void {
  if (schema.kind === 'struct') {
    const { offsets } = layoutOf(schema);
    for (const [name, field] of Object.entries(schema.fields))
      write(field, view, at + offsets[name], Reflect.get(value as object, name));
  } else if (schema.kind === 'array') {
    const { size } = layoutOf(schema.element);
    (value as unknown[]).forEach((item, i) => write(schema.element, view, at + i * size, item));
  } else {
    for (let i = 0; i < schema.components; i++) {
      const item = typeof value === 'number' ? value : (value as number[])[i];
      if (schema.scalar === 'f32') view.setFloat32(at + 4 * i, item, true);
      else view.setUint32(at + 4 * i, item, true);
    }
  }
}

/** Writes `value` at the start of `target`. */
export function writeStruct<S extends StructSchema>(schema: S, target: ArrayBuffer, value: ValueOf<S>): void {
  write(schema, new DataView(target), 0, value);
}
