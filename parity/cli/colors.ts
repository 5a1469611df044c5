import picocolors from 'picocolors';

/** Colours for standard output, if it is a terminal that wants them. */
export const colors = picocolors.createColors(process.stdout.isTTY === true && picocolors.isColorSupported);
