/** The instances that one view sees on the CPU, in ascending order of id. */
export interface Found {
  count: number;
  readonly ids: Uint32Array;
  /** The index in `scene.draws` of each one's mesh and level. */
  readonly draws: Uint32Array;
  /** If the view has an order: how far each one is along its axis, and room for their ids and draws in that order. */
  readonly depths: Float64Array;
  readonly sortedIds: Uint32Array;
  readonly sortedDraws: Uint32Array;
  /** For each of `scene.draws`, how many there are. */
  readonly drawCounts: Uint32Array;
}

export function retain(found: Found, keep: (id: number, draw: number) => boolean): void {
  const { ids, draws, depths, drawCounts, count } = found;
  let kept = 0;
  for (let i = 0; i < count; i++) {
    if (keep(ids[i], draws[i])) {
      ids[kept] = ids[i];
      draws[kept] = draws[i];
      depths[kept++] = depths[i];
    } else drawCounts[draws[i]]--;
  }
  found.count = kept;
}
