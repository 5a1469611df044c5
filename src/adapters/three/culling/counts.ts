// How many instances each camera drew, for `readCounts`.

import type { Context } from '../../../compute/context.ts';
import { COPY_SRC, STORAGE } from '../../../compute/flags.ts';
import { readWords } from '../../../compute/read-words.ts';
import type { Page, Place } from './arena.ts';
import { NAME } from '../draw.ts';

/** A draw has either the whole frustum, or the two phases of occlusion culling. */
const PHASES = ['whole', 'early', 'late'] as const;
export type Phase = (typeof PHASES)[number];

/** Room for over a thousand meshes of one level. */
const PAGE_WORDS = 4096;

/** The counts of one mesh for one camera: a word for each level and phase. */
export class Counts {
  private readonly place: Place;
  private readonly levels: number;
  /** A bit for each word that the last render wrote. The others stand for 0. */
  private written = 0;
  private render = -1;

  constructor(place: Place, levels: number) {
    this.place = place;
    this.levels = levels;
  }

  /** Where the render with that serial number is to write a count. */
  placeFor(render: number, level: number, phase: Phase): Place {
    if (render !== this.render) this.clear();
    this.render = render;
    const word = PHASES.length * level + PHASES.indexOf(phase);
    this.written |= 1 << word;
    return { page: this.place.page, start: this.place.start + word };
  }

  clear(): void {
    this.written = 0;
  }

  async read(context: Context): Promise<number[]> {
    const { place, levels, written } = this;
    const all = await readWords(
      context,
      'readCounts',
      place.page.buffer,
      place.start + PHASES.length * levels,
    );
    const words = all.subarray(place.start).map((count, word) => count * ((written >> word) & 1));
    return Array.from({ length: levels }, (_, level) => {
      // A mesh with several materials may have been drawn in both ways.
      const [whole, early, late] = words.subarray(PHASES.length * level);
      return Math.max(whole, early + late);
    });
  }
}

/** The meshes that a camera sees share a page, which the garbage collector frees with the camera or with them. */
export class CountPages {
  private readonly device: GPUDevice;
  private readonly next = new WeakMap<object, Place>();

  constructor(device: GPUDevice) {
    this.device = device;
  }

  create(camera: object, levels: number): Counts {
    const words = PHASES.length * levels;
    let place = this.next.get(camera);
    if (!place || place.start + words > PAGE_WORDS) place = { page: this.createPage(), start: 0 };
    this.next.set(camera, { page: place.page, start: place.start + words });
    return new Counts(place, levels);
  }

  private createPage(): Page {
    const label = `twinmath ${NAME} counts`;
    const buffer = this.device.createBuffer({ label, size: 4 * PAGE_WORDS, usage: STORAGE | COPY_SRC });
    return { buffer, words: PAGE_WORDS };
  }
}
