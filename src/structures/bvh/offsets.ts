// How a tree lies in memory, in words of 32 bits. The kernels, the plain loops and the shaders all read this one layout.
//
// The nodes come first, then the leaves, then their ids. Every vector holds one number of four children or items.
//
// - A node has the low x, y and z of its children's boxes, then the high ones, their links, and the range of the
//   leaves below it. Node 0 is the root, and a child comes after its parent.
// - A link is a node's index, the complement of a leaf's index, or 0 for no child.
// - A leaf has a vector for each float of its items, and one of ids. An id is an item's index. Its sign bit is set if
//   the item is nowhere, as an empty box is, and an unused lane has all its bits set.

/** The children of a node, the items of a leaf, and the words of a vector. */
export const LANES = 4;
/** The words of four points: their x, then their y, then their z. A leaf of triangles has three such corners. */
export const POINT_WORDS = 3 * LANES;

export const NODE_WORDS = 32;
/** Where the high corners of four boxes start, after their low ones, in a node and in a leaf of boxes. */
export const HIGH = POINT_WORDS;
export const LINKS = 2 * POINT_WORDS;
export const FIRST_LEAF = LINKS + LANES;
export const END_LEAF = FIRST_LEAF + 1;
/** The words from `LINKS` to the end of a node, which are all that a build decides about it. */
export const LINK_WORDS = NODE_WORDS - LINKS;
/** Where the radii are in a leaf of spheres, after the centers. */
export const RADIUS = POINT_WORDS;

/** The bits of an id that hold the item's index. */
export const INDEX_BITS = 0x7fffffff;

/** The most nodes on the way from the root to a leaf. A search then has at most three times that, and one, pending. */
export const MOST_LEVELS = 21;

// A kind of item is known by its number of floats.
export const SPHERES = 4;
export const BOXES = 6;
export const TRIANGLES = 9;
