// A tree in one GPU buffer, as shaders/operations/bvh.wgsl reads it.
//
// Addresses count vectors. Each tree has a header, with the addresses of its leaves, of its ids, of the instances and of
// their masks, and then room for its words however it is linked. The tree that is searched comes first. If it is a tree of
// instances, their meshes come next, then the instances, and then a word for each one's mask. The last vector is spare:
// copies.ts counts submits there.

import { type Context, mostBoundBytes } from '../../../compute/context.ts';
import { F32_MAX } from '../../../math/constants.ts';
import { isMirror } from '../../../math/internal/matrix.ts';
import {
  BUFFER_HEADER_VECTORS,
  HIGH,
  INSTANCE_MESH_LANE,
  INSTANCE_REST_VECTOR,
  INSTANCE_VECTORS,
  LANES,
  LINKS,
  NODE_WORDS,
  TRIANGLES,
} from '../offsets.ts';
import type { Changes, Instances, Tree } from '../tree.ts';

const WORD_BYTES = 4;
const VECTOR_BYTES = LANES * WORD_BYTES;
const INSTANCE_WORDS = LANES * INSTANCE_VECTORS;
const INSTANCE_REST = LANES * INSTANCE_REST_VECTOR;
const MATRIX_FLOATS = 16;

/** How many nodes, leaves or instances are converted and written at once. */
const BATCH = 2048;
/** A write costs about as much as converting this many, so a smaller gap between two changes is written too. */
const LONGEST_GAP = 16;

const floats = /* @__PURE__ */ new Float32Array(BATCH * NODE_WORDS);
const words = /* @__PURE__ */ new Int32Array(floats.buffer);
const matrix = /* @__PURE__ */ new Float64Array(MATRIX_FLOATS);

/** WGSL may not see an infinity, and reads `F32_MAX` as unbounded. */
const bounded = (value: number): number => (value > F32_MAX ? F32_MAX : value < -F32_MAX ? -F32_MAX : value);

/** Calls `write` for batches that cover the indices, or else everything below `count`. */
function inBatches(
  indices: readonly number[] | undefined,
  count: number,
  write: (first: number, end: number) => void,
): void {
  if (!indices) {
    for (let first = 0; first < count; first += BATCH) write(first, Math.min(first + BATCH, count));
    return;
  }
  const sorted = Uint32Array.from(indices).sort();
  for (let i = 0; i < sorted.length;) {
    const first = sorted[i++];
    while (i < sorted.length && sorted[i] - sorted[i - 1] <= LONGEST_GAP && sorted[i] - first < BATCH) i++;
    write(first, sorted[i - 1] + 1);
  }
}

/** Converts nodes. A child with an empty box is unlinked, so that no search has to test for one. */
function stageNodes(tree: Tree, first: number, end: number): void {
  words.set(tree.words.subarray(NODE_WORDS * first, NODE_WORDS * end));
  for (let node = 0; node < NODE_WORDS * (end - first); node += NODE_WORDS) {
    for (let at = node; at < node + LINKS; at++) floats[at] = bounded(floats[at]);
    for (let at = node; at < node + LANES; at++) if (floats[at] > floats[at + HIGH]) words[at + LINKS] = 0;
  }
}

function stageInstance(matrices: Instances['matrices'], instance: number, mesh: number, at: number): void {
  for (let k = 0; k < MATRIX_FLOATS; k++) matrix[k] = matrices[MATRIX_FLOATS * instance + k];
  for (let row = 0; row < 3; row++) {
    for (let column = 0; column < 4; column++)
      floats[at + LANES * row + column] = bounded(matrix[4 * column + row]);
    const translation = bounded(matrix[12 + row]);
    floats[at + INSTANCE_REST + row] = translation - Math.fround(translation);
  }
  words[at + INSTANCE_REST + INSTANCE_MESH_LANE] = 2 * mesh + Number(isMirror(matrix, 4));
}

export class Uploader {
  /** The size of a buffer. */
  readonly bytes: number;
  /** Where its spare vector is. */
  readonly spareByte: number;
  readonly #queue: GPUQueue;
  readonly #root: Tree;
  /** The address of each tree's header. */
  readonly #trees = new Map<Tree, number>();
  readonly #instances: number;
  readonly #masks: number;

  /** Throws unless the tree fits one binding. */
  constructor(context: Context, root: Tree) {
    this.#queue = context.device.queue;
    this.#root = root;
    let address = 0;
    for (const tree of new Set([root, ...(root.instances?.meshes ?? [])])) {
      this.#trees.set(tree, address);
      address += BUFFER_HEADER_VECTORS + tree.room / LANES;
    }
    this.#instances = address;
    const placed = root.instances ? root.count : 0;
    this.#masks = address + INSTANCE_VECTORS * placed;
    this.spareByte = VECTOR_BYTES * (this.#masks + Math.ceil(placed / LANES));
    this.bytes = this.spareByte + VECTOR_BYTES;
    const most = mostBoundBytes(context.device);
    if (this.bytes > most)
      throw new RangeError(
        `createBvhCaster: the tree takes ${this.bytes} bytes; it must fit the ${most} that this device's maxStorageBufferBindingSize and maxBufferSize allow`,
      );
  }

  /** Writes what has changed since `version`, which is 0 for a new buffer. */
  write(buffer: GPUBuffer, version: number): void {
    const root = this.#root;
    if (root.version <= version) return;
    const changes = root.instances?.changesSince(version);
    for (const tree of this.#trees.keys())
      if (tree.version > version) this.#writeTree(buffer, tree, tree === root ? changes : undefined);
    if (root.instances) this.#writeInstances(buffer, root.instances, changes);
  }

  #writeTree(buffer: GPUBuffer, tree: Tree, changes: Changes | undefined): void {
    const header = this.#trees.get(tree)!;
    const start = header + BUFFER_HEADER_VECTORS;
    const put = (word: number, length: number, from = tree.words, first = word): void =>
      this.#queue.writeBuffer(buffer, VECTOR_BYTES * start + WORD_BYTES * word, from, first, length);
    this.#queue.writeBuffer(
      buffer,
      VECTOR_BYTES * header,
      Uint32Array.of(start + tree.leaves / LANES, start + tree.ids / LANES, this.#instances, this.#masks),
    );
    inBatches(changes?.nodes, tree.nodeCount, (first, end) => {
      stageNodes(tree, first, end);
      put(NODE_WORDS * first, NODE_WORDS * (end - first), words, 0);
    });
    inBatches(changes?.leaves, tree.leafCount, (first, end) => {
      const at = tree.leaves + LANES * tree.kind * first;
      const length = LANES * tree.kind * (end - first);
      put(tree.ids + LANES * first, LANES * (end - first));
      // A triangle with an infinity in it is nowhere, and is never read.
      if (tree.kind === TRIANGLES) return put(at, length);
      for (let k = 0; k < length; k++) floats[k] = bounded(tree.floats[at + k]);
      put(at, length, words, 0);
    });
  }

  #writeInstances(
    buffer: GPUBuffer,
    { meshes, meshOf, matrices, masks }: Instances,
    changes: Changes | undefined,
  ): void {
    inBatches(changes?.instances, meshOf.length, (first, end) => {
      for (let i = first; i < end; i++)
        stageInstance(matrices, i, this.#trees.get(meshes[meshOf[i]])!, INSTANCE_WORDS * (i - first));
      const byte = VECTOR_BYTES * this.#instances + WORD_BYTES * INSTANCE_WORDS * first;
      this.#queue.writeBuffer(buffer, byte, words, 0, INSTANCE_WORDS * (end - first));
      this.#queue.writeBuffer(
        buffer,
        VECTOR_BYTES * this.#masks + WORD_BYTES * first,
        masks,
        first,
        end - first,
      );
    });
  }
}
