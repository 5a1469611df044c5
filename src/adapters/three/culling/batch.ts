// The culling of one render. Each draw is recorded as three.js comes to it, with inputs that are yet to be made. One
// submit makes them all, just before three.js submits the render.

import { record } from '../../../compute/record.ts';
import type { ReadonlySphere } from '../../../math/index.ts';
import type { DepthPyramid } from '../../../structures/scene/occlusion/gpu/index.ts';
import type { ResolvedView } from '../../../structures/scene/view.ts';
import type { Cursor, Place } from './arena.ts';
import type { Counts, Phase } from './counts.ts';
import { type InstanceDraw, type InstanceSet, type InstanceSource, NAME, type OpenRender } from '../draw.ts';
import { ARGUMENT_WORDS, type Job, type Lists, planLists, runsOf } from './lists.ts';
import type { Kept, Lifetime, SharedMemory } from './shared-memory.ts';
import type { Uploads } from './uploads.ts';

/** A mesh, as one render sees it. */
export interface Subject {
  readonly set: InstanceSet;
  readonly lifetime: Lifetime;
  readonly view: ResolvedView;
  readonly world: readonly number[];
  readonly bounds: ReadonlySphere | InstanceSource;
  readonly displacement: number;
  readonly minSizes: readonly number[];
  /** How many instances it has room for. */
  readonly capacity: number;
  readonly counts: Counts;
  /** From `orderOf`. */
  readonly order: number;
  /** It is there if hidden instances are to be dropped. `history` is the key of those that were visible last time. */
  readonly occlusion: { readonly pyramid: DepthPyramid; readonly history: object } | undefined;
}

export interface LevelDraw {
  readonly draw: InstanceDraw;
  readonly level: number;
}

/** A job, and its lists in each phase that has been asked for. */
interface Entry extends Record<Phase, Lists | undefined> {
  readonly job: Job;
  /** The late phase renews the history, so a set can have only one in a render. */
  canOcclude: boolean;
}

/** Draws whose early phase has been recorded. */
interface Waiting {
  readonly draws: readonly LevelDraw[];
  readonly subject: Subject;
  readonly entry: Entry;
}

export class Batch {
  readonly uploads: Uploads;
  private readonly memory: SharedMemory;
  private readonly render: OpenRender;
  private readonly serial: number;
  private readonly outputs: Cursor = [];
  private readonly entries = new Map<InstanceSet, Entry>();
  /** Where each source's copy is, and how much of it is read. A mesh may have far more room than instances. */
  private readonly copies = new Map<InstanceSource, { readonly kept: Kept; readonly words: number }>();
  /** Those that are made before the render, and those of the next late phase. */
  private readonly lists: Lists[] = [];
  private lateLists: Lists[] = [];
  private waiting: Waiting[] = [];

  /** `serial` tells it from every other batch. */
  constructor(memory: SharedMemory, render: OpenRender, uploads: Uploads, serial: number) {
    this.memory = memory;
    this.render = render;
    this.uploads = uploads;
    this.serial = serial;
  }

  get isWaiting(): boolean {
    return this.waiting.length > 0;
  }

  /** Records each draw for the visible instances at its level. There must be at least one. */
  add(draws: readonly LevelDraw[], subject: Subject): void {
    this.reach(subject.order);
    const entry = this.entryOf(draws[0].draw, subject);
    const phase = subject.occlusion && entry.canOcclude ? 'early' : 'whole';
    for (const each of draws) this.prepare(each, subject, entry, phase)();
    if (phase === 'early') this.waiting.push({ draws, subject, entry });
  }

  /** Call it before any draw. Late phases wait, so as to share a pyramid, for as long as the order is of no account. */
  reach(order: number): void {
    if (this.isWaiting && order !== this.waiting[0].subject.order) this.drawLate();
  }

  /** Tests the waiting meshes against the depth that the pass has so far, and draws what their early phase missed. */
  drawLate(): void {
    const { render, waiting } = this;
    if (waiting.length === 0) return;
    const recorders = waiting.flatMap(({ draws, subject, entry }) => {
      entry.canOcclude = false;
      return draws.map((each) => this.prepare(each, subject, entry, 'late'));
    });
    const { pyramid } = waiting[0].subject.occlusion!;
    render.interrupt(() => {
      pyramid.build(render.encoder, render.depthTexture()!);
      this.cull(render.encoder, this.lateLists, pyramid);
    });
    this.waiting = [];
    this.lateLists = [];
    for (const recordDraw of recorders) recordDraw();
  }

  /** It reads the instances' data only now, so it finds them as three.js's own draws would. */
  submit(): void {
    if (this.lists.length === 0) return;
    this.drawLate();
    const { memory, uploads } = this;
    const { device } = memory.context;
    const encoder = device.createCommandEncoder({ label: `twinmath ${NAME}` });
    for (const [{ buffer, version }, { kept, words }] of this.copies) {
      if (kept.contents?.version === version && kept.contents.words >= words) continue;
      kept.contents = { version, words };
      encoder.copyBufferToBuffer(buffer, 0, kept.place!.page.buffer, 4 * kept.place!.start, 4 * words);
    }
    this.cull(encoder, this.lists);
    memory.outputs.note(this.outputs);
    memory.uploads.note(uploads.cursor);
    uploads.write(device.queue);
    device.queue.submit([encoder.finish()]);
  }

  private cull(encoder: GPUCommandEncoder, lists: readonly Lists[], occluders?: DepthPyramid): void {
    const { context } = this.memory;
    const upload = (words: ArrayBufferView): Place => this.uploads.add(words);
    record(context, encoder, NAME, () => planLists(context, lists, upload, occluders));
  }

  /** A mesh's materials share a job, and so do the meshes of a set. */
  private entryOf({ instanceCount, matrices }: InstanceDraw, subject: Subject): Entry {
    const { set, view, bounds, displacement, minSizes } = subject;
    const count = Math.min(instanceCount, subject.capacity);
    const last = this.entries.get(set);
    if (last?.job.view === view && last.job.count === count) return last;
    const job: Job = {
      view,
      count,
      world: subject.world.slice(),
      matrices:
        matrices instanceof Float32Array
          ? this.uploads.add(matrices.subarray(0, 16 * count))
          : this.copyOf(matrices, 16 * count, subject),
      bounds: 'version' in bounds ? this.copyOf(bounds, 4 * count, subject) : bounds,
      displacement,
      minSizes,
    };
    const entry = { job, whole: undefined, early: undefined, late: undefined, canOcclude: !last };
    this.entries.set(set, entry);
    return entry;
  }

  private copyOf(source: InstanceSource, read: number, { lifetime }: Subject): Place {
    const kept = this.memory.keep(source, source.words, lifetime);
    const words = Math.min(source.words, Math.max(read, this.copies.get(source)?.words ?? 0));
    this.copies.set(source, { kept, words });
    return kept.place!;
  }

  private createLists(job: Job, { occlusion, capacity, lifetime }: Subject, phase: Phase): Lists {
    const history =
      phase === 'whole' ? undefined : this.memory.keep(occlusion!.history, runsOf(capacity), lifetime).place;
    const lists = { job, history, gathers: [], draws: [] };
    (phase === 'late' ? this.lateLists : this.lists).push(lists);
    return lists;
  }

  /** Asks for a draw's inputs and arguments, and gives the function that records it. */
  private prepare({ draw, level }: LevelDraw, subject: Subject, entry: Entry, phase: Phase): () => void {
    const { job } = entry;
    const { outputs } = this.memory;
    const { gathers, draws } = (entry[phase] ??= this.createLists(job, subject, phase));
    const inputs = draw.inputs.map(({ source, width }) => {
      const original = source && this.copyOf(source, width * job.count, subject);
      let gather = gathers.find((known) => known.level === level && known.original === original);
      if (!gather)
        gathers.push(
          (gather = { level, original, width, gathered: outputs.take(this.outputs, width * job.count) }),
        );
      return gather.gathered;
    });
    const { vertexCount, firstVertex } = draw;
    const drawArguments = outputs.take(this.outputs, ARGUMENT_WORDS);
    const drawn = subject.counts.placeFor(this.serial, level, phase);
    draws.push({ level, vertexCount, firstVertex, drawArguments, drawn });
    return () => draw.record(inputs, drawArguments);
  }
}
