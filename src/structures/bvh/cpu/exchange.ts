// What JavaScript and the search's kernels hand each other. Both import this file, so it holds only plain numbers.
// The exchange is the window of the tree's workspace, as f64. These are places in it.

// The best answer so far.
/** What the query minimises: a `t` or a distance. */
export const KEY = 0;
export const INDEX = 1;
export const INSTANCE = 2;
/** What is here and in the next two places depends on the query. */
export const DETAIL = 3;
export const HIT_U = DETAIL;
export const HIT_V = DETAIL + 1;
/** Where the item that a ray has hit is in its tree, from which its normal can be found. */
export const SLOT = DETAIL + 2;
/** 1 if a ray that stops at any hit has found one, and else 0. */
export const HIT_ANY = DETAIL;
/** The nearest point, or that of a contact. */
export const FOUND_POINT = DETAIL;
/** The address at which a kernel's list of pairs starts. */
export const LIST_START = DETAIL;
/** Only JavaScript finds normals, so the kernels' answers end here. */
export const NORMAL = DETAIL + 3;
export const FOUND_LENGTH = NORMAL + 3;

/** The instance whose mesh is being searched. */
export const ENTERED = FOUND_LENGTH;
/** A kernel adds the nodes and leaves that it visits to this. */
export const VISITS = ENTERED + 1;
/** How many entries a kernel left on its stack. It goes on from those, or from the root if there are none. */
export const PENDING = VISITS + 1;
/** The query's own numbers. All but a cull's start with a point, which is its origin. */
export const GIVEN = PENDING + 1;
export const GIVEN_LENGTH = 24;
/** The matrix of the entered instance, with `PLACED`. */
export const MATRIX = GIVEN + GIVEN_LENGTH;
/** Many rays, past all that a search uses. Each one's answer takes its place. */
export const ROWS = 1536;

// Places among a query's own numbers, after its origin.
export const DIRECTION = 3;
export const T_MIN = 6;
export const T_MAX = 7;
export const RAY_LENGTH = 8;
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
/** The kernel neither decides nor marks an item, and hands back all that it cannot rule out. */
export const HANDS_BACK = 64;

/** What a kernel gives, in place of an item's slot, when the search is over. */
export const FINISHED = -1;

/** The kernels' squares and products cannot overflow below this, which is 2^59. Past it, f64 decides. */
export const KERNEL_RANGE = 576460752303423488.0;

/** A build's record of an item, in words: its low corner and its id, then its high corner and its Morton code. */
export const RECORD_WORDS = 8;
