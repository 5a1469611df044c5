// Encodes one function as a Wasm module that imports its memory: https://webassembly.github.io/spec/core/binary

import { I32, SCALAR_CODES, V128, VECTOR_CODES, VECTOR_PREFIX } from './opcodes.ts';
import { type Instruction, parse } from './text.ts';
import { assignSlots, copiedBy, moveToUses } from './variables.ts';

type Bytes = number[];

const HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTIONS = { type: 1, import: 2, function: 3, global: 6, export: 7, code: 10 };
const FUNCTION_TYPE = 0x60;
const NO_RESULT = 0x40;
const [A_FUNCTION, A_MEMORY] = [0, 2];
const MUTABLE = 1;
const END = SCALAR_CODES.get('end')!;

/** LEB128, of a number that is not negative. A signed one needs its top bit clear. */
function varying(value: number, isSigned = false): Bytes {
  return value < (isSigned ? 0x40 : 0x80)
    ? [value]
    : [(value & 0x7f) | 0x80, ...varying(value >>> 7, isSigned)];
}

const listOf = (items: readonly (Bytes | number)[]): Bytes => varying(items.length).concat(items.flat());
const nameOf = (name: string): Bytes => listOf([...new TextEncoder().encode(name)]);
const codeOf = (name: string): Bytes =>
  SCALAR_CODES.has(name) ? [SCALAR_CODES.get(name)!] : [VECTOR_PREFIX, ...varying(VECTOR_CODES.get(name)!)];

class FunctionEncoder {
  readonly bytes: Bytes = [];
  /** The index of the global that holds each vector literal. */
  readonly globals = new Map<string, { index: number; value: Bytes }>();
  private readonly indexOf: (variable: string) => number;
  private readonly labels: string[] = [];

  constructor(indexOf: (variable: string) => number) {
    this.indexOf = indexOf;
  }

  write(instruction: Instruction): void {
    const { bytes, labels } = this;
    const { name, immediates } = instruction;
    let { operands } = instruction;
    const copied = copiedBy(instruction);
    if (copied && this.indexOf(copied) === this.indexOf(immediates[0])) return;
    if (name === 'loop' || name === 'then') {
      labels.push(immediates[0]);
      if (name === 'loop') bytes.push(...codeOf(name), NO_RESULT);
    } else if (name === 'else') bytes.push(...codeOf(name));
    if (name === 'if') {
      const hasResult = operands[0].name === 'result';
      const [condition, ...sides] = operands.slice(Number(hasResult));
      this.write(condition);
      bytes.push(...codeOf(name), hasResult ? V128 : NO_RESULT);
      operands = sides;
    }
    for (const operand of operands) this.write(operand);
    if (name === 'loop' || name === 'if') {
      labels.pop();
      bytes.push(END);
    } else if (name === 'v128.const') bytes.push(...this.literal(immediates.slice(1).map(Number)));
    else if (name !== 'then' && name !== 'else')
      bytes.push(...codeOf(name), ...this.immediatesOf(name, immediates));
  }

  private immediatesOf(name: string, immediates: readonly string[]): Bytes {
    const [first] = immediates;
    if (name.startsWith('local.')) return varying(this.indexOf(first));
    if (name === 'br_if') return varying(this.labels.length - 1 - this.labels.lastIndexOf(first));
    if (name === 'i32.const') return varying(Number(first), true);
    if (!/\.(load|store)/.test(name)) return immediates.map(Number);
    const offset = first?.startsWith('offset=') ? Number(first.slice('offset='.length)) : undefined;
    // The alignment is a power of two, and every element starts at a whole word.
    return [2, ...varying(offset ?? 0), ...immediates.slice(offset === undefined ? 0 : 1).map(Number)];
  }

  /**
   * A literal is kept in a variable, which takes one load. V8 would rebuild it, in up to ten instructions, on each turn
   * of a loop. Zeros and ones take only one.
   */
  private literal(words: readonly number[]): Bytes {
    const value = [
      ...codeOf('v128.const'),
      ...words.flatMap((word) => [0, 8, 16, 24].map((at) => (word >>> at) & 0xff)),
    ];
    if ([0, 0xffffffff].some((filler) => words.every((word) => word === filler))) return value;
    const key = words.join();
    if (!this.globals.has(key)) this.globals.set(key, { index: this.globals.size, value });
    return [...codeOf('global.get'), ...varying(this.globals.get(key)!.index)];
  }
}

/**
 * `text` is the function's parameters and variables of type i32, and then its instructions. Any other variable that
 * those name is a vector.
 */
export function encodeModule(name: string, text: string): Uint8Array {
  const parts = parse(text);
  const declared = (kind: string): string[] =>
    parts.flatMap((part) => (part.name === kind ? part.immediates[0] : []));
  const [parameters, integers] = [declared('param'), declared('local')];
  const fixed = [...parameters, ...integers];
  const body: Instruction = { name: 'then', immediates: [], operands: parts.slice(fixed.length) };
  moveToUses(body);
  const slots = assignSlots(body, fixed);
  const encoder = new FunctionEncoder((variable) =>
    slots.has(variable) ? fixed.length + slots.get(variable)! : fixed.indexOf(variable),
  );
  encoder.write(body);
  const locals = listOf([
    [...varying(integers.length), I32],
    [...varying(new Set(slots.values()).size), V128],
  ]);
  const sections: Record<keyof typeof SECTIONS, Bytes[]> = {
    type: [[FUNCTION_TYPE, ...listOf(parameters.map(() => I32)), ...listOf([])]],
    // At least one page, so that addresses in that need no bounds check.
    import: [[...nameOf('env'), ...nameOf('memory'), A_MEMORY, 0, 1]],
    function: [[0]],
    global: [...encoder.globals.values()].map(({ value }) => [V128, MUTABLE, ...value, END]),
    export: [[...nameOf(name), A_FUNCTION, 0]],
    code: [listOf(locals.concat(encoder.bytes, END))],
  };
  const encoded = Object.entries(SECTIONS).flatMap(([section, id]) => {
    const items = sections[section as keyof typeof SECTIONS];
    return items.length === 0 ? [] : [id].concat(listOf(listOf(items)));
  });
  return Uint8Array.from(HEADER.concat(encoded));
}
