// Puts a graph in order, as Wasm text. What only one side of a join needs is skipped when no lane takes that side.
// A lane gets the same bits either way, so an element's result never depends on its neighbours.

import type { Lanes } from './graph.ts';

/** Work that is cheaper than this, in instructions, is done without asking whether a lane needs it. */
const WORTH_SKIPPING = 12;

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
  /** The names of the vector variables that the code needs. */
  readonly locals: Set<string> = new Set();
  private readonly constants = new Set<Lanes>();
  private readonly turns = new Map<Lanes, Region>();
  private live = new Set<Lanes>();

  /** Code that must run first. V8 then keeps each constant in a register, or one load away. */
  get prologue(): string {
    return [...this.constants].map((node) => this.set(`$v${node.id}`, `(${node.op})`)).join('\n');
  }

  set(local: string, value: string): string {
    this.locals.add(local);
    return `(local.set ${local} ${value})`;
  }

  /** Reads a node, after the code that computes it. */
  get(node: Lanes): string {
    if (node.bits === 0) return `(${node.op})`;
    if (isConstant(node)) this.constants.add(node);
    return `(local.get $v${node.id})`;
  }

  compute(roots: readonly Lanes[]): string {
    const whole = new Region();
    const regions = new Map(roots.map((root) => [root, whole]));
    const use = (node: Lanes, region: Region): unknown =>
      regions.set(node, around(regions.get(node) ?? region, region));
    this.live = liveNodes(roots);
    // Users come first, so each node goes in the smallest region that holds all of them.
    for (const node of [...this.live].sort((a, b) => b.id - a.id)) {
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
    const lines = region.nodes.toReversed().map((node) => {
      const { op, args, text = '', id } = node;
      if (op === 'loop') return this.writeLoop(node);
      if (op === 'select') {
        const { selects, sides } = region.joins.get(node.join!)!;
        return node === selects.at(-1) ? this.writeJoin(selects, sides, needed) : '';
      }
      if (op === 'leaf' || op === 'after') return this.set(`$v${id}`, text || this.get(args[1]));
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
      // One carried value may be the next of another, so all are read before any is written.
      return [
        ...kept.map(([id, value]) => this.set(`$next${id}`, this.get(value))),
        ...kept.map(([id]) => this.set(`$v${id}`, `(local.get $next${id})`)),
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
