// Every hit of one ray. No hit narrows the search, so the kernel hands back each item that it cannot rule out.

import { ArrayCall } from '../../../arrays/call.ts';
import type { FloatArray, ItemArray } from '../../../arrays/packing.ts';
import { copyOf } from '../../../arrays/pieces.ts';
import { Ray } from '../../../arrays/signatures.generated.ts';
import { checkAttached, tagOf } from '../../../arrays/streams.ts';
import { checkRoom } from '../../../arrays/strides.ts';
import type { SomeOf } from '../../../arrays/types.ts';
import { mustBe } from '../../../core/describe.ts';
import { checkKeys } from '../../../core/options.ts';
import { F32_MAX } from '../../../math/constants.ts';
import { NO_HIT } from '../../../operations/raycast/description.ts';
import { describeIndices, forTree } from '../description.ts';
import { wantsNormals } from '../results.ts';
import type { Field } from './batch.ts';
import { FOUND_LENGTH, HANDS_BACK, INDEX, INSTANCE, KEY } from './exchange.ts';
import type { Item } from './item.ts';
import { HIT_WITH_NORMAL, NEAREST_HIT, RayQuery } from './raycast.ts';
import { copyRay, F32, F64, OTHER, PLAIN } from './single.ts';

const ALL_HITS = /* @__PURE__ */ describeIndices('raycastBvhAll', [{ name: 'ray', type: Ray }]);

/** Coincident instances of coincident triangles could fill any memory. */
const MOST_HITS = 2 ** 20;

/** An array for each field of the hits that you want. */
export type HitArrays<Hits> = SomeOf<{
  readonly [Name in keyof Hits]: Hits[Name] extends Uint32Array ? Uint32Array : FloatArray;
}>;

type Arrays = Readonly<Record<string, ItemArray | undefined>>;

/** Copies one ray in any of its forms, and gives the kinds of array that it was in. */
function readRay(ray: unknown, to: Float64Array): number {
  const storage = copyRay(ray, to);
  if (!(storage & OTHER)) return storage;
  const input = new ArrayCall('cpu', ALL_HITS, [ray, new Float64Array()], undefined).input(0);
  if (input.count !== 1) throw new RangeError(mustBe(input.label, ray, 'one ray'));
  to.set(copyOf(input, 0, 1).data);
  const { wide, precise } = new ArrayCall('cpu', ALL_HITS, [ray], undefined);
  return wide ? F64 : precise ? PLAIN : F32;
}

const overlap = (a: ItemArray, b: ItemArray): boolean =>
  a.buffer === b.buffer &&
  Math.max(a.byteOffset, b.byteOffset) < Math.min(a.byteOffset + a.byteLength, b.byteOffset + b.byteLength);

/** The fields that `out` has arrays for. */
function fieldsOf(out: Arrays, fields: readonly Field[]): Field[] {
  checkKeys(
    'raycastBvhAll: out',
    out,
    fields.map(({ name }) => name),
  );
  const wanted = fields.filter(({ name }) => out[name] !== undefined);
  if (wanted.length === 0)
    throw new TypeError(mustBe('raycastBvhAll: out', out, 'an object with an array for some field'));
  for (const { name, isFloat } of wanted) {
    const types = isFloat ? ['Float32Array', 'Float64Array'] : ['Uint32Array'];
    if (!types.includes(tagOf(out[name])!))
      throw new TypeError(mustBe(`raycastBvhAll: out.${name}`, out[name], `a ${types.join(' or a ')}`));
    checkAttached(out[name]!, `raycastBvhAll: out.${name}`);
    for (let i = 0; wanted[i].name !== name; i++)
      if (overlap(out[name]!, out[wanted[i].name]!))
        throw new RangeError(
          `raycastBvhAll: out.${name} overlaps out.${wanted[i].name}; it must be separate`,
        );
  }
  return wanted;
}

export class AllHitsQuery extends RayQuery {
  protected override readonly ownFlags = HANDS_BACK;
  /** The search's `found` for each hit, end to end. */
  #hits = new Float64Array(FOUND_LENGTH);
  #count = 0;

  list<Result>(ray: unknown, arrays: unknown): Result {
    const out = arrays as Arrays | undefined;
    const { tree, given } = this.search;
    const withNormals = wantsNormals(out);
    const all = forTree((withNormals ? HIT_WITH_NORMAL : NEAREST_HIT).fields, tree);
    const fields = out === undefined ? all : fieldsOf(out, all);
    const storage = readRay(ray, given);
    const wide = (storage & F64) !== 0 || tree.instances?.wide === true;
    this.#count = 0;
    this.run(wide || !(storage & F32) || fields.some(({ name }) => out?.[name] instanceof Float64Array));
    const order = this.#sort();
    for (const { name, width } of out ? fields : [])
      checkRoom(
        { label: `raycastBvhAll: out.${name}`, count: Math.floor(out![name]!.length / width) },
        order.length,
      );
    if (withNormals) for (const at of order) this.#addNormal(at);
    const result: Record<string, ItemArray> = {};
    for (const { name, place, width, isFloat } of fields) {
      const length = width * order.length;
      const Type = !isFloat ? Uint32Array : wide ? Float64Array : Float32Array;
      const array = (result[name] = out?.[name]!.subarray(0, length) ?? new Type(length));
      for (let i = 0, to = 0; i < order.length; i++)
        for (let k = 0; k < width; k++) array[to++] = this.#hits[order[i] + place + k];
    }
    return result as Result;
  }

  /** Where each hit is among `#hits`, by `t`, then instance, then index. */
  #sort(): number[] {
    const hits = this.#hits;
    const order: number[] = [];
    for (let i = 0; i < this.#count; i++) order.push(FOUND_LENGTH * i);
    if (order.length < 2) return order;
    return order.toSorted(
      (a, b) =>
        hits[a + KEY] - hits[b + KEY] ||
        hits[a + INSTANCE] - hits[b + INSTANCE] ||
        hits[a + INDEX] - hits[b + INDEX],
    );
  }

  #addNormal(at: number): void {
    const { found } = this.search;
    for (let k = 0; k < FOUND_LENGTH; k++) found[k] = this.#hits[at + k];
    this.hitNormal.find(this.search);
    this.#hits.set(found, at);
  }

  /** Decides an item as if it were the only one. */
  override test(item: Item): void {
    const { found } = this.search;
    this.startWalk();
    super.test(item);
    if (found[INDEX] === NO_HIT) return;
    const at = FOUND_LENGTH * this.#count++;
    if (this.#count > MOST_HITS)
      throw new RangeError(`raycastBvhAll: the ray has more than ${MOST_HITS} hits`);
    if (at === this.#hits.length) {
      const full = this.#hits;
      (this.#hits = new Float64Array(2 * at)).set(full);
    }
    for (let k = 0; k < FOUND_LENGTH; k++) this.#hits[at + k] = found[k];
    found[INDEX] = found[INSTANCE] = NO_HIT;
    found[KEY] = F32_MAX;
  }
}
