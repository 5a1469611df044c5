// Operations, against three.js where it has them, and else against a plain loop.

import { Box3, Frustum, Plane, Sphere, Vector3 } from 'three';
import * as bulk from 'twinmath/bulk';
import type { FloatArray } from '../../../../src/arrays/packing.ts';
import { boxesAround, frustum, randomFloats, shuffledSpheres } from '../../../tests/support/data.ts';
import { scattered, type Work } from './work.ts';

const [vector, box, other, sphere] = [new Vector3(), new Box3(), new Box3(), new Sphere()];
const view = new Frustum(...frustum.planes.map(([x, y, z, d]) => new Plane(new Vector3(x, y, z), d)));
/** A cull keeps what is outside by no more than rounding, so its count may be a little higher. */
const GRAZING = 1e-3;
const inOrder = (count: number): Uint32Array => new Uint32Array(count).map((_, i) => i);

// Each column gets a copy of this module, and so of these helpers. Shared ones, such as three.js's `fromArray`, would meet
// every column's kind of array, and V8 would slow them for it.

function load(into: Vector3, data: ArrayLike<number>, at: number): Vector3 {
  return into.set(data[at], data[at + 1], data[at + 2]);
}

function save({ x, y, z }: Vector3, out: FloatArray, at: number): void {
  out[at] = x;
  out[at + 1] = y;
  out[at + 2] = z;
}

function cullSpheres(
  data: FloatArray,
  stride: number,
  indices: Uint32Array | undefined,
  out: Uint32Array,
): number[] {
  let found = 0;
  for (let i = 0; i < out.length; i++) {
    const at = stride * (indices ? indices[i] : i);
    load(sphere.center, data, at);
    sphere.radius = data[at + 3];
    if (view.intersectsSphere(sphere)) out[found++] = i;
  }
  return [found];
}

const spheresBy =
  (stride: number, isIndexed: boolean): Work =>
  (count, store) => {
    const data = store(shuffledSpheres((count * stride) / 4));
    const [indices, out] = [isIndexed ? scattered(count, count) : undefined, new Uint32Array(count)];
    return {
      twinmath: () => [bulk.cullSpheres(frustum, { data, stride, indices }, out).length],
      peers: { three: () => cullSpheres(data, stride, indices, out) },
      tolerance: GRAZING,
    };
  };

function boundsOf(data: FloatArray, stride: number, indices: Uint32Array | undefined, count: number): Box3 {
  box.makeEmpty();
  for (let i = 0; i < count; i++) box.expandByPoint(load(vector, data, stride * (indices ? indices[i] : i)));
  return box;
}

const boundsBy =
  (stride: number, isIndexed: boolean): Work =>
  (count, store) => {
    const [data, out] = [randomFloats(stride * count, -10, 10), new Float32Array(6)].map(store);
    const indices = isIndexed ? scattered(count, count) : undefined;
    return {
      twinmath: () => bulk.boundsOfPoints({ data, stride, indices }, out).subarray(0, 3),
      peers: { three: () => [...boundsOf(data, stride, indices, count).min] },
    };
  };

/** three.js takes the middle of the box, which is less work and gives a looser sphere. */
const sphereOfPoints: Work = (count, store) => {
  const [points, out] = [randomFloats(3 * count, -10, 10), new Float32Array(4)].map(store);
  return {
    twinmath: () => bulk.sphereOfPoints(points, out).subarray(3),
    peers: {
      three() {
        boundsOf(points, 3, undefined, count).getCenter(sphere.center);
        let squared = 0;
        for (let at = 0; at < points.length; at += 3)
          squared = Math.max(squared, sphere.center.distanceToSquared(load(vector, points, at)));
        return [Math.sqrt(squared)];
      },
    },
    tolerance: 0.2,
  };
};

const groupsOf =
  (size: number): Work =>
  (count, store) => {
    const [boxes, out] = [boxesAround(shuffledSpheres(count)), new Float32Array((6 * count) / size)].map(
      store,
    );
    return {
      twinmath: () => bulk.boundsOfGroups(boxes, size, out),
      peers: {
        three() {
          for (let to = 0, at = 0; to < out.length; to += 6) {
            box.makeEmpty();
            for (let k = 0; k < size; k++, at += 6) {
              load(other.min, boxes, at);
              load(other.max, boxes, at + 3);
              box.union(other);
            }
            save(box.min, out, to);
            save(box.max, out, to + 3);
          }
          return out;
        },
      },
    };
  };

/** The suite `sort` has a radix sort as its peer. This is the one that most users write, and is quick on runs. */
const sortOf =
  (keyOf: (random: number, i: number) => number): Work =>
  (count, store) => {
    const keys = store(randomFloats(count, -1, 1).map(keyOf));
    // Adding a little fills the digits that only f64 has.
    if (keys instanceof Float64Array) for (let i = 0; i < count; i++) keys[i] *= 1 + 1e-9 * Math.PI;
    const [out, order] = [new Uint32Array(count), [...inOrder(count)]];
    return {
      twinmath: () => bulk.sortIndices(keys, out),
      peers: { 'Array.sort': () => order.slice().sort((a, b) => keys[a] - keys[b]) },
    };
  };

export default {
  cullSpheres: spheresBy(4, false),
  'cullSpheres, stride 40': spheresBy(40, false),
  'cullSpheres, indices': spheresBy(4, true),
  'cullAabbs, fields'(count, store) {
    const min = store(randomFloats(3 * count, -100, 100));
    const [max, out] = [store(Float32Array.from(min, (x) => x + 1)), new Uint32Array(count)];
    return {
      twinmath: () => [bulk.cullAabbs(frustum, { min, max }, out).length],
      peers: {
        three() {
          let found = 0;
          for (let i = 0; i < count; i++) {
            load(box.min, min, 3 * i);
            load(box.max, max, 3 * i);
            if (view.intersectsBox(box)) out[found++] = i;
          }
          return [found];
        },
      },
      tolerance: GRAZING,
    };
  },
  boundsOfPoints: boundsBy(3, false),
  'boundsOfPoints, stride 40': boundsBy(40, false),
  'boundsOfPoints, indices': boundsBy(3, true),
  sphereOfPoints,
  'boundsOfGroups of 2': groupsOf(2),
  'boundsOfGroups of 42': groupsOf(42),
  'sortIndices, random': sortOf((x) => x),
  'sortIndices, sorted': sortOf((_, i) => i),
  'sortIndices, equal': sortOf(() => 7),
  'sortIndices, 16 values': sortOf((x) => Math.floor(8 * x)),
  prefixSum(count) {
    const [values, out] = [scattered(count, 100), new Uint32Array(count + 1)];
    return {
      twinmath: () => bulk.prefixSum(values, out),
      peers: {
        'a loop'() {
          for (let i = 0, sum = 0; i < values.length; i++) out[i + 1] = sum = (sum + values[i]) | 0;
          return out;
        },
      },
    };
  },
  compact(count) {
    const [flags, out] = [Uint32Array.from(randomFloats(count, 0, 2)), new Uint32Array(count)];
    return {
      twinmath: () => bulk.compact(flags, out),
      peers: {
        'a loop'() {
          let found = 0;
          for (let i = 0; i < flags.length; i++) if (flags[i] !== 0) out[found++] = i;
          return out.subarray(0, found);
        },
      },
    };
  },
} satisfies Record<string, Work>;
