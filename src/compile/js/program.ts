// Writes a WGSL function, with all that it calls, as the body of a JavaScript function that returns a `Program`.
// That body uses `Math`, and runtime.ts under the name `$`.

import { outputFields, packingOf } from '../../arrays/packing.ts';
import type { Scalar } from '../../layout/types.ts';
import type { TypedFunction } from '../../wgsl/tree/nodes.ts';
import { JsArithmetic, type Precision } from './arithmetic.ts';
import { Code, type Line, Names } from './code.ts';
import type { Shared } from './expressions.ts';
import { writeFunction } from './function.ts';
import { scalarsAt, valueOf } from './values.ts';

/** Writes the two ways in from outside: for the scalars of one call, and for a batch of streams. */
function writeEntries(
  code: Code,
  precision: Precision,
  name: string,
  { parameters, result }: TypedFunction,
): void {
  const arithmetic = new JsArithmetic(code, precision);
  const read = (scalar: Scalar, text: string): string =>
    scalar === 'bool' ? `${text} !== 0` : arithmetic.fit(scalar, text);
  let next = 0;
  const given = parameters.map(({ type }) =>
    valueOf(
      type,
      packingOf(type).scalars.map((scalar) => read(scalar, `$scalars[${next++}]`)),
    ),
  );
  code.block('function $single($scalars)', () => code.write(`return ${name}(${given.join(', ')});`));

  const fields = outputFields(result!);
  const streams = [...parameters.map((_, i) => `$in${i}`), ...fields.map((_, i) => `$out${i}`)];
  const unpacked = streams.map(
    (s) => `{ data: ${s}, offset: ${s}Offset, stride: ${s}Stride, list: ${s}List }`,
  );
  const [inputs, outputs] = [unpacked.slice(0, parameters.length), unpacked.slice(parameters.length)];
  const head = `function $loop({ count: $count, inputs: [${inputs.join(', ')}], outputs: [${outputs.join(', ')}] })`;
  code.block(head, () =>
    code.block('for (var $i = 0; $i < $count; $i++)', () => {
      for (const s of streams)
        code.write(`var ${s}At = ${s}Offset + (${s}List ? ${s}List[$i] : $i) * ${s}Stride;`);
      // An element that mixes floats and integers is held as raw bits, unless it is in a Float64Array.
      const args = parameters.map(({ type }, i) => {
        const { scalars, mixed } = packingOf(type);
        const words = scalars.map((scalar, k) => {
          const word = `$in${i}[$in${i}At + ${k}]`;
          const isEncoded = mixed && scalar === 'f32';
          return read(
            scalar,
            isEncoded ? `($in${i}.BYTES_PER_ELEMENT > 4 ? ${word} : $.floatOf(${word}))` : word,
          );
        });
        return valueOf(type, words);
      });
      code.write(`var $result = ${name}(${args.join(', ')});`);
      fields.forEach(({ name: field, type }, i) => {
        const { scalars, mixed } = packingOf(type);
        scalarsAt(type, field ? `$result.${field}` : '$result').forEach((value, k) =>
          code.write(
            `$out${i}[$out${i}At + ${k}] = ${mixed && scalars[k] === 'f32' ? `$.bitsOf(${value})` : value};`,
          ),
        );
      });
    }),
  );
  code.write('return { single: $single, loop: $loop };');
}

export function writeProgram(entry: TypedFunction, precision: Precision): Line[] {
  const names = new Names();
  const functions = new Map([[entry, names.take(entry.name)]]);
  const constants = new Map<string, string>();
  const shared: Shared = {
    precision,
    nameOf(callee, caller) {
      if (!functions.has(callee)) functions.set(callee, names.take(callee.name, caller.names));
      return functions.get(callee)!;
    },
    constant(text) {
      if (!constants.has(text)) constants.set(text, `$constant${constants.size}`);
      return constants.get(text)!;
    },
  };
  const parts: Code[] = [];
  // The map grows as calls are met.
  for (const [typed, name] of functions) {
    parts.push(new Code(names));
    writeFunction(parts.at(-1)!, shared, name, typed);
  }
  const last = new Code(names);
  for (const [text, name] of constants) last.write(`var ${name} = ${text};`);
  writeEntries(last, precision, functions.get(entry)!, entry);
  return [...parts, last].flatMap(({ lines }) => lines);
}
