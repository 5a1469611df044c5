// Runs a mirror on the simulated GPUs. It brings in a WGSL parser, so the runner loads it only when asked to.

import { packingOf } from '../../../src/arrays/packing.ts';
import { WgslError } from '../../../src/layout/source/cursor.ts';
import { linesOf } from '../../../src/wgsl/origin.ts';
import { TypedModule } from '../../../src/wgsl/tree/module.ts';
import type { TypedFunction } from '../../../src/wgsl/tree/nodes.ts';
import type { Batch } from '../../runner/batch.ts';
import type { Mirror } from '../../runner/mirror.ts';
import { type Side, WORST_CASE } from '../side.ts';
import { enableF16 } from '../f16.ts';
import { blame } from './blame.ts';
import { compile, type Simulation } from './compile.ts';
import { GPUS } from './gpus.ts';

export function worstCaseSide({ name, snippet, signature }: Mirror): Side {
  const lines = linesOf(signature.declared ? enableF16(snippet) : snippet);
  const locate = (line: number): string => lines[Math.min(line, lines.length) - 1].location;
  const { scalars, width } = packingOf(signature.result);
  const isFloat = scalars.map((scalar) => scalar === 'f32');
  let typed: TypedFunction;
  let simulations: Simulation[] | undefined;

  function answer(simulate: Simulation, cases: readonly number[][]): Uint32Array {
    const words = new Uint32Array(cases.length * width);
    const floats = new Float32Array(words.buffer);
    for (let i = 0; i < cases.length; i++) {
      const result = simulate(cases[i]);
      for (let k = 0; k < width; k++) {
        if (isFloat[k]) floats[i * width + k] = result[k];
        else words[i * width + k] = result[k];
      }
    }
    return words;
  }

  return {
    names: GPUS.map(() => WORST_CASE),
    async run(batch: Batch) {
      const cases = Array.from({ length: batch.count }, (_, i) =>
        ([] as number[]).concat(...batch.inputsAt(i)),
      );
      try {
        typed ??= new TypedModule(lines.map(({ text }) => text).join('\n')).function(name);
        simulations ??= GPUS.map((gpu) => compile(typed, gpu));
        return simulations.map((simulate) => answer(simulate, cases));
      } catch (error) {
        if (!(error instanceof WgslError)) throw error;
        throw new Error(`${error.cause}, at ${locate(error.line)}`, { cause: error });
      }
    },
    blame: (which, inputs, fails) =>
      blame(typed, GPUS[which], (simulate) => fails(simulate(inputs.flat())), locate),
  };
}
