// Reads Wasm's text format, in its folded form: `(name immediates… operands…)`.

export interface Instruction {
  name: string;
  immediates: string[];
  /** For a `loop`, a `then` or an `else`, these are the instructions in it. */
  operands: Instruction[];
}

export function parse(text: string): Instruction[] {
  const open: Instruction[] = [{ name: '', immediates: [], operands: [] }];
  for (const token of text.match(/\(?[^\s()]+|\)/g) ?? []) {
    const current = open[open.length - 1];
    if (token === ')') open.pop();
    else if (token[0] !== '(') current.immediates.push(token);
    else {
      const next = { name: token.slice(1), immediates: [], operands: [] };
      current.operands.push(next);
      open.push(next);
    }
  }
  return open[0].operands;
}

export const isBlock = ({ name }: Instruction): boolean =>
  name === 'loop' || name === 'then' || name === 'else';

/** Visits an instruction and all that it holds, each after its operands. */
export function eachInstruction(root: Instruction, visit: (instruction: Instruction) => void): void {
  for (const operand of root.operands) eachInstruction(operand, visit);
  visit(root);
}
