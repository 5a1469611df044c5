// Puts a graph in order, as Wasm text. What only one side of a join needs is skipped when no lane takes that side.
// A lane gets the same bits either way, so an element's result never depends on its neighbours.

import type { Lanes } from './graph.ts';
import { checkLimit, MOST_LEVELS } from './limits.ts';
import { isWithin, type Source, type SourceSet, sourceSetsOf } from './sources.ts';

/** Work that is cheaper than this, in instructions, is done without asking whether a lane needs it. */
const WORTH_SKIPPING = 12;
/** Work that is cheaper than this is done again without asking whether its arguments are broadcast. */
const WORTH_KEEPING = 8;

/** Nodes that run together: the whole, one side of a join, or the turn of a loop. */
class Region {
  readonly parent: Region | undefined;
  readonly height: number;
  /** How many loops it is in. */
  readonly depth: number;
  /** From the last to the first. */
  readonly nodes: Lanes[] = [];
  /** The selects of each join that are in it, and the join's two sides. */
  readonly joins = new Map<number, { selects: Lanes[]; sides: [Region, Region] }>();
  cost = 0;

  constructor(parent?: Region, isTurn = false) {
    this.parent = parent;
    this.height = parent ? parent.height + 1 : 0;
    this.depth = (parent?.depth ?? 0) + Number(isTurn);
    checkLimit(this.height, MOST_LEVELS, 'levels of branches');
  }
}

function around(a: Region, b: Region): Region {
  while (a !== b) [a, b] = a.height > b.height ? [a.parent!, b] : [a, b.parent!];
  return a;
}

/** The nodes that the roots depend on. A carried value keeps its first and next values only if it is used. */
export function liveNodes(roots: readonly Lanes[]): Set<Lanes> {
  const live = new Set(roots);
  const feeds = new Map<Lanes, Lanes[]>();
  for (const node of live) {
    node.loop?.carried.forEach((value, i) => feeds.set(value, [node.loop!.initial[i], node.loop!.next[i]]));
    if (node.loop) live.add(node.loop.carried[0]);
    for (const arg of feeds.get(node) ?? node.args) live.add(arg);
  }
  return live;
}

const costOf = ({ op }: Lanes): number => (op === 'loop' ? WORTH_SKIPPING : /\.(div|sqrt)$/.test(op) ? 4 : 1);
const isConstant = ({ op }: Lanes): boolean => op.startsWith('v128.const');

/** Writes the code of one Wasm function, a piece at a time. */
export class Scheduler {
  /** For each piece of work that is kept from one group of elements to the next, whether it has been done. */
  private readonly flags: string[] = [];
  private readonly constants = new Set<Lanes>();
  private readonly turns = new Map<Lanes, Region>();
  private live = new Set<Lanes>();
  private sources: readonly Source[] = [];
  private sets = new Map<Lanes, SourceSet>();
  /** The arguments that what is being written may depend on. */
  private scope: SourceSet = 0n;

  /** The declarations of the integer variables that the code needs. */
  get locals(): string {
    return this.flags.map((flag) => `(local ${flag} i32)`).join(' ');
  }

  /** Code that must run first. V8 then keeps each constant in a register, or one load away. */
  get prologue(): string {
    return [...this.constants].map((node) => this.set(`$v${node.id}`, `(${node.op})`)).join('\n');
  }

  set(local: string, value: string): string {
    return `(local.set ${local} ${value})`;
  }

  /** Reads a node, after the code that computes it. */
  get(node: Lanes): string {
    if (node.bits === 0) return `(${node.op})`;
    if (node.op === 'after') return this.get(node.args[1]);
    if (node.op === 'variable') return node.text!;
    if (isConstant(node)) this.constants.add(node);
    return `(local.get $v${node.id})`;
  }

  /** What depends only on some of the `sources` is done once, if those turn out to be broadcast. */
  compute(roots: readonly Lanes[], sources: readonly Source[] = []): string {
    const whole = new Region();
    const regions = new Map(roots.map((root) => [root, whole]));
    const use = (node: Lanes, region: Region): unknown =>
      regions.set(node, around(regions.get(node) ?? region, region));
    this.live = liveNodes(roots);
    const nodes = [...this.live].sort((a, b) => a.id - b.id);
    this.sources = sources;
    this.sets = sourceSetsOf(sources.length > 0 ? nodes : [], sources);
    this.scope = (1n << BigInt(sources.length)) - 1n;
    // Users come first, so each node goes in the smallest region that holds all of them.
    for (const node of nodes.reverse()) {
      if (isConstant(node) || node.op === 'carried') continue;
      let region = regions.get(node)!;
      // What is the same on every turn is done before the loop.
      while (region.depth > node.depth) region = region.parent!;
      for (let outer: Region | undefined = region; outer; outer = outer.parent) outer.cost += costOf(node);
      region.nodes.push(node);
      if (node.op === 'select') {
        const join = region.joins.get(node.join!) ?? {
          selects: [],
          sides: [new Region(region), new Region(region)],
        };
        region.joins.set(node.join!, join);
        join.selects.push(node);
        node.args.forEach((arg, i) => use(arg, i === 0 ? region : join.sides[i - 1]));
      } else if (node.loop) {
        const { carried, initial, next } = node.loop;
        const turn = new Region(region, true);
        this.turns.set(node, turn);
        carried.forEach((value, i) => this.live.has(value) && [use(initial[i], region), use(next[i], turn)]);
      } else for (const arg of node.args) use(arg, region);
    }
    return this.write(whole);
  }

  /** `needed` reads the mask of the lanes that the region is run for, if those are not all. */
  private write(region: Region, needed?: string): string {
    const { scope } = this;
    const groups = new Map<SourceSet, Lanes[]>();
    const setOf = (node: Lanes): SourceSet => (region.depth > 0 ? scope : (this.sets.get(node) ?? scope));
    const nodes = region.nodes.toReversed();
    for (const node of nodes) {
      if (!groups.has(setOf(node))) groups.set(setOf(node), []);
      groups.get(setOf(node))!.push(node);
    }
    const kept = [...groups.keys()].filter(
      (set) => set !== scope && this.costIn(region, groups.get(set)!) >= WORTH_KEEPING,
    );
    // A set is a smaller number than any that holds it, so each of these groups comes after those that it needs.
    const early = [...groups.keys()]
      .filter((set) => kept.some((other) => isWithin(set, other)))
      .sort((a, b) => (a < b ? -1 : 1));
    const first = early.map((set) => {
      if (!kept.includes(set)) return this.writeNodes(region, groups.get(set)!, needed);
      this.scope = set;
      const code = this.writeNodes(region, groups.get(set)!, needed);
      this.scope = scope;
      return this.unlessKept(set, code);
    });
    return (
      first.join('\n') +
      this.writeNodes(
        region,
        nodes.filter((node) => !early.includes(setOf(node))),
        needed,
      )
    );
  }

  /** The cost of some of a region's nodes, with the sides of their joins. */
  private costIn({ joins }: Region, nodes: readonly Lanes[]): number {
    const sidesOf = (node: Lanes): number => {
      const join = joins.get(node.join!);
      return node === join?.selects[0] ? join.sides[0].cost + join.sides[1].cost : 0;
    };
    return nodes.reduce((sum, node) => sum + (node.op === 'variable' ? 0 : costOf(node) + sidesOf(node)), 0);
  }

  /** Runs the code the first time, and after that only if one of those arguments is not broadcast. */
  private unlessKept(set: SourceSet, code: string): string {
    const flag = `$kept${this.flags.length}`;
    this.flags.push(flag);
    const isStale = this.sources
      .filter((_, i) => isWithin(1n << BigInt(i), set))
      .reduce((rest, { stride }) => `(i32.or ${stride} ${rest})`, `(i32.eqz (local.get ${flag}))`);
    return `(if ${isStale} (then ${code} (local.set ${flag} (i32.const 1))))`;
  }

  private writeNodes(region: Region, nodes: readonly Lanes[], needed?: string): string {
    const lines = nodes.map((node) => {
      const { op, args, text = '', id } = node;
      if (op === 'loop') return this.writeLoop(node);
      if (op === 'select') {
        const { selects, sides } = region.joins.get(node.join!)!;
        return node === selects.at(-1) ? this.writeJoin(selects, sides, needed) : '';
      }
      if (op === 'after' || op === 'variable') return '';
      if (op === 'leaf') return this.set(`$v${id}`, text);
      return this.set(`$v${id}`, `(${op} ${args.map((arg) => this.get(arg)).join(' ')} ${text})`);
    });
    return lines.join('\n');
  }

  private writeLoop(node: Lanes): string {
    const { carried, initial, next } = node.loop!;
    const assign = (values: readonly Lanes[]): string => {
      const kept = carried.flatMap((value, i) =>
        this.live.has(value) ? [[value.id, values[i]] as const] : [],
      );
      // One carried value may be the next of another, so those are read before any is written.
      const early = kept.filter(([, value]) => carried.includes(value));
      return [
        ...early.map(([id, value]) => this.set(`$next${id}`, this.get(value))),
        ...kept.map(([id, value]) =>
          this.set(`$v${id}`, carried.includes(value) ? `(local.get $next${id})` : this.get(value)),
        ),
      ].join('\n');
    };
    const again = `(br_if $turn${node.id} (v128.any_true ${this.get(carried[0])}))`;
    return `${assign(initial)} (loop $turn${node.id} ${this.write(this.turns.get(node)!)} ${assign(next)} ${again})`;
  }

  private writeJoin(selects: readonly Lanes[], sides: readonly Region[], needed?: string): string {
    const mask = this.get(selects[0].args[0]);
    const each = (value: (node: Lanes) => string): string =>
      selects.map((node) => this.set(`$v${node.id}`, value(node))).join('\n');
    const skips = [sides[0].cost + selects.length, sides[1].cost].map((cost) => cost >= WORTH_SKIPPING);
    if (!skips.includes(true))
      return (
        sides.map((side) => this.write(side)).join('') +
        each(({ args }) => this.blend(args[0], args[1], args[2]))
      );

    const ifNeeded = (side: number, finish: string): string => {
      const own = side === 0 ? mask : `(v128.not ${mask})`;
      const lanes = `$needed${selects[0].id}_${side}`;
      const body = this.write(sides[side], `(local.get ${lanes})`);
      return `${this.set(lanes, needed ? `(v128.and ${needed} ${own})` : own)}
        (if (v128.any_true (local.get ${lanes})) (then ${body} ${finish}))`;
    };
    // One side sets every lane, and then the other, which is skipped, sets its own.
    const [first, second] = skips[0] ? [1, 0] : [0, 1];
    const fill = each(({ args }) => this.get(args[1 + first]));
    const start = skips[first] ? each(() => mask) + ifNeeded(first, fill) : this.write(sides[first]) + fill;
    const blend = (node: Lanes): string =>
      this.blend(...(node.args.with(1 + first, node) as [Lanes, Lanes, Lanes]));
    return start + ifNeeded(second, each(blend));
  }

  private blend(mask: Lanes, accepted: Lanes, rejected: Lanes): string {
    if (rejected.bits === 0) return `(v128.and ${this.get(accepted)} ${this.get(mask)})`;
    if (accepted.bits === 0) return `(v128.andnot ${this.get(rejected)} ${this.get(mask)})`;
    if (accepted.bits === 0xffffffff) return `(v128.or ${this.get(rejected)} ${this.get(mask)})`;
    return `(v128.bitselect ${this.get(accepted)} ${this.get(rejected)} ${this.get(mask)})`;
  }
}
