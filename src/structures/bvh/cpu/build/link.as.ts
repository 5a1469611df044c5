// Decides which items share each leaf and each node, by cutting their records again and again.

import { END_LEAF, FIRST_LEAF, LANES, LINK_WORDS, LINKS, MOST_LEVELS, UNUSED } from '../../offsets';
import { cutByArea } from './area.as';
import { VECTOR } from '../layout.as';
import { cutByCode } from './morton.as';
import { BUILD_AT, halve, ID, LEAF_RECORDS, NORMAL_FLOAT, RECORD_BYTES } from './records.as';

@unmanaged
class Build {
  links: usize;
  ids: usize;
  /** Room for a second copy of the records, which only a quick build has. */
  spare: usize;
  nodeCount: i32;
  leafCount: i32;
}

const BUILD = changetype<Build>(BUILD_AT);
/** For each level, the addresses at which its node's records are cut into children. */
const CUTS_BYTES: usize = 2 * VECTOR;
const CUTS_AT = BUILD_AT + CUTS_BYTES;

/** The bytes of the run that starts at that cut. */
function runAt(cut: usize): usize {
  return load<usize>(cut, 4) - load<usize>(cut);
}

function addLeaf(start: usize, end: usize): i32 {
  const ids = BUILD.ids + VECTOR * BUILD.leafCount;
  for (let lane = 0; lane < LANES; lane++) {
    const at = start + RECORD_BYTES * lane;
    store<i32>(ids + 4 * lane, select(load<i32>(at, ID) & ~NORMAL_FLOAT, UNUSED, at < end));
  }
  return ~BUILD.leafCount++;
}

// @noinline
function addNode(start: usize, end: usize, level: i32): i32 {
  const index = BUILD.nodeCount++;
  const links = BUILD.links + 4 * LINK_WORDS * index;
  const cuts = CUTS_AT + CUTS_BYTES * level;
  // A child might get nearly all of the items. Where the levels that are left could not hold them, they are halved.
  const isDeep = u64(end - start) > u64(RECORD_BYTES) << (2 * (MOST_LEVELS - level));
  store<usize>(cuts, start);
  store<usize>(cuts, end, 4);
  let last = cuts + 4;
  for (; last < cuts + VECTOR; last += 4) {
    let widest = cuts;
    for (let at = cuts + 4; at < last; at += 4) if (runAt(at) > runAt(widest)) widest = at;
    if (runAt(widest) <= LEAF_RECORDS) break;
    const from = load<usize>(widest);
    const to = load<usize>(widest, 4);
    for (let at = last; at > widest; at -= 4) store<usize>(at, load<usize>(at), 4);
    const cut = isDeep
      ? halve(from, to)
      : BUILD.spare
        ? cutByCode(from, to, BUILD.spare)
        : cutByArea(from, to);
    store<usize>(widest, cut, 4);
  }
  v128.store(links, i32x4.splat(0));
  store<i32>(links, BUILD.leafCount, 4 * (FIRST_LEAF - LINKS));
  for (let at = cuts; at < last; at += 4) {
    const from = load<usize>(at);
    const to = load<usize>(at, 4);
    store<i32>(
      links + at - cuts,
      to - from <= LEAF_RECORDS ? addLeaf(from, to) : addNode(from, to, level + 1),
    );
  }
  store<i32>(links, BUILD.leafCount, 4 * (END_LEAF - LINKS));
  return index;
}

/** Writes each node's links and range of leaves, and each leaf's ids. Gives the number of nodes. */
export function linkRecords(count: i32, records: usize, spare: usize, links: usize, ids: usize): i32 {
  BUILD.links = links;
  BUILD.ids = ids;
  BUILD.spare = spare;
  BUILD.nodeCount = 0;
  BUILD.leafCount = 0;
  addNode(records, records + RECORD_BYTES * count, 0);
  return BUILD.nodeCount;
}
