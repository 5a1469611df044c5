// The items that may be visible. The tests of `cullSpheres` and `cullAabbs` decide all that is near a plane.

import { ArrayCall } from '../../../arrays/call.ts';
import type { FloatArray } from '../../../arrays/packing.ts';
import { Frustum } from '../../../arrays/signatures.generated.ts';
import { F32_MAX } from '../../../math/constants.ts';
import { scalarClamp } from '../../../math/scalar.ts';
import type { ReadonlyFrustum } from '../../../math/types.ts';
import {
  boxTests,
  isBoxVisible,
  isBoxVisibleF64,
  isSphereVisible,
  isSphereVisibleF64,
} from '../../../operations/cull/cpu/plain.ts';
import { readPlanes } from '../../../operations/cull/description.ts';
import { describeIndices } from '../description.ts';
import { SPHERES, TRIANGLES } from '../offsets.ts';
import { ALL_BITS, type Instances, type Tree } from '../tree.ts';
import type { Item } from './item.ts';
import { checkIndexList, pairWithTriangles } from './lists.ts';
import { listMarked, mark } from './marks.ts';
import { type Probe, queryOn, Search } from './search.ts';
import { cullItems } from './simd.generated.ts';
import { Strays } from './strays.ts';

const CULL = /* @__PURE__ */ describeIndices('cullBvh', [{ name: 'frustum', type: Frustum }]);
const OUT = 'cullBvh: out';

/** A box is ruled out only if it is outside a plane by this share of its largest number. cull.as.ts derives it. */
const SLACK = 2 ** -17;
const PLANE_FLOATS = 24;
/** The floats that `boxTests` writes. */
const TEST_FLOATS = 36;

function hasNormal(planes: Float64Array, at: number): boolean {
  return planes[at] !== 0 || planes[at + 1] !== 0 || planes[at + 2] !== 0;
}

export class CullQuery implements Probe {
  readonly kernel = cullItems;
  readonly width = PLANE_FLOATS;
  readonly staysOutside = true;
  readonly search: Search;
  #precise = false;
  /** The planes in f32, and as tests of boxes. */
  readonly #planes = new Float32Array(PLANE_FLOATS);
  readonly #tests = new Float32Array(TEST_FLOATS);
  readonly #floats = new Float32Array(6);
  readonly #strays = new Strays();

  constructor(tree: Tree) {
    this.search = new Search(tree, this);
  }

  list(frustum: ReadonlyFrustum | FloatArray, out: Uint32Array | undefined, triangles: boolean): Uint32Array {
    const { tree, given } = this.search;
    // Items count as the f32 array that the brute-force cull would take. Instances are placed in f64.
    const call = new ArrayCall(
      'cpu',
      CULL,
      [frustum, new (tree.instances ? Float64Array : Float32Array)()],
      out,
    );
    this.#precise = call.precise;
    if (call.precise) readPlanes(CULL, frustum, given);
    else given.set(readPlanes(CULL, frustum, this.#planes));
    checkIndexList(OUT, out);
    if (!triangles) {
      if (out) call.outputs(tree.count);
      if (tree.kind !== TRIANGLES && !tree.instances) this.#strays.cull(tree, frustum);
      return this.#keepSeen(this.#cull(out));
    }
    const trianglesOf = (instance: number): Uint32Array => this.#cullInstance(tree.instances!, instance);
    return pairWithTriangles(CULL.name, this.#keepSeen(this.#cull()), trianglesOf, out);
  }

  /** Culls an instance's mesh in its own space. A plane gets there by the matrix's transpose, so any matrix will do. */
  #cullInstance({ meshes, meshOf, matrices }: Instances, instance: number): Uint32Array {
    const world = this.search.given;
    const query = queryOn(meshes[meshOf[instance]], CullQuery);
    const planes = query.search.given;
    for (let at = 0; at < PLANE_FLOATS; at += 4) {
      for (let column = 0, m = 16 * instance; column < 4; column++, m += 4)
        planes[at + column] =
          world[at] * matrices[m] + world[at + 1] * matrices[m + 1] + world[at + 2] * matrices[m + 2];
      planes[at + 3] += world[at + 3];
      const length = Math.hypot(planes[at], planes[at + 1], planes[at + 2]) || 1;
      for (let k = at; k < at + 4; k++) planes[k] = scalarClamp(planes[k] / length, -F32_MAX, F32_MAX);
    }
    query.#precise = true;
    return query.#cull();
  }

  /** Lists the items that may be within the search's planes. */
  #cull(out?: Uint32Array): Uint32Array {
    const { search } = this;
    const { tree, given } = search;
    boxTests(this.#planes, this.#tests);
    search.start(0, 0);
    // A plane with no normal tests only a sphere's radius, which the boxes in the kernel know nothing of.
    for (let at = 0; at < PLANE_FLOATS; at += 4)
      if (!hasNormal(given, at) && given[at + 3] < 0) search.size = Infinity;
    search.run(tree);
    return listMarked(tree, OUT, out);
  }

  /** Drops the instances that the mask does not see. The kernel marks whole branches at once, and knows of no masks. */
  #keepSeen(indices: Uint32Array): Uint32Array {
    const { tree, mask } = this.search;
    if (!tree.instances || mask === ALL_BITS) return indices;
    const { masks } = tree.instances;
    let count = 0;
    for (let i = 0; i < indices.length; i++) if (masks[indices[i]] & mask) indices[count++] = indices[i];
    return indices.subarray(0, count);
  }

  meets(box: Float64Array): boolean {
    const planes = this.search.given;
    let size = 2 ** -100;
    for (let k = 0; k < 6; k++) size = Math.max(size, Math.abs(box[k]));
    for (let at = 0; at < PLANE_FLOATS; at += 4) {
      let height = planes[at + 3];
      for (let axis = 0; axis < 3; axis++)
        height += planes[at + axis] * box[planes[at + axis] > 0 ? axis + 3 : axis];
      if (height < -SLACK * size && hasNormal(planes, at)) return false;
    }
    return true;
  }

  test(item: Item): void {
    if (this.#isVisible(item)) mark(this.search.tree, item.index);
  }

  #isVisible({ kind, box, sphere }: Item): boolean {
    const { given } = this.search;
    const floats = this.#floats;
    if (kind === SPHERES) {
      for (let k = 0; k < SPHERES; k++) floats[k] = sphere[k];
      return this.#precise ? isSphereVisibleF64(given, floats, 0) : isSphereVisible(this.#planes, floats, 0);
    }
    for (let axis = 0; axis < 3; axis++) {
      floats[axis] = box.min[axis];
      floats[axis + 3] = box.max[axis];
    }
    return this.#precise ? isBoxVisibleF64(given, floats, 0) : isBoxVisible(this.#tests, floats, 0);
  }
}
