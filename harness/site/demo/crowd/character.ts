// The mannequin and its clips, from @pmndrs/viverse (MIT), read with @gltf-transform/core.

import { WebIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRMeshQuantization } from '@gltf-transform/extensions';
import { url as mannequinUrl } from '@pmndrs/viverse/dist/assets/mannequin.js';
import { url as runUrl } from '@pmndrs/viverse/dist/assets/run.js';
import { url as walkUrl } from '@pmndrs/viverse/dist/assets/walk.js';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import type { Clip, Skeleton } from 'twinmath/bulk';
import { readRig, type RigMesh } from 'twinmath/gltf';

/** The mannequin, its walk and its run, as GLB files. */
export const files: readonly ArrayBuffer[] = await Promise.all(
  [mannequinUrl, walkUrl, runUrl].map(async (url) => (await fetch(url)).arrayBuffer()),
);

await MeshoptDecoder.ready;
const io = new WebIO()
  .registerExtensions([EXTMeshoptCompression, KHRMeshQuantization])
  .registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
// The decoder may work in place, so it gets a copy.
const [model, ...motions] = await Promise.all(
  files.map((file) => io.readBinary(new Uint8Array(file.slice(0)))),
);

const rig = readRig(model);
const [[body, primitives]] = rig.meshes;

export const skeleton: Skeleton = rig.skeleton;
export const [walk, run]: Clip[] = motions.map((motion) =>
  rig.readClip(motion.getRoot().listAnimations()[0]),
);

/** The body, and the balls of its joints. */
export const meshes: readonly RigMesh[] = primitives;

/** The triangles of each mesh. */
export const triangles: readonly Uint32Array[] = body
  .getMesh()!
  .listPrimitives()
  .map((primitive) => Uint32Array.from(primitive.getIndices()!.getArray()!));
