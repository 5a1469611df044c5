import { REVISION } from 'three/webgpu';
import { faultInVersion } from '../peers.ts';

/** three.js's revision, which is 188 for both 0.188.0 and "188dev". */
export const revision = (): number => parseInt(REVISION, 10);

/** What to tell the user if three.js is too old for the adapter. */
export const VERSION_FAULT: string | undefined = /* @__PURE__ */ faultInVersion(
  'three',
  `0.${/* @__PURE__ */ revision()}.0`,
);
