// The geometric algebra of 4D space from its definition, as an oracle for rotors. A multivector has 16
// components, and bit i of a component's index says whether axis i is a factor.

/** The multivector with these values on blades such as '', 'x' or 'xyzw'. */
export function multivector(blades: readonly string[], values: ArrayLike<number>): number[] {
  const components = Array<number>(16).fill(0);
  blades.forEach((blade, i) => {
    components[blade.split('').reduce((bits, axis) => bits | (1 << 'xyzw'.indexOf(axis)), 0)] = values[i];
  });
  return components;
}

/** −1 if it takes an odd number of swaps to sort the factors of the two blades. */
function signOf(a: number, b: number): number {
  let swaps = 0;
  for (let i = 0; i < 4; i++) for (let j = 0; j < i; j++) swaps += (a >> i) & (b >> j) & 1;
  return swaps % 2 ? -1 : 1;
}

export function geometricProduct(...factors: number[][]): number[] {
  return factors.reduce((a, b) =>
    a.map((_, blade) => a.reduce((sum, value, i) => sum + signOf(i, i ^ blade) * value * b[i ^ blade], 0)),
  );
}
