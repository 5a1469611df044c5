// The second pass of a write: it stores a value that has been checked. Padding keeps the bytes it had.

import { floatToHalf } from '../math/half.ts';
import type { ReadonlyVec3 } from '../math/types.ts';
import { isTypedArray } from './check.ts';
import { memberNamed } from './locate.ts';
import type { Placed } from './placement.ts';

type Origin = ReadonlyVec3 | undefined;

function storeNumbers(
  placed: Placed,
  view: DataView,
  at: number,
  values: ArrayLike<number>,
  first: number,
): void {
  const { scalar, rows, width, stride } = placed;
  for (let i = first; i < first + width; at += stride) {
    for (let row = 0; row < rows; row++, i++) {
      if (scalar === 'f32') view.setFloat32(at + 4 * row, values[i], true);
      else if (scalar === 'f16') view.setUint16(at + 2 * row, floatToHalf(values[i]), true);
      else view.setInt32(at + 4 * row, values[i], true);
    }
  }
}

function storeArray(placed: Placed, view: DataView, at: number, value: unknown, origin: Origin): void {
  const element = placed.element!;
  const { stride } = placed;
  if (isTypedArray(value)) {
    for (let i = 0; i < value.length; i += element.width, at += stride)
      storeNumbers(element, view, at, value, i);
    return;
  }
  const items = value as unknown[];
  for (let i = 0; i < items.length; i++, at += stride) {
    if (element.members.length > 0) storeStruct(element, view, at, items[i], origin);
    else store(element, view, at, items[i], origin);
  }
}

function storeStruct(placed: Placed, view: DataView, start: number, value: unknown, origin: Origin): void {
  const fields = value as Record<string, unknown>;
  const { members } = placed;
  let seen = 0;
  for (const name in fields) {
    const member = members[seen].name === name ? members[seen] : memberNamed(placed, name)!;
    seen++;
    const field = fields[name];
    const at = start + member.offset;
    const { scalar, width, size, world } = member.placed;
    // The usual fields are stored here, without a call. Each kind of array has a loop of its own, because
    // an engine slows a loop down for every kind that it has seen.
    if (scalar !== 'f32' || size !== 4 * width || world) {
      if (width === 1 && size === 4) view.setInt32(at, field as number, true);
      else store(member.placed, view, at, field, origin);
    } else if (width === 1) view.setFloat32(at, field as number, true);
    else if (Array.isArray(field))
      for (let i = 0; i < width; i++) view.setFloat32(at + 4 * i, field[i], true);
    else if (field instanceof Float32Array)
      for (let i = 0; i < width; i++) view.setFloat32(at + 4 * i, field[i], true);
    else store(member.placed, view, at, field, origin);
  }
  for (let i = 0; seen < members.length && i < members.length; i++)
    store(members[i].placed, view, start + members[i].offset, fields[members[i].name], origin);
}

export function store(placed: Placed, view: DataView, at: number, value: unknown, origin: Origin): void {
  if (placed.width > 1) storeNumbers(placed, view, at, value as ArrayLike<number>, 0);
  else if (placed.scalar === 'f32') view.setFloat32(at, value as number, true);
  else if (placed.scalar === 'f16') view.setUint16(at, floatToHalf(value as number), true);
  else if (placed.width === 1) view.setInt32(at, value as number, true);
  else if (placed.element) storeArray(placed, view, at, value, origin);
  else storeStruct(placed, view, at, value, origin);
}
