// How a grid lies in its buffer, in words of 32 bits. The kernels that build it and the users' shaders read this one layout.
//
// A header comes first, then an entry for each point that there is room for, and then the table.
//
// - An entry is a vector: a point's x, y and z, and then its index, with the tag of its row in the bits above.
//   The entries are in order of their buckets and then of their indices. Points that are not finite come last.
// - The table has the first entry of each bucket, and then the end of the last. Its first word is always 0.

export const VECTOR_WORDS = 4;

/** A float: the power of two that takes a coordinate to steps. */
export const SCALE = 0;
/** The width of a cell, in those steps. */
export const CELL_STEPS = 1;
/** A float. */
export const RADIUS = 2;
/** The number of entries. */
export const COUNT = 3;
/** A power of two, or 0 before the first build. */
export const BUCKETS = 4;
/** Where the table starts. */
export const TABLE = 5;
export const HEADER_WORDS = 2 * VECTOR_WORDS;

export const INDEX_BITS = 28;

/** The table has at least this many buckets for each point, so that few cells share one. */
export const BUCKETS_PER_POINT = 2;
/** With fewer, the three cells of a row could share a bucket, and a search would meet its points twice. */
export const LEAST_BUCKETS = 4;
