// What JavaScript and the search's kernels hand each other. Both import this file, so it holds only plain numbers.

/** The byte address of the exchange, which is at the start of a workspace's window. It holds f64. */
export const EXCHANGE = 8192;

// The best answer so far.
/** What the query minimises: a `t` or a distance. */
export const KEY = 0;
export const INDEX = 1;
export const INSTANCE = 2;
/** A ray's `u` and `v`, or a point and then a normal. */
export const DETAIL = 3;
export const NORMAL = DETAIL + 3;
export const FOUND_LENGTH = NORMAL + 3;

/** The instance whose mesh is being searched. */
export const ENTERED = FOUND_LENGTH;
/** How many nodes and leaves the kernel visited. */
export const VISITS = ENTERED + 1;
/** The query's own numbers. All but a cull's start with a point, which is its origin. */
export const GIVEN = VISITS + 1;
export const GIVEN_LENGTH = 24;
/** The matrix of the entered instance, with `PLACED`. */
export const MATRIX = GIVEN + GIVEN_LENGTH;
export const EXCHANGE_LENGTH = MATRIX + 16;

// Places among a query's own numbers, after its origin.
export const DIRECTION = 3;
export const T_MIN = 6;
export const T_MAX = 7;
export const CAPSULE_END = 3;
export const CAPSULE_RADIUS = 6;
export const MOTION = 7;
export const BOX_MIN = 3;
export const BOX_MAX = 6;

// The flags of a search.
export const STOPS_AT_ANY = 1;
export const FRONT_ONLY = 2;
/** Hits tie if their `t` round to the same f32. */
export const ROUND_TO_F32 = 4;
/** The tree's items are the boxes of instances, for JavaScript to enter. */
export const OF_INSTANCES = 8;
/** The tree is a mesh under `MATRIX`, and the query is in world space. */
export const PLACED = 16;
/** That matrix puts the triangles' corners in the other order. */
export const MIRRORED = 32;
/** Go on from the item that the last call gave. */
export const RESUME = 64;

/** What a kernel gives, in place of an item's slot, when the search is over. */
export const FINISHED = -1;

/** The kernels' squares and products cannot overflow below this, which is 2^59. Past it, f64 decides. */
export const KERNEL_RANGE = 576460752303423488.0;

// A build's record of an item, in words: its low corner and its id, then its high corner and its Morton code.
export const RECORD_WORDS = 8;
