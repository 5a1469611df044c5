// A tree of placed trees. It is a tree of boxes, each of which is around one mesh under one matrix.

import { ArrayCall } from '../../../arrays/call.ts';
import { commonCount } from '../../../arrays/forms.ts';
import { type ArrayArgument, eachPiece } from '../../../arrays/pieces.ts';
import { mustBe } from '../../../core/describe.ts';
import { checkKeys } from '../../../core/options.ts';
import { mat4x4f, u32 } from '../../../layout/primitives.ts';
import type { Schema } from '../../../layout/types.ts';
import { build } from './build.ts';
import type { Bvh, BvhPlacements, InstanceBvh } from '../types.ts';
import { fits, refit } from './fit.ts';
import { TRIANGLES } from '../format.ts';
import { checkCount, type Items, readItems } from '../items.ts';
import { type Instances, type Tree, treeOf, trees } from '../tree.ts';
import { transformBox } from './walk.ts';

interface Placements {
  readonly meshes: ArrayArgument;
  readonly matrices: ArrayArgument;
  readonly count: number;
  readonly wide: boolean;
}

function readPlacements(name: string, given: BvhPlacements, meshCount: number): Placements {
  const callOn = (key: keyof BvhPlacements, type: Schema): ArrayCall =>
    new ArrayCall('cpu', { name, parameters: [{ name: key, type }], result: u32 }, [given[key]], undefined);
  const call = callOn('matrices', mat4x4f);
  const [meshes, matrices] = [callOn('meshes', u32).input(0), call.input(0)];
  const count = commonCount([meshes, matrices]);
  checkCount(name, count);
  eachPiece([meshes, matrices], count, ([indices, { data, offset, stride }], first, length) => {
    for (let i = 0, at = offset; i < length; i++, at += stride) {
      const mesh = indices.data[indices.offset + i * indices.stride];
      if (mesh >= meshCount)
        throw new RangeError(
          mustBe(`${meshes.label}[${first + i}]`, mesh, `below ${meshCount}, the count of trees`),
        );
      const gap =
        Math.abs(data[at + 3]) +
        Math.abs(data[at + 7]) +
        Math.abs(data[at + 11]) +
        Math.abs(data[at + 15] - 1);
      // An inverse or a product may leave a little rounding error in the row. One that is not finite hides its instance.
      if (gap > 1e-6 && gap < Infinity) {
        const row = [3, 7, 11, 15].map((k) => data[at + k]).join(', ');
        throw new RangeError(
          `${matrices.label}[${first + i}] has the last row [${row}]; it must be affine, with [0, 0, 0, 1]`,
        );
      }
    }
  });
  return { meshes, matrices, count, wide: call.wide };
}

function store(instances: Instances, { meshes, matrices, count, wide }: Placements): void {
  instances.wide = wide;
  eachPiece([meshes, matrices], count, ([indices, { data, offset, stride }], first, length) => {
    for (let i = 0; i < length; i++) {
      instances.meshOf[first + i] = indices.data[indices.offset + i * indices.stride];
      for (let k = 0; k < 16; k++) instances.matrices[16 * (first + i) + k] = data[offset + i * stride + k];
    }
  });
}

const box = /* @__PURE__ */ new Float64Array(6);

function boundInstances({ meshes, meshOf, matrices }: Instances, boxes: Float32Array): void {
  for (let i = 0; i < meshOf.length; i++) {
    transformBox(meshes[meshOf[i]].bounds, matrices, 16 * i, box);
    const lastRow =
      matrices[16 * i + 3] + matrices[16 * i + 7] + matrices[16 * i + 11] + matrices[16 * i + 15];
    const isPresent = Number.isFinite(lastRow + box[0] + box[1] + box[2] + box[3] + box[4] + box[5]);
    for (let axis = 0; axis < 3; axis++) {
      // This is more than rounding to f32 can take back.
      const growth = 2 ** -23 * (Math.abs(box[axis]) + Math.abs(box[axis + 3])) + 2 ** -140;
      boxes[6 * i + axis] = isPresent ? box[axis] - growth : 1;
      boxes[6 * i + axis + 3] = isPresent ? box[axis + 3] + growth : -1;
    }
  }
}

function meshesOf(bvhs: readonly Bvh[]): Tree[] {
  if (!Array.isArray(bvhs)) throw new TypeError(mustBe('createInstanceBvh: bvhs', bvhs, 'an array of trees'));
  return Array.from(bvhs, (bvh: Bvh, i) => {
    const tree = treeOf('createInstanceBvh', bvh, `bvhs[${i}]`);
    if (tree.kind !== TRIANGLES)
      throw new TypeError(`createInstanceBvh: bvhs[${i}] holds ${bvh.kind}; it must hold triangles`);
    return tree;
  });
}

/**
 * A tree of instances, which places each of the trees of triangles any number of times. Every query takes it, and its
 * answers also have an `instance`.
 */
export function createInstanceBvh(bvhs: readonly Bvh[], placements: BvhPlacements): InstanceBvh {
  const meshes = meshesOf(bvhs);
  checkKeys('createInstanceBvh: placements', placements ?? null, ['meshes', 'matrices']);
  const first = readPlacements('createInstanceBvh', placements, meshes.length);
  const { count } = first;
  const boxes = new Float32Array(6 * count);
  const items = (): Items => {
    boundInstances(instances, boxes);
    return readItems('createInstanceBvh', { aabbs: boxes });
  };
  let checked = fits.count;
  const instances: Instances = {
    meshes,
    meshOf: new Uint32Array(count),
    matrices: new Float64Array(16 * count),
    wide: false,
    refresh(): void {
      if (checked !== fits.count) refitIfStale();
    },
  };
  function refitIfStale(): void {
    if (meshes.some(({ version }) => version > tree.version)) refit(tree, items());
    checked = fits.count;
  }
  store(instances, first);
  const tree = build(items());
  tree.instances = instances;
  const bvh: InstanceBvh = {
    kind: 'instances',
    count,
    refit(given): void {
      checkKeys('refit: placements', given ?? null, ['meshes', 'matrices']);
      const moved = readPlacements(
        'refit',
        { meshes: given.meshes ?? instances.meshOf, matrices: given.matrices },
        meshes.length,
      );
      if (moved.count !== count)
        throw new RangeError(
          `refit: there are ${moved.count} instances; there must be ${count}, as when the tree was made`,
        );
      store(instances, moved);
      refit(tree, items());
    },
  };
  trees.set(Object.freeze(bvh), tree);
  return bvh;
}
