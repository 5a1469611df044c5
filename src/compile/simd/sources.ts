// Which of a kernel's arguments each node depends on. What depends only on broadcast ones need not be done again.

import type { Lanes } from './graph.ts';

/** One argument of a kernel. */
export interface Source {
  /** The leaves that hold its scalars. */
  readonly words: readonly Lanes[];
  /** Reads its stride, which is 0 if it is broadcast. */
  readonly stride: string;
}

/** A set of arguments, with a bit for each. It is a superset of the set of any node that this one needs. */
export type SourceSet = bigint;

export const isWithin = (inner: SourceSet, outer: SourceSet): boolean => (inner & outer) === inner;

/** `nodes` are in the order in which they were made, so each comes after those that it needs. */
export function sourceSetsOf(nodes: readonly Lanes[], sources: readonly Source[]): Map<Lanes, SourceSet> {
  const sets = new Map(
    sources.flatMap(({ words }, i) => words.map((word) => [word, 1n << BigInt(i)] as const)),
  );
  // The selects of a join are written together, so each counts as needing what the others do.
  const joins = new Map<number, Lanes[]>();
  for (const { join, args } of nodes)
    if (join !== undefined) joins.set(join, [...(joins.get(join) ?? []), ...args]);
  for (const node of nodes) {
    const { loop, join, args } = node;
    const needs = loop ? [...loop.initial, ...loop.next] : join === undefined ? args : joins.get(join)!;
    sets.set(
      node,
      needs.reduce((set, need) => set | (sets.get(need) ?? 0n), sets.get(node) ?? 0n),
    );
  }
  return sets;
}
