// What sphereOfPoints keeps in the window for its kernels, as addresses. The 66 directions are 33 opposite pairs.

export const PAIRS = 33;
/** A column has a float for each pair, and zeros up to a whole number of vectors. */
export const COLUMN_BYTES = 4 * 36;

/** The x, y and z of each pair's first direction, and a 1 for each pair. */
export const DIRECTION_X = 0;
export const DIRECTION_Y = DIRECTION_X + COLUMN_BYTES;
export const DIRECTION_Z = DIRECTION_Y + COLUMN_BYTES;
export const IS_PAIR = DIRECTION_Z + COLUMN_BYTES;
/** How far the points extend along each pair's first direction, and along its second. */
export const AHEAD = IS_PAIR + COLUMN_BYTES;
export const BEHIND = AHEAD + COLUMN_BYTES;
/** Three floats: the result of `refineCenter`. */
export const CENTER = BEHIND + COLUMN_BYTES;
/** From here to `WINDOW_START`, a kernel keeps what it likes. */
export const SPARE = CENTER + 16;

/** The steps of the descent. The first has this sharpness, and each of the others has 2 more. */
export const STEPS = 24;
export const FIRST_SHARPNESS = 8;
/** It keeps the descent from dividing by zero, where all the points are one. */
export const LEAST_GAP = 1e-30;
