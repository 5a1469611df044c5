// Puts several mutants of one declaration behind one function, since a pipeline costs more than its code.

import type { Mirror } from '../../parity/runner/mirror.ts';
import { typeName } from '../../src/layout/types.ts';
import { closureOf, type Snippet } from '../../src/wgsl/snippet.ts';

/** The loop iterations that one call may make. A mutant that needs more is stopped, and gives zeros. */
const FUEL = 256;

function withFuel(code: string): string {
  return code.replace(/\b(for|while|loop)\b[^{]*\{/g, `$& _fuel++; if _fuel > ${FUEL}u { break; }`);
}

/**
 * A function of a variant's index and the mirror's own parameters. It calls the mirror with the declaration
 * named `target` replaced by that entry of `codes`.
 */
export function variantsOf(
  { snippet, signature }: Mirror,
  target: string,
  codes: readonly string[],
): Snippet {
  const closure = closureOf([snippet]);
  const affected = new Set([target]);
  for (const { name, dependencies } of closure)
    if (dependencies.some((dependency) => affected.has(dependency.name))) affected.add(name);
  const reference = new RegExp(`(?<![.\\w])(${[...affected].join('|')})\\b`, 'g');
  const shared = closure.filter(({ name }) => !affected.has(name)).map(({ code }) => code);
  const copies = codes.flatMap((changed, i) =>
    closure
      .filter(({ name }) => affected.has(name))
      .map(({ name, code }) => (name === target ? changed : code).replace(reference, `$1_variant${i}`)),
  );

  const { name, parameters, result } = signature;
  const declared = parameters.map(({ type }, i) => `_in${i}: ${typeName(type)}`);
  const args = parameters.map((_, i) => `_in${i}`).join(', ');
  const code = `fn _variants(_which: u32, ${declared.join(', ')}) -> ${typeName(result)} {
  var _result: ${typeName(result)};
  switch _which {
    ${codes.map((_, i) => `case ${i}u: { _result = ${name}_variant${i}(${args}); }`).join('\n')}
    default: {}
  }
  if _fuel > ${FUEL}u { return ${typeName(result)}(); }
  return _result;
}
var<private> _fuel: u32;
${withFuel([...shared, ...copies].join('\n'))}`;
  return { name: '_variants', code, dependencies: [] };
}
