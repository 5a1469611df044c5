// The public forms of an array argument and of an array result.

import type { ItemArray } from './packing.ts';

/**
 * A strided view: elements that lie among other data, as in a vertex buffer. Distances count items of `data`, not
 * bytes.
 */
export interface Interleaved<Data> {
  /** The array that holds the elements. */
  readonly data: Data;
  /** From one element to the next. The default is the element's own length. */
  readonly stride?: number;
  /** To the first element. The default is 0. */
  readonly offset?: number;
}

/**
 * Gathers or repeats an input, by saying which element of the data each element of the call reads. They apply in the
 * order `each`, `repeat`, `indices`.
 */
export interface Selection<Indices> {
  /**
   * Element i is `data[indices[i]]`, and the count is that of `indices`. `null` stands for no indices. In a call on
   * arrays, they are a `Uint32Array`, a `Uint16Array`, a `Uint8Array` or plain numbers, and one that is out of range
   * throws.
   */
  readonly indices?: Indices | null;
  /** Element i is `data[floor(i / each)]`, as when each character has that many joints. */
  readonly each?: number;
  /** Element i is `data[i mod n]`, for as many elements as the other arguments have. */
  readonly repeat?: boolean;
}

type IndexArray = Uint32Array | Uint16Array | Uint8Array | readonly number[];
type Indices = IndexArray | Interleaved<IndexArray>;

/**
 * An input of a bulk call: many elements, or one `Value` that is broadcast to all. A struct may also have an array for
 * each field.
 *
 * Your own struct may have a field called `data`, or `buffer`. An object whose keys are all fields of the struct is
 * read as those fields, so give a view of such a struct its `stride`. A whole struct of floats and integers in one
 * typed array is its raw words, in a `Uint32Array`.
 */
export type ArrayInput<Data, Value = never> =
  | Data
  | readonly number[]
  | (Interleaved<Data | readonly number[]> & Selection<Indices>)
  | Value
  | (Value extends number | boolean | ArrayLike<unknown>
      ? never
      : RangeOptional<{ readonly [Name in keyof Value]: ArrayInput<Data, Value[Name]> }>);

/** The fields of a struct, of which a ray's `tMin` and `tMax` may be left out. */
export type RangeOptional<Fields> = Fields extends { readonly tMin: unknown; readonly tMax: unknown }
  ? Omit<Fields, 'tMin' | 'tMax'> & Partial<Fields>
  : Fields;

/** One or more of the fields. */
export type SomeOf<Fields> = { [Name in keyof Fields]: Partial<Fields> & Pick<Fields, Name> }[keyof Fields];

/** A triangle mesh, whose triangles may share their vertices. */
export interface IndexedTriangles<Data> {
  /** Three floats for each vertex. */
  readonly positions: Data | readonly number[] | Interleaved<Data | readonly number[]>;
  /** Three vertex indices for each triangle. Without them, or with `null`, each three vertices are a triangle. */
  readonly indices?: Indices | null;
}

/**
 * The `out` of a bulk call. A struct takes an array for each field that you want, or one for all in order. One that
 * mixes floats and integers must have an array for each field, and so must any such struct inside it.
 */
export type ArrayOutput<Result> = [Result] extends [ItemArray]
  ? Result | Interleaved<Result>
  : | SomeOf<{ readonly [Name in keyof Result]: Result[Name] | Interleaved<Result[Name]> }>
    | ArrayOutput<Extract<Result[keyof Result], Float32Array | Float64Array>>;

/** A result in arrays that the library made, with `Floats` in place of each array of floats. */
export type Allocated<Result, Floats = Float32Array<ArrayBuffer>> = Result extends Float32Array | Float64Array
  ? Floats
  : Result extends Uint32Array
    ? Uint32Array<ArrayBuffer>
    : Result extends Int32Array
      ? Int32Array<ArrayBuffer>
      : Result extends Uint16Array
        ? never
        : { [Name in keyof Result]: Allocated<Result[Name], Floats> };

/** What a call gives: its `out` or, if that is left out or is an `undefined` before the options, what it makes. */
export type OutOr<Out, Made> = NoInfer<Out extends undefined ? Made : Out>;

/** Whether there is a Float64Array anywhere in an argument. */
type HasF64<Input> = Input extends Float64Array
  ? true
  : Input extends number | boolean | null | undefined | ArrayBufferView
    ? never
    : Input extends readonly (infer Item)[]
      ? HasF64<Item>
      : { [Name in keyof Input]-?: HasF64<Input[Name]> }[keyof Input];

/** What `bulk` allocates for those arguments: Float64Arrays if there is one among them, and else Float32Arrays. */
export type AllocatedFor<Result, Inputs> = Allocated<
  Result,
  [HasF64<Inputs>] extends [never] ? Float32Array<ArrayBuffer> : Float64Array<ArrayBuffer>
>;
