export const DEFAULT_SEED = 1;
export const DEFAULT_CASES = 4096;
