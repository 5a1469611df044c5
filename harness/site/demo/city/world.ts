// A city on a grid, 6,400 km from the origin, with trams that move and a camera path that has cuts.

import { type Camera, hashU32, u32ToUnitFloat, type Vec3, vec3Add, vec3Lerp } from 'twinmath';
import { createScene, type Scene } from 'twinmath/compute';

export const SITE: Vec3 = [6.4e6, 0, 0];
export const SUN: Vec3 = [0.45, -0.75, -0.35];
/** From one street to the next. */
export const PITCH = 64;
export const FAR = 1200;
const BLOCKS = 64;
const TRAMS_PER_STREET = 32;

/** Vertices 0 to 7 are the corners of a unit box that stands on the ground, and 8 is the middle of its top. */
export const INDICES: Uint16Array<ArrayBuffer> = Uint16Array.from(
  '046 062 137 175 023 031 457 476 267 273 108 518 458 048'.match(/\d/g)!,
  Number,
);
const BOUNDS = [0, 0.5, 0, Math.sqrt(0.75)] as const;
const [BOX, SPIRE] = [0, 1];
/** An instance's data is its kind, plus four times a number that varies its colour. */
const [BUILDING, TREE, CAR, TRAM] = [0, 1, 2, 3];

/** Which way the depth buffer runs. */
export type Depth = 'WebGPU' | 'ReverseZ';

export interface World {
  readonly scene: Scene;
  readonly moveTrams: (time: number) => void;
}

/** No two things touch, so no pixel has two at one depth, and the image does not depend on the order of drawing. */
export function createWorld(): World {
  const meshes = [
    { bounds: BOUNDS, levels: [{ indexCount: 30 }] },
    { bounds: BOUNDS, levels: [{ indexCount: 12, firstIndex: 30 }] },
  ];
  const scene = createScene(meshes, { capacity: BLOCKS * (BLOCKS * 52 + TRAMS_PER_STREET) });
  let draws = 0;
  const random = (): number => u32ToUnitFloat(hashU32(draws++));
  const add = (kind: number, x: number, z: number, scale: Vec3): number =>
    scene.add(kind === TREE ? SPIRE : BOX, {
      position: vec3Add(SITE, [x, 0, z]),
      scale,
      data: kind + 4 * draws++,
    });

  for (let block = 0; block < BLOCKS * BLOCKS; block++) {
    const [x, z] = [block % BLOCKS, Math.floor(block / BLOCKS)].map((i) => (i + 0.5 - BLOCKS / 2) * PITCH);
    for (const [u, v] of [
      [1, 0],
      [0, 1],
      [-1, 0],
      [0, -1],
    ]) {
      add(BUILDING, x + 11 * (u - v), z + 11 * (u + v), [21, 14 + 30 * random() ** 3, 21]);
      for (let along = -17.5; along < 18; along += 7) {
        add(TREE, x + 24 * u + along * v, z + 24 * v + along * u, [2.2, 3.5 + 2 * random(), 2.2]);
        add(CAR, x + 27 * u + along * v, z + 27 * v + along * u, u ? [1.7, 1.3, 4] : [4, 1.3, 1.7]);
      }
    }
  }

  const trams = Uint32Array.from({ length: BLOCKS * TRAMS_PER_STREET }, () => add(TRAM, 0, 0, [2.8, 4, 24]));
  const positions = new Float64Array(3 * trams.length);
  const spacing = (BLOCKS * PITCH) / TRAMS_PER_STREET;
  function moveTrams(time: number): void {
    for (let i = 0; i < trams.length; i++) {
      const street = i % BLOCKS;
      positions[3 * i] = SITE[0] + (street - BLOCKS / 2) * PITCH + 2;
      positions[3 * i + 2] =
        (Math.floor(i / BLOCKS) - TRAMS_PER_STREET / 2) * spacing + ((16 * time + 37 * street) % spacing);
    }
    scene.updateMany(trams, { positions });
  }
  return { scene, moveTrams };
}

export const SHOT_SECONDS = 8;
export const SHOTS: readonly { name: string; from: Vec3; to: Vec3; look: Vec3 }[] = [
  { name: 'along a street', from: [10, 1.8, 1], to: [58, 1.8, 1], look: [1, 0.08, 0.15] },
  { name: 'behind a tram', from: [-7, 1.8, 0], to: [-5, 1.8, 0], look: [1, 0.05, -0.1] },
  { name: 'across a corner', from: [-322, 1.8, 250], to: [-322, 1.8, 262], look: [-1, 0.15, -0.7] },
  { name: 'over the roofs', from: [600, 70, -500], to: [520, 90, -440], look: [-1, -0.3, 0.6] },
];

/** The camera cuts to the next shot every `SHOT_SECONDS`. */
export function cameraAt(time: number, aspect: number, depth: Depth): Camera {
  const shots = time / SHOT_SECONDS;
  const { from, to, look } = SHOTS[Math.floor(shots) % SHOTS.length];
  const position = vec3Add(SITE, vec3Lerp(from, to, shots % 1));
  return { position, target: vec3Add(position, look), fovYDeg: 60, aspect, near: 1, far: FAR, depth };
}
