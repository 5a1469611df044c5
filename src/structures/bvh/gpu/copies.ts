// A tree's copies on the GPU.
//
// An upload goes through the queue, so it would also reach searches that are recorded and not yet submitted, and the
// later pieces of a call on arrays. A refit therefore goes to a copy that none of those reads. WebGPU does not say
// whether an encoder has been submitted, so the last two that were recorded on are taken not to have been.

import type { Context } from '../../../compute/context.ts';
import { COPY_DST, STORAGE } from '../../../compute/flags.ts';
import type { Snippet } from '../../../wgsl/snippet.ts';
import type { Tree } from '../tree.ts';
import { layOut, type TreeLayout } from './upload.ts';

interface Copy {
  readonly buffer: GPUBuffer;
  /** The version of the tree that it holds. */
  version: number;
  /** The encoders on which searches of it have been recorded. */
  readonly encoders: WeakSet<GPUCommandEncoder>;
  /** How many calls on arrays are searching it. */
  calls: number;
}

export class TreeCopies {
  /** The constants that shaders/operations/bvh.wgsl expects. */
  readonly constants: readonly Snippet[];
  private readonly context: Context;
  private readonly tree: Tree;
  private readonly layout: TreeLayout;
  /** The first is the one that users' shaders bind. */
  private readonly copies: Copy[] = [];
  /** The last two encoders, the latest first. */
  private recent: GPUCommandEncoder[] = [];

  constructor(context: Context, tree: Tree) {
    this.context = context;
    this.tree = tree;
    this.layout = layOut(context, tree);
    this.constants = this.layout.constants;
    this.current();
  }

  /** Brings the copy that users' shaders bind up to date, whatever else reads it, and gives it. */
  forShaders(): GPUBuffer {
    this.tree.instances?.refresh();
    return this.update(this.copies[0]).buffer;
  }

  /** The tree as it is now, for a search that is recorded on `encoder`. */
  forEncoder(encoder: GPUCommandEncoder): GPUBuffer {
    if (encoder !== this.recent[0]) this.recent = [encoder, ...this.recent.slice(0, 1)];
    const copy = this.current();
    copy.encoders.add(encoder);
    return copy.buffer;
  }

  /** Keeps the tree as it is now until `call` has finished with it. */
  async forCall<Result>(call: (buffer: GPUBuffer) => Promise<Result>): Promise<Result> {
    const copy = this.current();
    copy.calls++;
    try {
      return await call(copy.buffer);
    } finally {
      copy.calls--;
    }
  }

  private current(): Copy {
    const { copies, tree, recent } = this;
    // A tree of instances is refitted after any of its meshes, so its version is the latest.
    tree.instances?.refresh();
    const copy =
      copies.find(({ version }) => version === tree.version) ??
      copies.find(({ calls, encoders }) => calls === 0 && !recent.some((each) => encoders.has(each))) ??
      this.create();
    return this.update(copy);
  }

  private create(): Copy {
    const buffer = this.context.createBuffer('bvh', this.layout.bytes, STORAGE | COPY_DST);
    const copy = { buffer, version: 0, encoders: new WeakSet<GPUCommandEncoder>(), calls: 0 };
    this.copies.push(copy);
    return copy;
  }

  private update(copy: Copy): Copy {
    if (copy.version !== this.tree.version) this.layout.write(copy.buffer, copy.version);
    copy.version = this.tree.version;
    return copy;
  }
}
