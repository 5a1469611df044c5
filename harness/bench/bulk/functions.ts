// Every function's SIMD kernel against its plain loop, on inputs from its registered domain.

import { createArena } from 'twinmath/bulk';
import { type Mirror, mirrors } from 'twinmath/parity';
import { Batch } from '../../../parity/runner/batch.ts';
import { Random } from '../../../parity/runner/random.ts';
import { packingOf, resultFields, type WordArray } from '../../../src/arrays/packing.ts';
import type { SimdKernel } from '../../../src/bulk/workspace.ts';
import type { Schema } from '../../../src/layout/types.ts';
import { mapOnCpu } from '../../../src/operations/map/cpu/call.ts';
import * as loops from '../../../src/operations/map/cpu/loops.generated.ts';
import * as kernels from '../../../src/operations/map/cpu/simd.generated.ts';
import { onLoops } from '../../build/on-loops.generated.ts';
import { matches } from '../filter.ts';
import { race } from '../race.ts';
import { figure, printTable, versus } from '../table.ts';
import { repeated } from '../timing.ts';

/** Too many for a branch predictor to learn. */
const COUNT = 8192;
const ROUNDS = 9;
/** A page's clock ticks every 5 µs, so a quick call is repeated until it takes about this long. */
const SHORTEST_MS = 0.15;
const TARGET = 2.5;

function contendersOf({ name, signature, domain }: Mirror): Record<'loop' | 'arrays' | 'arena', () => void> {
  const random = new Random(1, name);
  const batch = new Batch(signature, COUNT);
  for (let i = 0; i < COUNT; i++) batch.set(i, domain(random));
  const rows = Array.from({ length: COUNT }, (_, i) => batch.inputsAt(i));
  const types = [...signature.parameters.map(({ type }) => type), signature.result];
  const arena = createArena(types.reduce((sum, type) => sum + 4 * COUNT * packingOf(type).width, 0));

  const callOn = (memory: (words: number) => Uint32Array<ArrayBuffer>) => {
    const arrayOf = (type: Schema): WordArray => {
      const { arrayType, width } = packingOf(type);
      const { buffer, byteOffset, length } = memory(COUNT * width);
      return new arrayType(buffer, byteOffset, length);
    };
    const inputs = signature.parameters.map(({ type }, k) => {
      const column = arrayOf(type);
      rows.forEach((row, i) => column.set(row[k], i * row[k].length));
      return column;
    });
    const fields = resultFields(signature.result).map((field) => [field.name, arrayOf(field.type)] as const);
    const out = signature.result.kind === 'struct' ? Object.fromEntries(fields) : fields[0][1];
    return (kernel?: SimdKernel) => mapOnCpu(signature, inputs, out, Reflect.get(loops, name), kernel);
  };
  const ordinary = callOn((words) => new Uint32Array(words));
  const resident = callOn((words) => arena.uint32(words));
  const kernel = Reflect.get(kernels, name);
  return {
    loop: () => ordinary(),
    arrays: () => ordinary(kernel),
    arena: () => resident(kernel),
  };
}

const geometricMean = (values: readonly number[]): number =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** Runs the functions whose names match `filter`. Parity checks that the two paths agree. */
export default async function run(filter = ''): Promise<void> {
  const chosen = mirrors.filter(({ name }) => name in kernels && matches(name, filter));
  if (chosen.length === 0) throw new Error(`No function with a kernel matches "${filter}"`);
  const results = [];
  for (const mirror of chosen) {
    const contenders = contendersOf(mirror);
    // V8 optimises both JavaScript and Wasm in the background, once they have run for a while.
    const rough = await race(contenders, ROUNDS);
    await new Promise((resolve) => setTimeout(resolve, 30));
    const repeats = Math.min(20, Math.ceil(SHORTEST_MS / rough.arena));
    const { loop, arena, arrays } = await race(
      {
        loop: repeated(contenders.loop, repeats),
        arena: repeated(contenders.arena, repeats),
        arrays: repeated(contenders.arrays, repeats),
      },
      ROUNDS,
    );
    results.push({
      name: mirror.name,
      loop: loop / repeats,
      arena: arena / repeats,
      arrays: arrays / repeats,
    });
  }
  const each = (time: number): string => figure((1e6 * time) / COUNT);
  printTable(
    "Each function's SIMD kernel: time per element, and times faster than its plain loop",
    results.map(({ name, loop, arena, arrays }) => ({
      Function: name in onLoops ? `${name} (stays on its loop)` : name,
      'Loop, ns': each(loop),
      'Arena, ns': each(arena),
      'Arrays, ns': each(arrays),
      'Arena, ×': (loop / arena).toFixed(2),
      'Arrays, ×': (loop / arrays).toFixed(2),
    })),
  );
  const used = results.filter(({ name }) => !(name in onLoops));
  printTable(
    `${mirrors.length - Object.keys(onLoops).length} of ${mirrors.length} functions run on SIMD. Of the ${used.length} timed here:`,
    (['arena', 'arrays'] as const).map((path) => {
      const gains = used.map((times) => times.loop / times[path]);
      const least = Math.min(...gains);
      return {
        Memory: path,
        'Geometric mean': versus(geometricMean(gains), TARGET),
        Least: `${versus(least, 1)} ${used[gains.indexOf(least)]?.name}`,
      };
    }),
  );
}
