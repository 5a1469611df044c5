// Which three.js the adapter has been given.

import { REVISION } from 'three/webgpu';
import { faultInVersion } from '../peers.ts';

/** The newest revision that the tests run on. */
export const NEWEST_TESTED = 188;

/** three.js's revision, which is 188 for both 0.188.0 and "188dev". */
export const revision = (): number => parseInt(REVISION, 10);

/** What to tell the user if three.js is too old for the adapter. */
export const VERSION_FAULT: string | undefined = /* @__PURE__ */ faultInVersion(
  'three',
  `0.${/* @__PURE__ */ revision()}.0`,
);

export const FROM_SECOND_COPY =
  'comes from a second copy of three.js; have your project and twinmath import the same one ("npm ls three" lists them)';
