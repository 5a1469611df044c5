// WGSL's "behavior analysis": https://www.w3.org/TR/WGSL/#behaviors

import type { Statement } from './nodes.ts';

/** `end` is by running past the last statement. A `return` leaves everything, so it is not listed. */
type WayOut = 'end' | 'break' | 'continue';

function waysOutOfOne(node: Statement): WayOut[] {
  switch (node.kind) {
    case 'break':
    case 'continue':
      return [node.kind];
    case 'return':
      return [];
    case 'if':
      return [...waysOut(node.accept), ...waysOut(node.reject)];
    case 'switch':
      return node.cases.flatMap(({ body }) =>
        [...waysOut(body)].map((way) => (way === 'break' ? 'end' : way)),
      );
    case 'loop':
      // A `continue` in the continuing block does not belong to this loop.
      return [...[...waysOut(node.body)].filter((way) => way === 'break'), ...waysOut(node.continuing)]
        .filter((way) => way !== 'end')
        .map((way) => (way === 'break' ? 'end' : way));
    default:
      return ['end'];
  }
}

/** The ways in which control can leave the statements, whatever their conditions turn out to be. */
export function waysOut(statements: readonly Statement[]): Set<WayOut> {
  const ways = new Set<WayOut>(['end']);
  for (const statement of statements)
    if (ways.delete('end')) for (const way of waysOutOfOne(statement)) ways.add(way);
  return ways;
}
