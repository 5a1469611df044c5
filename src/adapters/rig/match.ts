// Finds which nodes of one file are those of another, by their names and their places in the hierarchy.

/** A file's nodes, each after its parent and with siblings in their own order. Node 0 is above all the others. */
export interface Outline {
  /** A node with no name has an empty one. */
  readonly names: readonly string[];
  readonly parents: readonly number[];
  /** Each node's transform at rest, as text. */
  readonly rests: readonly string[];
}

/** The node has no counterpart, as when a clip moves fingers that a rig lacks. */
export const ABSENT = -1;
/** Some node could be its counterpart, but nothing shows which. */
export const AMBIGUOUS = -2;

interface Tree extends Outline {
  readonly children: readonly number[][];
  /** Two nodes have the same shape if they and all below them have the same names and links. */
  readonly shapes: readonly number[];
  /** Each node's counterpart in the other tree, so far. */
  readonly matches: Int32Array;
}

/** What nodes must share to be paired. One whose key is empty is left alone. */
type Key = (tree: Tree, node: number) => string;

const byName: Key = ({ names }, node) => names[node];
const byAnyName: Key = ({ names }, node) => `:${names[node]}`;
const byAnything: Key = () => 'any';
const byShape: Key = ({ shapes }, node) => `${shapes[node]}`;
const byRest: Key = ({ shapes, rests }, node) => `${shapes[node]} ${rests[node]}`;
const byShapeIfUnnamed: Key = (tree, node) => (tree.names[node] ? '' : byShape(tree, node));

/** `known` numbers the shapes of both trees. */
function treeOf(outline: Outline, known: Map<string, number>): Tree {
  const { names, parents } = outline;
  const children = names.map((): number[] => []);
  for (let node = 1; node < names.length; node++) children[parents[node]].push(node);
  const shapes = names.map(() => 0);
  for (let node = names.length - 1; node >= 0; node--) {
    const text = `${children[node]
      .map((child) => shapes[child])
      .sort((a, b) => a - b)
      .join()}:${names[node]}`;
    if (!known.has(text)) known.set(text, known.size);
    shapes[node] = known.get(text)!;
  }
  return { ...outline, children, shapes, matches: new Int32Array(names.length).fill(ABSENT) };
}

/** Those of the nodes that have no counterpart yet, by their keys. */
function groupsOf(tree: Tree, nodes: Iterable<number>, keyOf: Key): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  for (const node of nodes) {
    const key = tree.matches[node] === ABSENT && keyOf(tree, node);
    if (!key) continue;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(node);
  }
  return groups;
}

/**
 * For each node of `other`, its counterpart in `own`, or else `ABSENT` or `AMBIGUOUS`. A name that is unique in both
 * pairs two nodes wherever they are. From each pair the match then spreads to their parents and children.
 */
export function matchNodes(own: Outline, other: Outline): Int32Array {
  const known = new Map<string, number>();
  const [ours, theirs] = [treeOf(own, known), treeOf(other, known)];
  const paired: number[] = [];

  /** Pairs nodes that alone have their key on each side or, if `inOrder`, whole groups of the same size. */
  function pair(ourNodes: Iterable<number>, theirNodes: Iterable<number>, keyOf: Key, inOrder = false): void {
    const candidates = groupsOf(ours, ourNodes, keyOf);
    for (const [key, group] of groupsOf(theirs, theirNodes, keyOf)) {
      const found = candidates.get(key);
      if (found?.length !== group.length || (group.length > 1 && !inOrder)) continue;
      group.forEach((node, i) => {
        theirs.matches[node] = found[i];
        ours.matches[found[i]] = node;
        paired.push(node);
      });
    }
  }

  pair(own.names.keys(), other.names.keys(), byName);
  pair([0], [0], byAnything);
  // Parents come first, since a named child is better evidence than a place among siblings.
  for (const node of paired) {
    const match = theirs.matches[node];
    if (node > 0 && match > 0) pair([own.parents[match]], [other.parents[node]], byAnyName);
  }
  for (const node of paired) {
    const children = [ours.children[theirs.matches[node]], theirs.children[node]] as const;
    if (children[1].length === 0) continue;
    for (const keyOf of [byName, byShape, byRest]) pair(...children, keyOf);
    pair(...children, byShapeIfUnnamed, true);
  }

  const unclaimed = new Set(own.names.filter((_, node) => ours.matches[node] === ABSENT));
  return theirs.matches.map((match, node) =>
    match === ABSENT && unclaimed.has(other.names[node]) ? AMBIGUOUS : match,
  );
}
