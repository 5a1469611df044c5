/** The instances that one view sees on the CPU, in ascending order of id. Each array has room for every id. */
export class Found {
  count = 0;
  readonly ids: Uint32Array;
  /** The index in `scene.draws` of each one's mesh and level. */
  readonly draws: Uint32Array;
  /** If the view has an order: how far each one is along its axis, and room for their order. */
  readonly depths: Float64Array;
  readonly order: Uint32Array;

  constructor(ids: Uint32Array, draws: Uint32Array, depths: Float64Array, order: Uint32Array) {
    this.ids = ids;
    this.draws = draws;
    this.depths = depths;
    this.order = order;
  }

  retain(keep: (id: number, draw: number) => boolean): void {
    const { ids, draws, depths, count } = this;
    let kept = 0;
    for (let i = 0; i < count; i++) {
      if (!keep(ids[i], draws[i])) continue;
      ids[kept] = ids[i];
      draws[kept] = draws[i];
      depths[kept++] = depths[i];
    }
    this.count = kept;
  }
}
