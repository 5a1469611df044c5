// A map is described by the signature of the function that it calls.

import type { Sample } from '../../arrays/operation.ts';
import { quatRotateVec3 } from '../../arrays/signatures.generated.ts';

export const samples: readonly Sample[] = [
  { operation: quatRotateVec3, args: (count, floats) => [[0.2, 0.4, 0.4, 0.8], floats(3 * count)] },
];
