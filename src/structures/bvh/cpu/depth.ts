// How deep a capsule is in one item, in f64. While its axis is outside the item, the way out is the line between their
// nearest points. Once the axis reaches in, there is no such line, and the way out is through a face.

import { F32_MAX } from '../../../math/constants.ts';
import { vec3Perpendicular } from '../../../math/direction.ts';
import { newVec3 } from '../../../math/internal/create.ts';
import { newSegmentTrianglePair } from '../../../math/internal/shapes.ts';
import { segmentClosestPoint } from '../../../math/segment.ts';
import {
  type SegmentTrianglePair,
  segmentTriangleClosestPoints,
  triangleNormal,
} from '../../../math/triangle.ts';
import type { ReadonlyAabb, Vec3 } from '../../../math/types.ts';
import { vec3Copy, vec3Subtract } from '../../../math/vec3.ts';
import { BOXES, TRIANGLES } from '../offsets.ts';
import { CAPSULE_END, CAPSULE_RADIUS } from './exchange.ts';
import type { Item } from './item.ts';

/** Nearest points that are apart by this share of the lengths involved are the same, but for rounding. */
const ROUNDING = 2 ** -44;

export class CapsuleDepth {
  radius = -0;
  /** What `measure` found. A move by `depth` along `normal` frees the capsule, and a negative one is a gap. */
  depth = -0;
  readonly normal = newVec3<Vec3>();
  readonly point = newVec3<Vec3>();
  readonly #a = newVec3<Vec3>();
  readonly #b = newVec3<Vec3>();
  readonly #span = newVec3<Vec3>();
  readonly #pair = newSegmentTrianglePair<SegmentTrianglePair>();

  load(given: Float64Array): void {
    for (let axis = 0; axis < 3; axis++) {
      this.#a[axis] = given[axis];
      this.#b[axis] = given[CAPSULE_END + axis];
    }
    vec3Subtract(this.#b, this.#a, this.#span);
    this.radius = given[CAPSULE_RADIUS];
  }

  /** It writes over the item. */
  measure(item: Item): void {
    if (item.kind === TRIANGLES) this.#inTriangle(item);
    else if (item.kind === BOXES) this.#inBox(item.box);
    else this.#inSphere(item);
    this.depth = Math.min(this.depth, F32_MAX);
  }

  /** Takes the way out from the pair of nearest points, and says whether they are far enough apart to give one. */
  #partsPair(): boolean {
    const { onSegment, onTriangle: onItem } = this.#pair;
    const { normal } = this;
    let squared = 0;
    let size = 0;
    for (let axis = 0; axis < 3; axis++) {
      this.point[axis] = onItem[axis];
      normal[axis] = onSegment[axis] - onItem[axis];
      squared += normal[axis] * normal[axis];
      size += Math.abs(onItem[axis]) + Math.abs(this.#span[axis]);
    }
    const distance = Math.sqrt(squared);
    this.depth = this.radius - distance;
    for (let axis = 0; axis < 3; axis++) normal[axis] /= distance;
    return !(distance <= ROUNDING * (size + Math.min(this.radius, F32_MAX)));
  }

  /** Any way out is as good as another, so long as it is across the axis. */
  #partAcrossAxis(): void {
    const span = this.#span;
    if (span[0] || span[1] || span[2]) vec3Perpendicular(span, this.normal);
    else for (let axis = 0; axis < 3; axis++) this.normal[axis] = axis === 1 ? 1 : 0;
  }

  #inTriangle({ corners: { 0: a, 1: b, 2: c } }: Item): void {
    const { normal } = this;
    segmentTriangleClosestPoints(this.#a, this.#b, a, b, c, this.#pair);
    if (this.#partsPair()) return;
    triangleNormal(a, b, c, normal);
    if (!(normal[0] || normal[1] || normal[2])) return this.#partAcrossAxis();
    let heightA = 0;
    let heightB = 0;
    for (let axis = 0; axis < 3; axis++) {
      heightA += (this.#a[axis] - a[axis]) * normal[axis];
      heightB += (this.#b[axis] - a[axis]) * normal[axis];
    }
    // It leaves by the side that has more of the axis.
    const side = heightA + heightB < 0 ? -1 : 1;
    for (let axis = 0; axis < 3; axis++) normal[axis] = side * normal[axis] + 0;
    this.depth = this.radius - Math.min(side * heightA, side * heightB, 0);
  }

  #inSphere({ sphere, corners: { 0: center } }: Item): void {
    const radius = Math.min(sphere[3], F32_MAX);
    for (let axis = 0; axis < 3; axis++) center[axis] = sphere[axis];
    segmentClosestPoint(this.#a, this.#b, center, this.#pair.onSegment);
    vec3Copy(this.#pair.onTriangle, center);
    if (!this.#partsPair()) this.#partAcrossAxis();
    this.depth += radius;
    for (let axis = 0; axis < 3; axis++) this.point[axis] += radius * this.normal[axis];
  }

  #inBox(box: ReadonlyAabb): void {
    this.#findNearestTo(box);
    if (this.#partsPair()) return;
    let best = 0;
    let least = Infinity;
    for (let side = 0; side < 6; side++) {
      const axis = side % 3;
      const way =
        side < 3
          ? box.max[axis] - Math.min(this.#a[axis], this.#b[axis])
          : Math.max(this.#a[axis], this.#b[axis]) - box.min[axis];
      if (way < least) best = side;
      least = Math.min(least, way);
    }
    for (let axis = 0; axis < 3; axis++) this.normal[axis] = axis !== best % 3 ? 0 : best < 3 ? 1 : -1;
    if (least < Infinity) this.point[best % 3] = (best < 3 ? box.max : box.min)[best % 3];
    this.depth = this.radius + least;
  }

  /**
   * The slope of the squared distance along the axis rises, and is linear between the places where the axis crosses the
   * plane of a face. So its root is between two of those, or the axis's ends.
   */
  #findNearestTo({ min, max }: ReadonlyAabb): void {
    const a = this.#a;
    const span = this.#span;
    let low = -1;
    let high = 2;
    let lowSlope = 0;
    let highSlope = 0;
    for (let place = 0; place < 8; place++) {
      const t = place < 2 ? place : ((place < 5 ? min : max)[place % 3] - a[place % 3]) / span[place % 3];
      if (!(t >= 0 && t <= 1 && t > low && t < high)) continue;
      let slope = 0;
      for (let axis = 0; axis < 3; axis++) {
        const x = a[axis] + t * span[axis];
        slope += (x - Math.min(Math.max(x, min[axis]), max[axis])) * span[axis];
      }
      if (slope < 0) {
        low = t;
        lowSlope = slope;
      } else {
        high = t;
        highSlope = slope;
      }
    }
    const t = low < 0 ? 0 : high > 1 ? 1 : low + ((high - low) * lowSlope) / (lowSlope - highSlope);
    for (let axis = 0; axis < 3; axis++) {
      const x = (this.#pair.onSegment[axis] = a[axis] + t * span[axis]);
      this.#pair.onTriangle[axis] = Math.min(Math.max(x, min[axis]), max[axis]);
    }
  }
}
