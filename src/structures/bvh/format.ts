// How a tree lies in memory. The kernels, the plain loops and the shaders all read this one layout.
//
// The nodes come first, then the leaves, then their ids. Every vector holds one number of four children or items.
//
// - A node has the low x, y and z of its children's boxes, then the high ones, their links, and the range of the
//   leaves below it. Node 0 is the root, and a child comes after its parent.
// - A link is a node's index, the complement of a leaf's index, or 0 for no child.
// - A leaf has a vector for each float of its items, and one of ids. An id is an item's index. Its sign bit is set if
//   the item is nowhere, as an empty box is, and an unused lane has all its bits set.

export const NODE_WORDS = 32;
export const LINKS = 24;
/** The words from `LINKS` to the end of a node, which are all that a build decides about it. */
export const LINK_WORDS = 8;
export const INDEX_BITS = 0x7fffffff;

/** The most nodes on the way from the root to a leaf. A search then has at most three times that, and one, pending. */
export const MOST_LEVELS = 21;
/** A build of this many stays within the 2 GiB that kernels can address. */
export const MOST_ITEMS = 2 ** 24;

/** A kind of item is known by its number of floats. */
export const SPHERES = 4;
export const BOXES = 6;
export const TRIANGLES = 9;
export type Kind = typeof SPHERES | typeof BOXES | typeof TRIANGLES;

/** The kernels' squares and products cannot overflow below this. Queries past it take the plain loops, in f64. */
export const KERNEL_RANGE = 2 ** 59;
