// Holds a caster to parity's rules on the real meshes, on whichever stack runs it.

import { judgeClosest, judgeHit } from '../../../parity/operations/bvh.ts';
import { elementsOf } from '../../../parity/runner/twin.ts';
import { createBvh, NO_HIT, raycastBvh } from '../../../src/entries/bulk.ts';
import { createBvhCaster } from '../../../src/entries/compute.ts';
import { cornersOf, MESHES, queriesFor } from '../../tests/support/meshes.ts';
import { chosenOf } from '../filter.ts';

const COUNT = 2000;

export async function checkMeshes(device: GPUDevice, filter = ''): Promise<void> {
  for (const [name, load] of chosenOf(MESHES, filter)) {
    const mesh = await load();
    const bvh = createBvh(mesh);
    const caster = createBvhCaster(device, bvh);
    const { coherent, random, atVertices, points } = queriesFor(mesh, COUNT);
    const rays = Float32Array.from([...coherent, ...random, ...atVertices]);
    const [hits, any, expected] = [
      await caster.raycast(rays),
      await caster.raycastAny(rays),
      raycastBvh(rays, bvh),
    ];
    const problems = elementsOf(rays, 8).map((ray, i) =>
      any[i] === Number(hits.index[i] !== NO_HIT)
        ? judgeHit(ray, hits.t[i], cornersOf(mesh, hits.index[i]), cornersOf(mesh, expected.index[i]))
        : `raycastAny disagrees on ray ${i}`,
    );
    const reach = mesh.positions.reduce((most, x) => Math.max(most, Math.abs(x)), 0);
    problems.push(judgeClosest(await caster.closest(points), points, bvh, reach));
    caster.destroy();
    const found = problems.filter(Boolean);
    if (found.length > 0) throw new Error(`${name} has ${found.length} problems. The first: ${found[0]}`);
    const same = hits.index.filter((index, i) => index === expected.index[i]).length;
    console.log(
      `${name}: ${hits.index.length} rays and ${COUNT} points agree, and ${same} rays have the CPU's very triangle.`,
    );
  }
}

/** For a page. */
export default async function run(filter?: string): Promise<void> {
  await checkMeshes(await (await navigator.gpu.requestAdapter())!.requestDevice(), filter);
}
