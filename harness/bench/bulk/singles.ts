// The loops that a user would write around twinmath's single-value functions.

import * as math from 'twinmath';

const a: math.Quat = [0.5, 0.5, 0.5, 0.5];
const b: math.Quat = [0.5, 0.5, 0.5, 0.5];
const v: math.Vec3 = [0.5, 0.5, 0.5];
const [left, right] = [math.mat4Identity(), math.mat4Identity()];

function store3(out: Float32Array, at: number, value: math.Vec3): void {
  out[at] = value[0];
  out[at + 1] = value[1];
  out[at + 2] = value[2];
}

function load3(data: Float32Array, at: number): math.Vec3 {
  return math.vec3Set(v, data[at], data[at + 1], data[at + 2]);
}

function load4(into: math.Quat, data: Float32Array, at: number): math.Quat {
  return math.vec4Set(into, data[at], data[at + 1], data[at + 2], data[at + 3]);
}

export function mat4TransformPoint([m, points]: Float32Array[], out: Float32Array): void {
  for (let at = 0; at < out.length; at += 3)
    store3(out, at, math.mat4TransformPoint(m, load3(points, at), v));
}

export function vec3Normalize([vectors]: Float32Array[], out: Float32Array): void {
  for (let at = 0; at < out.length; at += 3) store3(out, at, math.vec3Normalize(load3(vectors, at), v));
}

export function quatRotateVec3([quats, vectors]: Float32Array[], out: Float32Array): void {
  for (let i = 0; 3 * i < out.length; i++)
    store3(out, 3 * i, math.quatRotateVec3(load4(a, quats, 4 * i), load3(vectors, 3 * i), v));
}

export function quatSlerpShortest([from, to, t]: Float32Array[], out: Float32Array): void {
  for (let i = 0; i < t.length; i++) {
    math.quatSlerpShortest(load4(a, from, 4 * i), load4(b, to, 4 * i), t[i], a);
    for (let k = 0; k < 4; k++) out[4 * i + k] = a[k];
  }
}

export function mat4Multiply([lefts, rights]: Float32Array[], out: Float32Array): void {
  for (let at = 0; at < out.length; at += 16) {
    for (let k = 0; k < 16; k++) {
      left[k] = lefts[at + k];
      right[k] = rights[at + k];
    }
    out.set(math.mat4Multiply(left, right, left), at);
  }
}

export function cullSpheres(frustum: math.Frustum, spheres: Float32Array, out: Uint32Array): number {
  let found = 0;
  for (let i = 0; i < out.length; i++)
    if (math.frustumIntersectsSphere(frustum, load4(a, spheres, 4 * i))) out[found++] = i;
  return found;
}
