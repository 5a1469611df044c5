// How a tree lies in memory, in words of 32 bits. The kernels, the plain loops and the shaders all read this one layout.
//
// The nodes come first, then the leaves, then their ids. Every vector holds one number of four children or items.
//
// - A node has the low x, y and z of its children's boxes, then the high ones, their links, the range of the
//   leaves below it, and its cost. Node 0 is the root, and a child comes after its parent.
// - A link is a node's index, the complement of a leaf's index, or 0 for no child.
// - A leaf has a vector for each float of its items, and one of ids. An id is an item's index. Its sign bit is set if
//   the item is nowhere, as an empty box and one with a NaN are, and an unused lane has all its bits set.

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
/** The words from `LINKS` on that a build decides: the links and the range of leaves. */
export const LINK_WORDS = END_LEAF + 1 - LINKS;
/** A float: how many nodes and leaves a search that reaches this node can expect to visit from here on. */
export const COST = END_LEAF + 1;
/** Where the radii are in a leaf of spheres, after the centers. */
export const RADIUS = POINT_WORDS;

/** The bits of an id that hold the item's index. */
export const INDEX_BITS = 0x7fffffff;
/** The id of an unused lane. */
export const UNUSED = -1;

/** The most nodes on the way from the root to a leaf. A search then has at most three times that, and one, pending. */
export const MOST_LEVELS = 21;

// A kind of item is known by its number of floats.
export const SPHERES = 4;
export const BOXES = 6;
export const TRIANGLES = 9;

// In Wasm memory, a header comes before the nodes. It has the kind of the items, and the byte addresses of the rest.
export const HEADER_KIND = 0;
export const HEADER_LEAVES = 1;
export const HEADER_IDS = 2;
export const HEADER_MARKS = 3;
export const HEADER_GROUPS = 4;
export const HEADER_COUNT = 5;
export const HEADER_WORDS = NODE_WORDS;

/**
 * A query that lists items sets a bit for each, and so finds them in ascending order with no sort. A byte for each group
 * of this many says whether any of them is set, so that a short list costs little in a large tree.
 */
export const GROUP_ITEMS = 512;

// In a GPU buffer, the header is one vector, and gpu/upload.ts says what comes after the trees.
export const BUFFER_HEADER_VECTORS = 1;
/**
 * An instance has a vector for each of the first three rows of its matrix. The rest is one more: what f32 drops from the
 * translation, and then twice its mesh's address, plus one if the matrix is a mirror.
 */
export const INSTANCE_VECTORS = 4;
export const INSTANCE_REST_VECTOR = 3;
export const INSTANCE_MESH_LANE = 3;

/** The index that a search on the GPU gives if its loop was cut off, as lavapipe does after 65,535 turns. */
export const UNFINISHED = 0xfffffffe;
