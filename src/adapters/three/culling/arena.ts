// GPU memory that many meshes share. A dispatch can bind only a few buffers, so the fewer pages there are, the fewer
// dispatches a cull takes.

import { NAME } from '../draw.ts';
import type { Context } from '../../../compute/context.ts';

/** A buffer that fits one binding. */
export interface Page {
  readonly buffer: GPUBuffer;
  readonly words: number;
}

export interface Place {
  readonly page: Page;
  /** In words. */
  readonly start: number;
}

/** How many words of each page are taken. */
export type Cursor = number[];

const LEAST_PAGE_WORDS = 2 ** 14;
/** 64 MiB. Only something larger gets a larger page. */
const FULL_PAGE_WORDS = 2 ** 24;
const HEADROOM = 1.25;
/** Memory is given back when less than this part of it is needed. */
const SPARSE = 0.25;

/** The room that `take` uses for that many words. It keeps every place aligned for a matrix. */
export const roomFor = (words: number): number => 16 * Math.ceil(words / 16);

/** Places stay where they are until `fit` says otherwise, so a render pass can bind one at once. */
export class Arena {
  readonly pages: Page[] = [];
  private readonly device: GPUDevice;
  private readonly label: string;
  private readonly usage: number;
  private readonly fullPage: number;
  private capacity = 0;

  constructor({ device, limits }: Context, name: string, usage: number) {
    this.device = device;
    this.label = `twinmath ${NAME} ${name}`;
    this.usage = usage;
    this.fullPage = Math.min(FULL_PAGE_WORDS, limits.bindingWords);
  }

  /** Whether it has outgrown a page that could have been larger. */
  get isSplit(): boolean {
    return this.pages.length > 1 && this.pages[0].words < this.fullPage;
  }

  take(cursor: Cursor, words: number): Place {
    const room = roomFor(words);
    for (let i = 0; ; i++) {
      const page = this.pages[i] ?? this.addPage(room, this.capacity);
      const start = (cursor[i] ??= 0);
      if (start + room > page.words) continue;
      cursor[i] += room;
      return { page, start };
    }
  }

  /**
   * If it is split or far too large for what is needed, it begins again with one page, and says so. No commands that
   * are yet to be submitted may use it.
   */
  fit(needed: number): boolean {
    if (!this.isSplit && Math.max(needed, LEAST_PAGE_WORDS) >= SPARSE * this.capacity) return false;
    this.destroy();
    this.addPage(0, HEADROOM * needed);
    return true;
  }

  destroy(): void {
    for (const { buffer } of this.pages.splice(0)) buffer.destroy();
    this.capacity = 0;
  }

  private addPage(least: number, wanted: number): Page {
    const words = Math.max(least, Math.min(roomFor(Math.max(wanted, LEAST_PAGE_WORDS)), this.fullPage));
    const buffer = this.device.createBuffer({ label: this.label, size: 4 * words, usage: this.usage });
    const page = { buffer, words };
    this.pages.push(page);
    this.capacity += words;
    return page;
  }
}
