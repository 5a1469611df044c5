import type { Mirror } from './mirror.ts';
import { mirrors } from './mirrors.generated.ts';
import { operations } from './operations/index.ts';
import type { Operation } from './operations/operation.ts';

/** Everything that twinmath checks of itself: each function, then each whole operation. */
export const suite: readonly (Mirror | Operation)[] = [...mirrors, ...operations];
