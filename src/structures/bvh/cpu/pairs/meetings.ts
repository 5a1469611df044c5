// Which of four things meet which of four others, as 16 bits: a row of four for each lane of the one, with a column for
// each lane of the other. JavaScript and the kernels both import this file, so it holds only plain numbers.

export const FIRST_ROW = 0x000f;
export const FIRST_COLUMN = 0x1111;
/** Where four things meet themselves: each with itself, and each with those after it. */
export const DIAGONAL = 0x8421;
export const ABOVE_DIAGONAL = 0x08ce;
