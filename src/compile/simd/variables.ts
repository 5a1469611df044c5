// The scheduler gives every value a variable. These passes keep values on Wasm's stack instead, and share the variables
// that remain, which makes a kernel half the size and quicker for the engine to compile.

import { eachInstruction, type Instruction, isBlock } from './text.ts';

/** The most instructions that are moved as one. It keeps the work linear and the trees shallow. */
const LARGEST_MOVE = 200;
/** Memory counts as one more variable. */
const MEMORY = 'memory';

function accessOf({ name, immediates }: Instruction): { variable: string; writes: boolean } | undefined {
  if (name.startsWith('local.')) return { variable: immediates[0], writes: name !== 'local.get' };
  return /\.(load|store)/.test(name) ? { variable: MEMORY, writes: name.includes('.store') } : undefined;
}

/** Moves the assignments of variables that are used up to `mostUses` times. */
function move(body: Instruction, mostUses: number): void {
  const uses = new Map<string, number>();
  eachInstruction(body, ({ name, immediates: [variable] }) => {
    if (name === 'local.get') uses.set(variable, (uses.get(variable) ?? 0) + 1);
  });
  const waiting = new Map<string, { assignment: Instruction; time: number }>();
  const [lastWrite, lastAccess] = [new Map<string, number>(), new Map<string, number>()];
  const moved = new Set<Instruction>();
  let now = 0;

  function canMove(assignment: Instruction, time: number): boolean {
    let [size, isFree] = [0, true];
    eachInstruction(assignment, (instruction) => {
      const access = accessOf(instruction);
      if (access && (access.writes ? lastAccess : lastWrite).get(access.variable)! > time) isFree = false;
      size++;
    });
    return isFree && size <= LARGEST_MOVE;
  }

  function visit(instruction: Instruction): void {
    if (isBlock(instruction)) waiting.clear();
    for (const operand of instruction.operands) visit(operand);
    if (isBlock(instruction)) instruction.operands = instruction.operands.filter((next) => !moved.has(next));
    if (isBlock(instruction) || instruction.name === 'br_if') waiting.clear();
    const access = accessOf(instruction);
    if (!access) return;
    const { variable, writes } = access;
    const source = writes ? undefined : waiting.get(variable);
    waiting.delete(variable);
    if (source && canMove(source.assignment, source.time)) {
      const { assignment } = source;
      moved.add(assignment);
      Object.assign(
        instruction,
        uses.get(variable) === 1 ? assignment.operands[0] : { ...assignment, name: 'local.tee' },
      );
    }
    lastAccess.set(variable, ++now);
    if (writes) lastWrite.set(variable, now);
    if (instruction.name === 'local.set' && uses.get(variable)! <= mostUses)
      waiting.set(variable, { assignment: instruction, time: now });
  }
  visit(body);
}

/** Moves each assignment to the first use of its variable, if no branch and nothing that it depends on is between them. */
export function moveToUses(body: Instruction): void {
  // An assignment that has moved into another holds that one back, so those that need no variable go first.
  move(body, 1);
  move(body, Infinity);
}

/** A span of time, which counts instructions in the order in which they are written. */
interface Span {
  start: number;
  end: number;
}

interface Life extends Span {
  /** The block of its first access, if that is an assignment. */
  readonly block: Span | undefined;
  /** The variable that its first assignment copies. */
  readonly copies: string | undefined;
  accesses: number;
}

/** The variable that an assignment copies, if that is all that it does. */
export function copiedBy({ name, operands }: Instruction): string | undefined {
  return name === 'local.set' && operands[0].name === 'local.get' ? operands[0].immediates[0] : undefined;
}

/** When each variable holds a value that will be read. */
function lifetimesIn(body: Instruction): Map<string, Life> {
  const lives = new Map<string, Life>();
  const loops: Span[] = [];
  let now = 0;
  function visit(instruction: Instruction, outer: Span): void {
    const block = isBlock(instruction) ? { start: now, end: Infinity } : outer;
    for (const operand of instruction.operands) visit(operand, block);
    now++;
    if (block !== outer) block.end = now;
    if (instruction.name === 'loop') loops.push(block);
    const access = accessOf(instruction);
    if (!access) return;
    const life = lives.get(access.variable) ?? {
      start: now,
      end: now,
      block: access.writes ? block : undefined,
      copies: copiedBy(instruction),
      accesses: 0,
    };
    life.end = now;
    life.accesses++;
    lives.set(access.variable, life);
  }
  visit(body, { start: 0, end: Infinity });
  for (const life of lives.values()) {
    // If its first assignment may be skipped, it keeps its value from an earlier turn, or the zero that it starts with.
    if (!life.block || life.end > life.block.end) [life.start, life.end] = [0, Infinity];
    // What is set before a loop and used in it is needed on every turn. Inner loops come first.
    for (const { start, end } of loops)
      if (life.start <= start && start < life.end && life.end < end) life.end = end;
  }
  return lives;
}

/** A slot for each variable but the `fixed` ones. Two share a slot if they never hold values at once. */
export function assignSlots(body: Instruction, fixed: readonly string[]): Map<string, number> {
  const lives = [...lifetimesIn(body)].filter(
    ([variable]) => variable !== MEMORY && !fixed.includes(variable),
  );
  const slots: { busyUntil: number; accesses: number; variables: string[] }[] = [];
  const slotOf = new Map<string | undefined, (typeof slots)[number]>();
  for (const [variable, { start, end, copies, accesses }] of lives.sort(
    ([, a], [, b]) => a.start - b.start,
  )) {
    // A copy into the same slot takes no code.
    let slot = [slotOf.get(copies), ...slots].find((other) => other && other.busyUntil < start);
    if (!slot) slots.push((slot = { busyUntil: 0, accesses: 0, variables: [] }));
    slot.busyUntil = end;
    slot.accesses += accesses;
    slot.variables.push(variable);
    slotOf.set(variable, slot);
  }
  // The first slots have the shortest codes.
  slots.sort((a, b) => b.accesses - a.accesses);
  return new Map(slots.flatMap(({ variables }, i) => variables.map((variable) => [variable, i] as const)));
}
