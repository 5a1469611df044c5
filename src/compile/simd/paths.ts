// Control flow without branches. Both sides of an `if` are followed, each with its own copy of the variables, and
// selects join them. Lanes that leave by `break`, `continue` or `return` wait, with their copy, for the others.

import type { Graph, Lanes } from './graph.ts';

export type Value = readonly Lanes[];
/** Its keys are the function's variables, and anything else that differs from path to path. */
type Values = Map<object, Value>;
type ExitKind = 'break' | 'continue' | 'return';

interface Exit {
  readonly kind: ExitKind;
  readonly mask: Lanes;
  readonly values: Values;
}

/** A loop is unrolled if its end is found within these. Its counter is then a constant, and so are indices made of it. */
const MOST_TURNS = 16;
const MOST_NODES = 3000;
/** Loops within it share this many steps of trying, or the tries would multiply with each level. */
const MOST_STEPS = 20_000;

export class Paths {
  values: Values = new Map();
  private readonly g: Graph;
  /** The lanes that are here, of those that began the innermost call or turn. */
  private alive: Lanes;
  /** The lanes that began it. Others compute on whatever they hold, so they must not keep a loop going. */
  private entered: Lanes;
  private exits: Exit[] = [];
  private depth = 0;
  /** The step at which the outermost try at unrolling is given up. */
  private deadline = Infinity;

  constructor(graph: Graph) {
    this.g = graph;
    this.alive = this.entered = graph.all;
  }

  get isReachable(): boolean {
    return this.alive !== this.g.none;
  }

  exit(kind: ExitKind): void {
    this.exits.push({ kind, mask: this.alive, values: new Map(this.values) });
    this.alive = this.g.none;
  }

  /** Joins the lanes of `mask`, which have these values, to the lanes that are here. */
  private join(mask: Lanes, values: Values, alive: Lanes): void {
    if (alive === this.g.none) return;
    if (this.isReachable) {
      const keys = [...values.keys()].filter((key) => this.values.has(key));
      const [theirs, ours] = [values, this.values].map((side) => keys.flatMap((key) => side.get(key)!));
      const joined = [...this.g.selectAll(mask, theirs, ours)];
      this.values = new Map(keys.map((key) => [key, joined.splice(0, values.get(key)!.length)]));
    } else this.values = values;
    this.alive = this.g.or(this.alive, alive);
  }

  branch(condition: Lanes, accept: () => void, reject: () => void): void {
    if (condition.bits !== undefined) return condition.bits ? accept() : reject();
    const { g, alive, values, exits } = this;
    const before = exits.length;
    this.values = new Map(values);
    this.alive = g.and(alive, condition);
    accept();
    const accepted = { values: this.values, alive: this.alive };
    this.values = values;
    this.alive = g.and(alive, g.not(condition));
    reject();
    this.join(condition, accepted.values, accepted.alive);
    if (this.exits.length === before) this.alive = alive;
  }

  /** Runs `body`, and then takes back the lanes that left it in that way. */
  until(kind: ExitKind, body: () => void): void {
    const { alive } = this;
    const before = this.exits.length;
    body();
    const exits = this.exits.splice(before);
    for (const exit of exits.toReversed())
      if (exit.kind === kind) this.join(exit.mask, exit.values, exit.mask);
    this.exits.push(...exits.filter((exit) => exit.kind !== kind));
    if (this.exits.length === before) this.alive = alive;
  }

  /** Runs `body` with masks that count from here, so that equal calls on different paths give equal nodes. */
  private afresh(lanes: Lanes, body: () => void): void {
    const { alive, entered } = this;
    this.entered = lanes;
    this.alive = this.g.all;
    body();
    this.alive = alive;
    this.entered = entered;
  }

  call(body: () => void): void {
    this.afresh(this.g.and(this.entered, this.alive), () => this.until('return', body));
  }

  /** Forgets the variables that `body` declares. */
  scoped(body: () => void): void {
    const outer = new Set(this.values.keys());
    body();
    for (const key of this.values.keys()) if (!outer.has(key)) this.values.delete(key);
  }

  loop(turn: () => void): void {
    const { alive, values, exits, deadline, g } = this;
    const limit = g.size + MOST_NODES;
    const hasRoom = (): boolean => g.size < limit && g.steps < this.deadline;
    this.deadline = Math.min(deadline, g.steps + MOST_STEPS);
    let ended = false;
    this.values = new Map(values);
    this.exits = [...exits];
    this.until('break', () => {
      for (let i = 0; i <= MOST_TURNS && this.isReachable && hasRoom(); i++) this.scoped(turn);
      ended = !this.isReachable;
    });
    this.deadline = deadline;
    if (ended) return;
    [this.alive, this.values, this.exits] = [alive, values, exits];
    this.repeat(turn);
  }

  /** A loop that goes on while any lane is in it. */
  private repeat(turn: () => void): void {
    const { g } = this;
    const [staying, returned] = [{}, {}];
    const start: Values = new Map([
      [staying, [g.and(this.entered, this.alive)]],
      [returned, [g.none]],
      ...this.values,
    ]);
    const flat = (values: Values): Lanes[] => [...start.keys()].flatMap((key) => values.get(key)!);
    const split = (all: Lanes[]): Values =>
      new Map([...start].map(([key, { length }]) => [key, all.splice(0, length)]));
    const initial = flat(start);

    /** The values before and after a turn, if those at the places that `varies` picks are not known before it. */
    const follow = (varies: (i: number) => boolean): [Lanes[], Lanes[]] => {
      const depth = ++this.depth;
      const before = initial.map((value, i) => (varies(i) ? g.unique('carried', [], { depth }) : value));
      this.values = split([...before]);
      this.afresh(before[0], () => {
        const first = this.exits.length;
        this.values.set(staying, [g.none]);
        this.until('break', () => {
          turn();
          this.values.set(staying, [g.all]);
          // A lane that returns leaves the loop first, and returns after it.
          for (const exit of this.exits.splice(first)) {
            if (exit.kind === 'return') exit.values.set(returned, [g.all]);
            this.exits.push({ ...exit, kind: 'break' });
          }
        });
      });
      this.depth--;
      return [before, flat(this.values)];
    };
    const [trial, tried] = follow(() => true);
    const varies = (i: number): boolean => i === 0 || tried[i] !== trial[i];
    const [before, after] = follow(varies);
    const [carried, changed, first] = [before, after, initial].map((all) => all.filter((_, i) => varies(i)));
    const next = g.selectAll(carried[0], changed, carried.with(0, g.none));
    const loop = g.unique('loop', [], { depth: this.depth, loop: { carried, initial: first, next } });
    this.values = split(
      before.map((value, i) => (varies(i) ? g.unique('after', [loop, value], { depth: this.depth }) : value)),
    );
    const [hasReturned] = this.values.get(returned)!;
    this.values.delete(staying);
    this.values.delete(returned);
    this.branch(
      hasReturned,
      () => this.exit('return'),
      () => {},
    );
  }
}
