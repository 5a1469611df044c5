// The triangles of two meshes that touch. A walk in f32 rules out nearly all pairs, and f64 decides the rest.

import { ArrayCall } from '../../../../arrays/call.ts';
import type { FloatArray } from '../../../../arrays/packing.ts';
import { copyOf } from '../../../../arrays/pieces.ts';
import { type KernelFunction, WINDOW_START, type Workspace } from '../../../../bulk/workspace.ts';
import { mat4x4f, u32 } from '../../../../layout/primitives.ts';
import { triangleIntersectsTriangle } from '../../../../math/triangle.ts';
import type { ReadonlyMat4 } from '../../../../math/types.ts';
import { LANES, LINKS, NODE_WORDS, TRIANGLES } from '../../offsets.ts';
import { meshTreeOf, type Tree } from '../../tree.ts';
import type { Bvh } from '../../types.ts';
import { GIVEN, MATRIX, ROWS } from '../exchange.ts';
import { Item } from '../item.ts';
import { isHidden, isWithinKernelRange } from '../matrices.ts';
import { sortedPairs } from './pair-list.ts';
import { type Meeter, PairWalk, type TreePair } from './pair-walk.ts';
import { PlainMeeter } from './plain-meeter.ts';
import { checkAffine } from '../placements.ts';
import { meetMeshes } from '../simd.generated.ts';

type Meshes = Required<TreePair>;

/** Deciding this many takes about a second. */
const MOST_PAIRS = 2 ** 22;
const LEAF_WORDS = LANES * TRIANGLES;
/** Where the kernel finds b's node or leaf, in bytes. */
const COPY_AT = WINDOW_START + 8 * ROWS;

/** It copies only the nodes and leaves of b that the walk reaches, so it is as quick wherever b is. */
class SimdMeeter implements Meeter {
  readonly #address: number;
  readonly #b: Tree;
  readonly #kernel: KernelFunction;
  readonly #window: Uint32Array;
  #copied: number | undefined;

  constructor({ a, b, bToA }: Meshes, workspace: Workspace) {
    this.#address = a.address;
    this.#b = b;
    this.#kernel = workspace.load(meetMeshes);
    this.#window = workspace.words;
    a.exchange.fill(0, GIVEN, GIVEN + 3).set(bToA, MATRIX);
  }

  meet(linkA: number, linkB: number): number {
    if (linkB !== this.#copied) {
      const { leaves, ids } = this.#b;
      this.#copied = linkB;
      if (linkB >= 0) this.#copy(NODE_WORDS * linkB, 0, LINKS);
      else {
        this.#copy(leaves + LEAF_WORDS * ~linkB, 0, LEAF_WORDS);
        this.#copy(ids + LANES * ~linkB, LEAF_WORDS, LANES);
      }
    }
    return this.#kernel(this.#address, linkA, linkB, COPY_AT);
  }

  #copy(from: number, to: number, length: number): void {
    const { words } = this.#b;
    const window = this.#window;
    for (let k = 0; k < length; k++) window[COPY_AT / 4 + to + k] = words[from + k];
  }
}

function readMeshes(name: string, a: Bvh, b: Bvh, bToA: unknown): Meshes {
  const trees = { a: meshTreeOf(name, a, 'a'), b: meshTreeOf(name, b, 'b') };
  const parameters = [{ name: 'bToA', type: mat4x4f }];
  const matrix = new ArrayCall('cpu', { name, parameters, result: u32 }, [bToA], undefined).input(0);
  if (matrix.count !== 1)
    throw new RangeError(`${matrix.label} has ${matrix.count} matrices; it must be one`);
  checkAffine(matrix);
  return { ...trees, bToA: new Float64Array(copyOf(matrix, 0, 1).data) };
}

/** Shows `take` the indices of each pair that touches, until it gives true. Gives whether it did. */
function findContacts(meshes: Meshes, take: (indexA: number, indexB: number) => boolean): boolean {
  const { a, b, bToA } = meshes;
  if (isHidden(bToA, 0)) return false;
  const meeter =
    a.workspace && isWithinKernelRange(b.bounds, bToA, 0)
      ? new SimdMeeter(meshes, a.workspace)
      : new PlainMeeter(meshes);
  const [first, second] = [new Item(), new Item()];
  return new PairWalk(meshes, meeter, (slotA, slotB) => {
    const p = first.load(a, slotA).corners;
    const q = second.load(b, slotB, bToA).corners;
    return triangleIntersectsTriangle(p[0], p[1], p[2], q[0], q[1], q[2]) && take(first.index, second.index);
  }).run();
}

/**
 * All the pairs of triangles that touch between two meshes, as `[i, j, i, j, …]` with `i` in `a` and `j` in `b`, in
 * ascending order. They are those of `triangleIntersectsTriangle`, once the affine matrix `bToA` has brought `b` into
 * `a`'s space. A matrix that is not finite, or scales all three axes to zero, hides `b`. With `out`, which needs room
 * for the pairs, the result is a view of its start. It throws past 2^22 pairs.
 */
export function intersectBvhs(
  a: Bvh,
  b: Bvh,
  bToA: ReadonlyMat4 | FloatArray,
  out?: Uint32Array,
): Uint32Array {
  const meshes = readMeshes('intersectBvhs', a, b, bToA);
  const request = { operation: 'intersectBvhs', limit: MOST_PAIRS, count: Math.max(a.count, b.count), out };
  return sortedPairs(request, (pairs) =>
    findContacts(meshes, (indexA, indexB) => {
      pairs.add(indexA, indexB);
      return false;
    }),
  );
}

/** Whether `intersectBvhs` would find any pair. It stops at the first. */
export function intersectBvhsAny(a: Bvh, b: Bvh, bToA: ReadonlyMat4 | FloatArray): boolean {
  return findContacts(readMeshes('intersectBvhsAny', a, b, bToA), () => true);
}
