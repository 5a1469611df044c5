// The least shader that calls a mirror: it loads each lane's arguments as whole vectors, and stores the result.

import { packingOf } from '../../src/arrays/packing.ts';
import { loader, type Place, storer } from '../../src/compute/accessors.ts';
import type { Schema } from '../../src/layout/types.ts';
import { signatureOf } from '../../src/wgsl/signature.ts';
import { closureOf, type Snippet } from '../../src/wgsl/snippet.ts';
import type { Shader } from './shader.ts';

/** Each lane has this many words of input, and of output. */
const ROW_WORDS = 256;

export function shaderOfMirror(snippet: Snippet): Shader {
  const { name, parameters, result } = signatureOf(snippet);
  const placeOf = (variable: string, type: Schema, word: number): Place => {
    const { width } = packingOf(type);
    // A store of whole vectors needs a whole number of them.
    const element = variable === '_outputs' && width % 4 ? 'u32' : 'vec4u';
    return { variable, element, at: `_index * ${ROW_WORDS}u + ${word}u`, width };
  };
  let word = 0;
  const loaders = parameters.map(({ type }, i) => {
    const place = placeOf('_inputs', type, word);
    word += 4 * Math.ceil(place.width / 4);
    return loader(`${i}`, type, [place]);
  });
  const output = placeOf('_outputs', result, 0);
  const code = `${closureOf([snippet])
    .map((next) => next.code)
    .join('\n')}
@group(0) @binding(0) var<storage> _inputs: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> _outputs: array<${output.element}>;
// A user's shader takes its floats as they are.
fn _readFloat(bits: u32) -> f32 { return bitcast<f32>(bits); }
${[...loaders, storer('result', result, output)].join('\n')}
@compute @workgroup_size(64) fn _main(@builtin(local_invocation_index) _lane: u32) {
  _store_result(_lane, ${name}(${parameters.map((_, i) => `_load_${i}(_lane)`).join(', ')}));
}`;
  return { name, code };
}
