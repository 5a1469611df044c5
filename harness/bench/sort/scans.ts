// Holds the GPU's sums and compactions of many words to plain loops. It uses nothing of Node's, so a page can run it too.

import { createCompute } from '../../../src/entries/compute.ts';
import { Rig, type Work } from '../gpu/timer.ts';
import { checkAgreement } from '../race.ts';
import { figure, printTable } from '../table.ts';

/** Throws if a result is wrong, and else prints the time that each took. */
export async function checkScans(stack: string, device: GPUDevice, counts: readonly number[]): Promise<void> {
  const rig = new Rig(device);
  const rows: Record<string, string>[] = [];
  for (const count of counts) {
    const words = new Uint32Array(count).map((_, i) => Math.max(0, Math.imul(i, 0x9e3779b1)));
    const expected = { sums: new Uint32Array(count + 1), indices: new Uint32Array(count), kept: 0 };
    words.forEach((word, i) => {
      expected.sums[i + 1] = expected.sums[i] + word;
      if (word !== 0) expected.indices[expected.kept++] = i;
    });
    for (const striped of [false, true]) {
      const compute = createCompute(device, { striped });
      const [values, sums, indices, kept] = [words, 4 * count + 4, 4 * count, 4].map((data) =>
        rig.buffer(data),
      );
      const row: Record<string, string> = { Words: `${count / 1e6}M`, Striped: String(striped) };
      for (const [name, work] of Object.entries<Work>({
        prefixSum: (encoder) => compute.encode.prefixSum(encoder, values, sums),
        compact: (encoder) => compute.encode.compact(encoder, values, { indices, count: kept }),
      })) {
        // The first run compiles the kernels.
        await rig.time(work);
        row[`${name}, ns each`] = figure((1e6 * (await rig.time(work))) / count);
      }
      const read = async (buffer: GPUBuffer): Promise<Uint32Array> => new Uint32Array(await rig.read(buffer));
      checkAgreement(`prefixSum on ${stack}`, await read(sums), expected.sums, 0);
      checkAgreement(`compact on ${stack}`, await read(indices), expected.indices, 0);
      checkAgreement(`The count of compact on ${stack}`, await read(kept), [expected.kept], 0);
      for (const owner of [compute, values, sums, indices, kept]) owner.destroy();
      rows.push(row);
    }
  }
  printTable(`Sums and compactions on buffers on ${stack}, which equal plain loops`, rows);
}
