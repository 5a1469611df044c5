// Making a bind group costs more than the rest of recording a dispatch, and frames repeat their bindings.

/** Past this many ranges of the same buffers, the calls are taken not to repeat. */
const MOST_RANGES = 256;

/** Buffers are weak keys, so that the cache keeps none of the caller's alive. */
interface Node {
  readonly next: WeakMap<GPUBuffer | GPUTextureView, Node>;
  readonly byRanges: Map<string, GPUBindGroup>;
}

function newNode(): Node {
  return { next: new WeakMap(), byRanges: new Map() };
}

/** The bind groups of one layout. */
export class BindGroups {
  readonly #device: GPUDevice;
  readonly #layout: GPUBindGroupLayout;
  readonly #root = newNode();

  constructor(device: GPUDevice, layout: GPUBindGroupLayout) {
    this.#device = device;
    this.#layout = layout;
  }

  /** The group whose bindings, from 0 on, are `resources`. */
  of(resources: readonly (GPUBufferBinding | GPUTextureView)[]): GPUBindGroup {
    let node = this.#root;
    let ranges = '';
    for (const resource of resources) {
      const key = 'buffer' in resource ? resource.buffer : resource;
      let next = node.next.get(key);
      if (!next) node.next.set(key, (next = newNode()));
      node = next;
      if ('buffer' in resource) ranges += `${resource.offset}+${resource.size} `;
    }
    let group = node.byRanges.get(ranges);
    if (!group) {
      if (node.byRanges.size >= MOST_RANGES) node.byRanges.clear();
      const entries = resources.map((resource, binding) => ({ binding, resource }));
      node.byRanges.set(ranges, (group = this.#device.createBindGroup({ layout: this.#layout, entries })));
    }
    return group;
  }
}
