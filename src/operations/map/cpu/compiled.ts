// Runs a user's compiled function once for each element.

import { ArrayCall } from '../../../arrays/call.ts';
import { type CompiledFunction, formsOf, type Untyped } from '../../../arrays/compiled.ts';
import { packingOf } from '../../../arrays/packing.ts';
import { type ArrayStream, gather, isDoubles, isShorts, ownStream } from '../../../arrays/streams.ts';
import { runWithTables } from '../../../bulk/tables.ts';
import { mustBe } from '../../../core/describe.ts';
import type { Schema } from '../../../layout/types.ts';
import { checkArgumentList, readMap } from '../arguments.ts';
import { isPrecise, runMap } from './call.ts';

/** The values of a stream whose floats and integers are raw words. */
function decode(stream: ArrayStream): ArrayStream {
  const { label, type, stride, width, count } = stream;
  const { scalars } = packingOf(type);
  const words = new Uint32Array(count * width);
  gather(stream, 0, count, words);
  const floats = new Float32Array(words.buffer);
  const values = Float64Array.from(words, (word, i) => (scalars[i % width] === 'f32' ? floats[i] : word));
  return { ...ownStream(type, values, label), stride: stride && width };
}

/** Only users' types mix floats and integers. In f64 those are read as values, since doubles may be packed beside them. */
class UserCall<Out> extends ArrayCall<Out> {
  override stream(type: Schema, value: unknown, label: string, role: string): ArrayStream {
    const stream = super.stream(type, value, label, role);
    const isRaw = role === 'input' && packingOf(type).mixed && !isDoubles(stream);
    return this.precise && isRaw ? decode(stream) : stream;
  }
}

/**
 * Runs your own WGSL function once for each element of the arrays, on SIMD. The function is from `compileSnippet` in
 * `twinmath/compile`, or from a `?cpu` import. Arguments and results are those of `compute.map`, so an argument that is
 * one element long is used for all. As everywhere in `twinmath/bulk`, a call with a Float64Array computes in f64.
 */
export function map<Out = Untyped>(compiled: CompiledFunction, args: readonly unknown[], out?: Out): Out {
  const forms = formsOf(compiled);
  if (!forms)
    throw new TypeError(
      mustBe('map: the function', compiled, "one from compileSnippet, or from a '.wgsl?cpu' import"),
    );
  const { signature } = forms;
  checkArgumentList(signature, args);
  const call = new UserCall('cpu', signature, args, out);
  const batch = readMap(call, signature);
  const precise = isPrecise(call, batch);
  // The two functions of half floats also take a Uint16Array, and only their own kernels read one.
  const streams = [...batch.inputs.map(({ parts }) => parts[0].stream), ...batch.outputs];
  const kernel = streams.some(isShorts) ? undefined : forms.kernel(precise);
  runMap(batch, (piece) => forms.loop(precise)(piece), kernel, runWithTables);
  return call.out;
}
