// What writers and readers share: the buffer, the options and the path to a part of a schema.

import { describe, mustBe } from '../core/describe.ts';
import { checkKeys } from '../core/options.ts';
import type { Rules } from './offsets.ts';
import type { Member, Placed } from './placement.ts';
import { type ArraySchema, type Attributed, type Schema, type StructSchema, typeName } from './types.ts';

/** A buffer, or the part of one that a typed array or `DataView` covers. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

/** Where a value lies in its buffer, and the layout rules that it follows. */
export interface ReadOptions {
  /** The byte at which the schema starts. The default is 0. */
  readonly offset?: number;
  /** The layout rules. The default is `'storage'`. */
  readonly rules?: Rules;
}

export type Step = string | number;
/** A field's name, an element's index, or a list of them that leads into nested types. */
export type Path = Step | readonly Step[];

type Child<S, Key> =
  S extends Attributed<infer Type>
    ? Child<Type, Key>
    : S extends ArraySchema<infer Element>
      ? Key extends number
        ? Element
        : never
      : S extends StructSchema<infer F>
        ? Key extends keyof F
          ? F[Key]
          : never
        : never;

/** The schema that a path leads to, and `never` if there is none. */
export type SchemaAt<S, P> = P extends readonly [infer First, ...infer Rest]
  ? SchemaAt<Child<S, First>, Rest>
  : P extends readonly []
    ? S
    : P extends readonly Step[]
      ? Schema
      : Child<S, P>;

export const WHOLE: Path = [];

export interface Views {
  readonly view: DataView;
  readonly bytes: Uint8Array;
}

const viewsByBuffer = /* @__PURE__ */ new WeakMap<ArrayBufferLike, Views>();

/** Views of the whole buffer under `bytes`, made once. */
export function viewsOf(bytes: Bytes, what: string): Views {
  const buffer = ArrayBuffer.isView(bytes) ? bytes.buffer : bytes;
  let views = viewsByBuffer.get(buffer);
  if (!views) {
    if (!Object.prototype.toString.call(buffer).endsWith('ArrayBuffer]'))
      throw new TypeError(mustBe(what, bytes, 'an ArrayBuffer, a typed array or a DataView'));
    views = { view: new DataView(buffer), bytes: new Uint8Array(buffer) };
    viewsByBuffer.set(buffer, views);
  }
  return views;
}

export function startOf(bytes: Bytes): number {
  return ArrayBuffer.isView(bytes) ? bytes.byteOffset : 0;
}

/** Checks that the options have no keys but `known`, and gives their offset. */
export function offsetIn<Options extends ReadOptions>(
  options: Options | undefined,
  known: readonly (keyof Options & string)[],
): number {
  if (options === undefined) return 0;
  checkKeys<object>('options', options, known);
  const { offset = 0 } = options;
  if (!Number.isSafeInteger(offset) || offset < 0)
    throw new RangeError(mustBe('offset', offset, 'a whole number of bytes'));
  return offset;
}

/** A path as an error message gives it, such as `Scene.lights[2].color`. */
export function formatPath(root: Placed, path: Path): string {
  const steps = [path].flat().map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
  return typeName(root.schema) + steps.join('');
}

export function memberNamed(placed: Placed, name: Step): Member | undefined {
  const { members } = placed;
  for (let i = 0; i < members.length; i++) if (members[i].name === name) return members[i];
  return undefined;
}

export function listFields({ schema, members }: Placed): string {
  return `${typeName(schema)} has ${members.map(({ name }) => name).join(', ') || 'no fields'}`;
}

/** The result of `locate`, reused so that a frame loop allocates nothing. */
const found = { placed: undefined as Placed | undefined, offset: 0 };

/** The part of `root` at the end of `path`. Read the result at once: the next call overwrites it. */
export function locate(root: Placed, path: Path): { readonly placed: Placed; readonly offset: number } {
  const single = !Array.isArray(path);
  const steps = path as readonly Step[];
  let placed = root;
  let offset = 0;
  for (let i = 0; i < (single ? 1 : steps.length); i++) {
    const step = single ? (path as Step) : steps[i];
    if (placed.element) {
      const { count } = placed;
      if (
        typeof step !== 'number' ||
        !Number.isSafeInteger(step) ||
        step < 0 ||
        (count > 0 && step >= count)
      ) {
        throw new RangeError(
          `${formatPath(root, path)}: the index is ${describe(step)}; it must be an integer from 0${count > 0 ? ` to ${count - 1}` : ' up'}`,
        );
      }
      offset += step * placed.stride;
      placed = placed.element;
    } else {
      const member = memberNamed(placed, step);
      if (!member) throw new TypeError(`${formatPath(root, path)} is not a field; ${listFields(placed)}`);
      offset += member.offset;
      placed = member.placed;
    }
  }
  found.placed = placed;
  found.offset = offset;
  return found as { placed: Placed; offset: number };
}

export function checkFits(root: Placed, path: Path, bytes: Bytes, start: number, size: number): void {
  if (start + size <= bytes.byteLength) return;
  throw new RangeError(
    `${formatPath(root, path)} needs bytes ${start} to ${start + size}, and the buffer has only ${bytes.byteLength}`,
  );
}
