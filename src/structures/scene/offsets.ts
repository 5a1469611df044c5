// A scene's layout, for TypeScript, AssemblyScript and WGSL.

/** Ids come in runs of this many, so that one word has a bit for each. */
export const RUN = 32;
export const MAX_LEVELS = 8;

// An instance's record, in words. `INSTANCE` in records.ts is the struct that shaders see.
export const CELL = 0;
export const MESH = 3;
export const OFFSET = 4;
export const RADIUS = 7;
export const ROTATION = 8;
export const SCALE = 12;
export const DATA = 15;
export const STRIDE = 16;

// The parts of an instance that an edit can change.
export const POSITION_CHANGED = 1;
export const ROTATION_CHANGED = 2;
export const SCALE_CHANGED = 4;
export const DATA_CHANGED = 8;
export const ADDED_OR_REMOVED = 16;
export const ALL_CHANGED = 31;

// An edit's key: its id in the low bits, then its changed parts, and then whether the id is in use.
export const ID_BITS = 24;
export const KEY_IN_USE = (ALL_CHANGED + 1) << ID_BITS;

// A mesh's row for the SIMD cull, in steps of 8 bytes. Its first draw and its count of levels are u32, and the rest are
// f64. The least sizes of the levels that it lacks are 0.
export const ROW_CENTER = 0;
export const ROW_FIRST_DRAW = 3;
export const ROW_LEVEL_COUNT = 4;
export const ROW_MIN_SIZES = 6;
export const ROW_NUMBERS = ROW_MIN_SIZES + MAX_LEVELS;

// A view for the SIMD cull, in f64. The eye is relative to the origin.
export const VIEW_PLANES = 0;
export const VIEW_ORIGIN = 24;
export const VIEW_EYE = 27;
export const VIEW_SORT_AXIS = 30;
export const VIEW_MAGNIFICATION = 33;
export const VIEW_CELL_SIZE = 34;
export const VIEW_NUMBERS = 35;

// A chunk of the GPU's cull, in words: up to a run's worth of one mesh's ids, which ascend.
export const CHUNK_MESH = 0;
/** The run that all the ids are in, or `SCATTERED`. */
export const CHUNK_RUN = 1;
/** A bit for each id. It stands for a place in the run or, if the ids are scattered, a place in `CHUNK_IDS`. */
export const CHUNK_BITS = 2;
export const CHUNK_IDS = 3;
export const CHUNK_WORDS = CHUNK_IDS + RUN;
/** It is past the last run of the largest scene. */
export const SCATTERED = 1 << ID_BITS;

// A chunk on its way to the GPU: its words, and then its index.
export const PATCH_TARGET = CHUNK_WORDS;
export const PATCH_WORDS = PATCH_TARGET + 1;

// The index of a table of chunks, in words.
export const INDEX_COUNT = 0;
/** 1 once another table has replaced this one. */
export const INDEX_RETIRED = 1;
/** For each mesh, where its chunks start in their order. Then comes the end of the last mesh's. */
export const INDEX_MESH_STARTS = 2;

// A draw's arguments, in words: those of `drawIndexedIndirect`, and then its count before that was limited.
export const ARGUMENT_INSTANCE_COUNT = 1;
export const ARGUMENT_VISIBLE = 5;
export const ARGUMENT_WORDS = 6;

/** The views of one pass of the GPU's cull. Their parameters fill most of a page. */
export const MOST_VIEWS = 16;
