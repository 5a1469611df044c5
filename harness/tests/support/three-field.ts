// A lit field of instances, to compare with and without culling. It runs in Node and in a page.

import type * as Three from 'three/webgpu';
import { pcg32Create, pcg32NextFloat } from 'twinmath';

export type ThreeModule = typeof Three;

/** A floor under a sun that casts shadows within `reach` of the middle. */
export function createStage(
  three: ThreeModule,
  reach: number,
  mapSize: number,
): { scene: Three.Scene; sun: Three.DirectionalLight } {
  const sun = new three.DirectionalLight(0xffffff, 2.5);
  sun.position.set(2 * reach, reach, reach / 2);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(mapSize);
  Object.assign(sun.shadow.camera, {
    left: -reach,
    right: reach,
    top: reach / 2,
    bottom: -reach / 2,
    far: 4 * reach,
  });
  const floor = new three.Mesh(
    new three.PlaneGeometry(2000, 2000).rotateX(-Math.PI / 2),
    new three.MeshLambertMaterial(),
  );
  floor.receiveShadow = true;
  return { scene: new three.Scene().add(sun, floor, new three.AmbientLight(0xffffff, 0.5)), sun };
}

/** Gives each instance a seeded place above the floor, a turn, a size and a colour, about `spacing` from the next. */
export function scatter(
  three: ThreeModule,
  mesh: Three.InstancedMesh,
  seed = 1,
  spacing = 3,
): Three.InstancedMesh {
  const state = pcg32Create(BigInt(seed));
  const random = (): number => pcg32NextFloat(state);
  const side = spacing * Math.sqrt(mesh.instanceMatrix.count);
  const [place, color] = [new three.Object3D(), new three.Color()];
  for (let i = 0; i < mesh.instanceMatrix.count; i++) {
    place.position.set(side * (random() - 0.5), 0.5 + 2 * random(), side * (random() - 0.5));
    place.rotation.set(6 * random(), 6 * random(), 6 * random());
    place.scale.set(0.5 + random(), 0.5 + random(), 0.5 + random());
    place.updateMatrix();
    mesh.setMatrixAt(i, place.matrix);
    mesh.setColorAt(i, color.setHSL(random(), 0.8, 0.5));
  }
  mesh.instanceMatrix.needsUpdate = mesh.instanceColor!.needsUpdate = true;
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

type Point = [number, number, number];

export function look<Eye extends Three.Object3D>(eye: Eye, from: Point, at: Point): Eye {
  eye.position.set(...from);
  eye.lookAt(...at);
  return eye;
}

/** Each pixel as one word. The target's width must be a multiple of 64, or its rows come back padded. */
export async function readPixels(
  renderer: Three.WebGPURenderer,
  target: Three.RenderTarget,
): Promise<Uint32Array> {
  const { buffer } = await renderer.readRenderTargetPixelsAsync(target, 0, 0, target.width, target.height);
  return new Uint32Array(buffer);
}

export function countDifferent(a: Uint32Array, b: Uint32Array): number {
  return a.reduce((sum, pixel, i) => sum + Number(pixel !== b[i]), 0);
}
