// Lays out a clip's channels as the one table that the loops, the SIMD kernels and the GPU read. See offsets.ts.

import { allocate, type Block } from '../../bulk/allocator.ts';
import {
  CELLS_PER_KEY,
  CHANNEL_INTERPOLATION,
  CHANNEL_TIMELINE,
  CHANNEL_VALUE,
  CHANNEL_WORDS,
  CONSTANT,
  CUBIC,
  TIMELINE_CELLS_PER_SECOND,
  TIMELINE_KEYS,
  TIMELINE_ROW_WORDS,
  TIMELINE_SEARCH_KEYS,
  TIMELINE_TIMES,
  VECTOR_WORDS,
} from './offsets.ts';
import { type Channel, vectorsPerKey } from './track.ts';

export interface Table {
  /** Kernels sample the table where it is, so playing a clip copies none of it. */
  readonly block: Block;
  /** The same memory as each type. */
  readonly floats: Float32Array;
  readonly words: Uint32Array;
}

interface Timeline {
  readonly times: Float32Array;
  /** The index of each of its channels, and the word of a row at which that channel's vectors start. */
  readonly members: { readonly index: number; readonly column: number }[];
  rowWords: number;
  /** The word after the last morph weight, for those with each count of vectors to a key. */
  readonly nextLanes: number[];
}

function timelineFor(times: Float32Array): Timeline {
  return { times, members: [], rowWords: 0, nextLanes: [] };
}

/** Finds room in each row for a channel. A morph weight takes the next lane of the last one's vectors, if they have one. */
function addColumn(timeline: Timeline, { interpolation, width }: Channel): number {
  const vectors = vectorsPerKey(interpolation);
  const lane = timeline.nextLanes[vectors] ?? 0;
  const isShared = width === 1 && lane % VECTOR_WORDS > 0;
  const column = isShared ? lane : timeline.rowWords;
  if (!isShared) timeline.rowWords += VECTOR_WORDS * vectors;
  if (width === 1) timeline.nextLanes[vectors] = column + 1;
  return column;
}

/** The FNV-1a hash of the times' words. */
function hashOf(times: Float32Array): number {
  const words = new Uint32Array(times.buffer, times.byteOffset, times.length);
  let hash = 0x811c9dc5;
  for (let key = 0; key < words.length; key++) hash = Math.imul(hash ^ words[key], 0x01000193);
  return hash;
}

/** Groups the channels by their times. The constant ones make a single row, whose time is never read. */
function timelinesOf(channels: readonly Channel[]): Timeline[] {
  const constants = timelineFor(new Float32Array(1));
  const timelines = [constants];
  const byHash = new Map<number, Timeline>();

  function timelineOf(times: Float32Array): Timeline {
    const hash = hashOf(times);
    const known = byHash.get(hash);
    if (known?.times.length === times.length && known.times.every((time, key) => time === times[key]))
      return known;
    const timeline = timelineFor(times);
    timelines.push(timeline);
    byHash.set(hash, timeline);
    return timeline;
  }

  channels.forEach((channel, index) => {
    const timeline = channel.interpolation === CONSTANT ? constants : timelineOf(channel.times);
    timeline.members.push({ index, column: addColumn(timeline, channel) });
  });
  return timelines;
}

/** The words from a timeline's start to its first row, which starts on a whole vector. */
function headWords({ times }: Timeline): number {
  return VECTOR_WORDS * Math.ceil((TIMELINE_TIMES + (1 + CELLS_PER_KEY) * times.length) / VECTOR_WORDS);
}

/**
 * A time's key is the last one in an earlier cell, or one in its own. That holds under any rounding, as long as a
 * key's cell is worked out here by the same steps in f32 as a time's is in the kernel.
 */
function writeCells({ floats, words }: Table, start: number, times: Float32Array): void {
  const keys = times.length;
  const cells = words.subarray(start + TIMELINE_TIMES + keys).subarray(0, CELLS_PER_KEY * keys);
  const rate = Math.fround(cells.length / (times[keys - 1] - times[0]));
  const cellsPerSecond = Number.isFinite(rate) ? rate : 0;
  const cellOf = (time: number): number =>
    Math.min(Math.floor(Math.fround(Math.fround(time - times[0]) * cellsPerSecond)), cells.length - 1);
  let searchKeys = 1;
  for (let cell = 0, key = 0; cell < cells.length; cell++) {
    cells[cell] = key;
    while (key + 1 < keys && cellOf(times[key + 1]) <= cell) key++;
    searchKeys = Math.max(searchKeys, key - cells[cell] + 1);
  }
  // Every search is equally long, which a processor can predict, so the last ones must start early enough.
  for (let cell = 0; cell < cells.length; cell++) cells[cell] = Math.min(cells[cell], keys - searchKeys);
  floats[start + TIMELINE_CELLS_PER_SECOND] = cellsPerSecond;
  words[start + TIMELINE_SEARCH_KEYS] = searchKeys;
}

function writeValues(floats: Float32Array, column: number, timeline: Timeline, channel: Channel): void {
  const { values, width } = channel;
  const vectors = vectorsPerKey(channel.interpolation);
  for (let key = 0, from = 0; key < timeline.times.length; key++) {
    for (
      let vector = 0, to = column + key * timeline.rowWords;
      vector < vectors;
      vector++, to += VECTOR_WORDS
    )
      for (let k = 0; k < width; k++) floats[to + k] = values[from++];
  }
}

function writeTimeline(table: Table, start: number, timeline: Timeline, channels: readonly Channel[]): void {
  const { floats, words } = table;
  words[start + TIMELINE_KEYS] = timeline.times.length;
  words[start + TIMELINE_ROW_WORDS] = timeline.rowWords;
  floats.set(timeline.times, start + TIMELINE_TIMES);
  writeCells(table, start, timeline.times);
  for (const member of timeline.members) {
    const { index } = member;
    const column = start + headWords(timeline) + member.column;
    const { interpolation } = channels[index];
    words[CHANNEL_WORDS * index + CHANNEL_INTERPOLATION] = interpolation;
    words[CHANNEL_WORDS * index + CHANNEL_TIMELINE] = start;
    words[CHANNEL_WORDS * index + CHANNEL_VALUE] = interpolation === CUBIC ? column + VECTOR_WORDS : column;
    writeValues(floats, column, timeline, channels[index]);
  }
}

export function layOut(channels: readonly Channel[]): Table {
  const timelines = timelinesOf(channels);
  let length = CHANNEL_WORDS * channels.length;
  const starts = timelines.map((timeline) => {
    const start = length;
    length += headWords(timeline) + timeline.times.length * timeline.rowWords;
    return start;
  });
  // A kernel loads a whole vector from where a morph weight is.
  length += VECTOR_WORDS;
  const block = allocate(4 * length);
  const words = new Uint32Array(block.buffer, block.start, length).fill(0);
  const table = { block, words, floats: new Float32Array(block.buffer, block.start, length) };
  timelines.forEach((timeline, i) => writeTimeline(table, starts[i], timeline, channels));
  return table;
}
