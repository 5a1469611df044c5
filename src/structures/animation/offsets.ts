// The layouts that TypeScript, the SIMD kernels and the shaders share. Offsets and sizes are in 32-bit words.

/** A joint's value in a clip takes a whole vector, so that it is one load. Morph weights share theirs, a word each. */
export const VECTOR_WORDS = 4;

// A clip's table starts with a channel for each joint's rotation, then for each translation, then for each scale,
// and then for each morph weight. The words that a channel or a timeline points to are counted from the start of the table.

export const CHANNEL_INTERPOLATION = 0;
/** Where its timeline is. */
export const CHANNEL_TIMELINE = 1;
/** Where the value of its first key is. A spline's in-tangent is the vector before, and its out-tangent the one after. */
export const CHANNEL_VALUE = 2;
export const CHANNEL_WORDS = VECTOR_WORDS;

// The interpolations.

export const STEP = 0;
export const LINEAR = 1;
export const CUBIC = 2;
export const CONSTANT = 3;

// Channels with the same times share a timeline, so a time's key is found once for them all. Their values lie in a row
// for each key, so a pose reads two runs of memory however long the clip is.

export const TIMELINE_KEYS = 0;
/** From one key's row to the next. */
export const TIMELINE_ROW_WORDS = 1;
/** An f32. The time from the first key to the last is cut into equal cells, which shorten the search for a key. */
export const TIMELINE_CELLS_PER_SECOND = 2;
/** How many keys, from a cell's own on, must be searched for a time in that cell. */
export const TIMELINE_SEARCH_KEYS = 3;
/** An f32 for each key, and then the key of each cell. */
export const TIMELINE_TIMES = 4;
export const CELLS_PER_KEY = 2;

// The sampler's working space, for one path of a piece of a crowd. It fits the window.

export const SAMPLE_MOST_CHARACTERS = 256;
/** The most joints of all those characters together. */
export const SAMPLE_MOST_JOINTS = 2048;

/** An f32 for each character. */
export const SAMPLE_TIMES = 0;
/** The two rows that each character's time is between, in bytes from the timeline's first row. */
export const SAMPLE_ROWS = SAMPLE_TIMES + SAMPLE_MOST_CHARACTERS;
export const SAMPLE_NEXT_ROWS = SAMPLE_ROWS + SAMPLE_MOST_CHARACTERS;
/** The seconds from the one row to the other, and the fraction of them that has passed. */
export const SAMPLE_SPANS = SAMPLE_NEXT_ROWS + SAMPLE_MOST_CHARACTERS;
export const SAMPLE_FRACTIONS = SAMPLE_SPANS + SAMPLE_MOST_CHARACTERS;
/** The two rotations that each character's slerp is between. */
export const SAMPLE_STARTS = SAMPLE_FRACTIONS + SAMPLE_MOST_CHARACTERS;
export const SAMPLE_ENDS = SAMPLE_STARTS + VECTOR_WORDS * SAMPLE_MOST_CHARACTERS;
/** The results, packed, character after character. */
export const SAMPLE_VALUES = SAMPLE_ENDS + VECTOR_WORDS * SAMPLE_MOST_CHARACTERS;

// Skinning reads a table with an entry for each joint. It is a matrix, or else a matrix that is split in two: a dual
// quaternion, and the three columns of a stretch.

export const MATRIX_WORDS = 16;
export const SPLIT_REAL = 0;
export const SPLIT_DUAL = SPLIT_REAL + VECTOR_WORDS;
export const SPLIT_STRETCH = SPLIT_DUAL + VECTOR_WORDS;
export const SPLIT_WORDS = SPLIT_STRETCH + 3 * VECTOR_WORDS;

/** A set of a vertex's influences is four fractions, and where their entries are, in bytes. All its fractions sum to 1. */
export const INFLUENCE_FRACTIONS = 0;
export const INFLUENCE_ENTRIES = INFLUENCE_FRACTIONS + VECTOR_WORDS;
export const INFLUENCE_WORDS = INFLUENCE_ENTRIES + VECTOR_WORDS;

/** How many clips one character of a crowd can blend, when each was started before the last had faded in. */
export const MOST_PLAYS = 4;
