// A uniform or storage buffer, laid out as its WGSL type says.

import { packingOf } from '../../src/arrays/packing.ts';
import { place, type Placed, roundUp } from '../../src/layout/placement.ts';
import { readStruct } from '../../src/layout/read.ts';
import { array } from '../../src/layout/schema.ts';
import { typeName } from '../../src/layout/types.ts';
import { writeStruct } from '../../src/layout/write.ts';
import { F32_MAX } from '../../src/math/index.ts';
import { scalarsInto, valueOf } from '../runner/sample.ts';
import { widened } from '../sides/f16.ts';
import { POISON } from '../sides/side.ts';
import type { BufferResource } from './reflect.ts';
import {
  buildPart,
  checkFields,
  flattenElement,
  flattenList,
  HALF_POISON,
  lengthOf,
  type Part,
  type Store,
} from './store.ts';

/** Where a part, or a scalar of an element, lies. */
interface Place {
  readonly keys: readonly string[];
  readonly placed: Placed;
  readonly offset: number;
}

const holdsArray = ({ element, members }: Placed): boolean =>
  !!element || members.some(({ placed }) => holdsArray(placed));
const isSplit = (placed: Placed): boolean => !placed.element && holdsArray(placed);

function placesOfParts(placed: Placed, keys: readonly string[] = [], offset = 0): Place[] {
  if (!isSplit(placed)) return [{ keys, placed, offset }];
  return placed.members.flatMap((member) =>
    placesOfParts(member.placed, [...keys, member.name], offset + member.offset),
  );
}

function placesOfScalars(placed: Placed, offset = 0): Omit<Place, 'keys'>[] {
  const { element, count, members, stride, width, rows, scalar } = placed;
  if (element)
    return Array.from({ length: count }, (_, i) => placesOfScalars(element, offset + i * stride)).flat();
  if (width === 0) return members.flatMap((member) => placesOfScalars(member.placed, offset + member.offset));
  const size = scalar === 'f16' ? 2 : 4;
  return Array.from({ length: width }, (_, i) => ({
    placed,
    offset: offset + Math.floor(i / rows) * stride + (i % rows) * size,
  }));
}

/** The paths of a buffer's parts. */
export function pathsOf({ name, type }: BufferResource): string[] {
  return placesOfParts(place(type)).map(({ keys }) => [name, ...keys].join('.'));
}

/** The value of each part. */
function split(placed: Placed, value: unknown, label: string): unknown[] {
  if (!isSplit(placed)) return [value];
  const names = placed.members.map(({ name }) => name);
  if (value !== undefined) checkFields(label, value, names);
  return placed.members.flatMap(({ name, placed: field }) =>
    split(field, value && Reflect.get(value, name), `${label}.${name}`),
  );
}

function join(placed: Placed, values: unknown[]): unknown {
  if (!isSplit(placed)) return values.shift();
  return Object.fromEntries(placed.members.map(({ name, placed: field }) => [name, join(field, values)]));
}

function partAt(path: string, { placed, offset }: Place, length: number): Part {
  const element = placed.element ?? placed;
  const schema = placed.element ? array(element.schema, length) : placed.schema;
  const scalars = placesOfScalars(element);
  const { width } = packingOf(element.schema);
  const isHalf = (k: number): boolean => scalars[k % width].placed.scalar === 'f16';
  const offsetOf = (k: number): number =>
    offset + Math.floor(k / width) * placed.stride + scalars[k % width].offset;
  const nameOf = (i: number): string => (placed.element ? `${path}[${i}]` : path);
  return {
    path,
    type: widened(element.schema),
    length,
    isList: !!placed.element,
    hasHalves: scalars.some((_, k) => isHalf(k)),
    nameOf,
    bitsOf: (bytes, k) =>
      isHalf(k) ? bytes.getUint16(offsetOf(k), true) : bytes.getUint32(offsetOf(k), true),
    write(bytes, flat) {
      // As for a function, infinity stands for F32_MAX, since WGSL need not have infinities.
      const finite = flat.map((value = 0) => Math.max(-F32_MAX, Math.min(value, F32_MAX)));
      writeStruct(schema, bytes, valueOf(schema, finite) as never, { offset });
    },
    poison(bytes, k) {
      if (typeName(scalars[k % width].placed.schema).startsWith('atomic'))
        throw new TypeError(
          `${nameOf(Math.floor(k / width))} has an atomic, which the kernel builds on; bindings must give the value that it starts with, such as 0`,
        );
      if (isHalf(k)) bytes.setUint16(offsetOf(k), HALF_POISON, true);
      else bytes.setUint32(offsetOf(k), POISON, true);
    },
    read(bytes) {
      const flat: number[] = [];
      scalarsInto(flat, schema, readStruct(schema, bytes, { offset }));
      return flat;
    },
  };
}

/** A buffer as long as `value` needs. If that is the reference's result, it grows to what WebGPU can bind. */
export function bufferStore(
  { name, type }: BufferResource,
  value: unknown,
  label: string,
  isResult: boolean,
): Store {
  const root = place(type);
  const places = placesOfParts(root);
  const given = split(root, value, label);
  let byteLength = roundUp(root.size, 4);
  const parts = places.map((where, p) => {
    const { keys, placed, offset } = where;
    const path = [name, ...keys].join('.');
    const here = [label, ...keys].join('.');
    if (!placed.runtimeSized) return partAt(path, where, placed.element ? placed.count : 1);
    const length = lengthOf(placed.element!.schema, given[p], here);
    byteLength = Math.max(byteLength, roundUp(offset + length * placed.stride, 4));
    const seen = Math.floor((byteLength - offset) / placed.stride);
    if (seen !== length && !isResult)
      throw new RangeError(
        `${here} has ${length} elements; it must have ${seen}, the fewest that WebGPU can bind with room for them`,
      );
    return partAt(path, where, seen);
  });
  return {
    byteLength,
    parts,
    flatten: (whole, wholeLabel) =>
      split(root, whole, wholeLabel).map((piece, p) => {
        const here = [wholeLabel, ...places[p].keys].join('.');
        return parts[p].isList
          ? flattenList(parts[p], piece, here)
          : flattenElement(parts[p].type, piece, here, []);
      }),
    build: (flats) =>
      join(
        root,
        parts.map((part, p) => buildPart(part, flats[p], given[p])),
      ),
  };
}
