// A tree in one GPU buffer, and the WGSL that reads it.
//
// Addresses count vectors. Each tree starts with one vector that holds the addresses of its nodes, leaves, ids and
// instances, and its words follow. The tree that is searched comes first. If it is a tree of instances, their meshes
// come next, and then four vectors for each instance: the three rows of its matrix, and one that holds its mesh's
// address and whether the matrix is a mirror.

import type { Context } from '../../../compute/context.ts';
import { F32_MAX } from '../../../math/constants.ts';
import type { Snippet } from '../../../wgsl/snippet.ts';
import { BOXES, INDEX_BITS, LINKS, NODE_WORDS, SPHERES, TRIANGLES } from '../format.ts';
import { isMirrorAt } from '../space.ts';
import type { Instances, Tree } from '../tree.ts';

/** WGSL may not see an infinity, and reads `F32_MAX` as unbounded. */
const bounded = (value: number): number => Math.min(Math.max(value, -F32_MAX), F32_MAX);

/** The tree's words, with no infinity, and with the items that no ray or point can find marked as nowhere. */
function wordsOf({ kind, words: own, leaves, ids, leafCount }: Tree): Int32Array<ArrayBuffer> {
  const words = own.slice();
  const floats = new Float32Array(words.buffer);
  for (let at = 0; at < leaves; at++) if (at % NODE_WORDS < LINKS) floats[at] = bounded(floats[at]);
  for (let slot = 0; slot < 4 * leafCount && kind !== TRIANGLES; slot++) {
    for (let k = 0, at = leaves + (slot & ~3) * kind + (slot & 3); k < kind; k++, at += 4) {
      const isSound =
        kind === BOXES
          ? !Number.isNaN(floats[at])
          : k < SPHERES - 1
            ? Number.isFinite(floats[at])
            : floats[at] >= 0;
      if (!isSound) words[ids + slot] |= ~INDEX_BITS;
      floats[at] = isSound ? bounded(floats[at]) : 0;
    }
  }
  return words;
}

function tableOf(
  { meshes, meshOf, matrices }: Instances,
  addresses: ReadonlyMap<Tree, number>,
): Float32Array<ArrayBuffer> {
  const floats = new Float32Array(16 * meshOf.length);
  const words = new Uint32Array(floats.buffer);
  for (let i = 0, at = 0; i < meshOf.length; i++, at += 16) {
    for (let k = 0; k < 12; k++) floats[at + k] = bounded(matrices[at + 4 * (k & 3) + (k >> 2)]);
    words[at + 12] = addresses.get(meshes[meshOf[i]])!;
    words[at + 13] = Number(isMirrorAt(matrices, at));
  }
  return floats;
}

/** The most entries that a search of the tree adds to its stack. */
function stackDepthOf({ words }: Tree): number {
  const below = (node: number): number => {
    let most = 0;
    for (let at = NODE_WORDS * node + LINKS, end = at + 4; at < end; at++)
      if (words[at] > 0) most = Math.max(most, below(words[at]));
    return most + 3;
  };
  return below(0);
}

/** How a tree lies in a buffer. */
export interface TreeLayout {
  readonly bytes: number;
  /** The constants that shaders/operations/bvh.wgsl expects. */
  readonly constants: readonly Snippet[];
  /** Writes what has been refitted since `version`, which is 0 for a new buffer. */
  write(buffer: GPUBuffer, version: number): void;
}

function constantsOf(root: Tree): Snippet[] {
  const { instances } = root;
  const inMeshes = instances
    ? 3 + instances.meshes.reduce((deepest, mesh) => Math.max(deepest, stackDepthOf(mesh)), 0)
    : 0;
  const values = {
    _BVH_KIND: `${instances ? TRIANGLES : root.kind}u`,
    _BVH_INSTANCED: String(Boolean(instances)),
    // It is rounded up, so that trees of about one depth share their pipelines.
    _BVH_STACK: `${16 * Math.ceil((1 + stackDepthOf(root) + inMeshes) / 16)}u`,
  };
  return Object.entries(values).map(([name, value]) => ({
    name,
    code: `const ${name} = ${value};`,
    dependencies: [],
  }));
}

/** Throws unless the tree fits one binding. */
export function layOut({ device: { queue }, limits }: Context, root: Tree): TreeLayout {
  const { instances } = root;
  const addresses = new Map<Tree, number>();
  let table = 0;
  for (const tree of new Set([root, ...(instances?.meshes ?? [])])) {
    addresses.set(tree, table);
    table += 1 + tree.words.length / 4;
  }
  const bytes = 16 * (table + (instances ? 4 * root.count : 0));
  const most = Math.min(4 * limits.bindingWords, limits.bufferBytes);
  if (bytes > most)
    throw new RangeError(
      `createBvhCaster: the tree takes ${bytes} bytes; it must fit the ${most} that this device's maxStorageBufferBindingSize and maxBufferSize allow`,
    );
  return {
    bytes,
    constants: constantsOf(root),
    write(buffer, version) {
      for (const [tree, at] of addresses) {
        if (tree.version <= version) continue;
        const starts = Uint32Array.of(at + 1, at + 1 + tree.leaves / 4, at + 1 + tree.ids / 4, table);
        queue.writeBuffer(buffer, 16 * at, starts);
        queue.writeBuffer(buffer, 16 * (at + 1), wordsOf(tree));
      }
      if (instances && root.count > 0) queue.writeBuffer(buffer, 16 * table, tableOf(instances, addresses));
    },
  };
}
