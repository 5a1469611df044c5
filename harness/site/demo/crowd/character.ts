// The mannequin and its clips, from @pmndrs/viverse (MIT), read with @gltf-transform/core.

import { type Accessor, type Document, WebIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRMeshQuantization } from '@gltf-transform/extensions';
import { url as mannequinUrl } from '@pmndrs/viverse/dist/assets/mannequin.js';
import { url as runUrl } from '@pmndrs/viverse/dist/assets/run.js';
import { url as walkUrl } from '@pmndrs/viverse/dist/assets/walk.js';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { type Clip, createClip, createSkeleton, type Skeleton, type Track } from 'twinmath/bulk';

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

const [skin] = model.getRoot().listSkins();
const nodes = skin.listJoints();

export const skeleton: Skeleton = createSkeleton({
  parents: nodes.map((node) => nodes.indexOf(node.getParentNode()!)),
  rotations: nodes.flatMap((node) => node.getRotation()),
  translations: nodes.flatMap((node) => node.getTranslation()),
  scales: nodes.flatMap((node) => node.getScale()),
  inverseBinds: skin.getInverseBindMatrices()!.getArray() as Float32Array,
});

/** The clips are in files of their own, so their joints are found by name. */
function clipOf(motion: Document): Clip {
  const [animation] = motion.getRoot().listAnimations();
  const tracks = animation.listChannels().map((channel) => ({
    joint: nodes.findIndex((node) => node.getName() === channel.getTargetNode()!.getName()),
    path: channel.getTargetPath(),
    interpolation: channel.getSampler()!.getInterpolation(),
    times: channel.getSampler()!.getInput()!.getArray(),
    values: channel.getSampler()!.getOutput()!.getArray(),
  }));
  return createClip(skeleton, tracks as Track[]);
}

export const [walk, run]: Clip[] = motions.map(clipOf);

/** The positions and normals are quantised, and `getElement` decodes them. */
function floatsOf(accessor: Accessor): Float32Array {
  const elements = Array.from({ length: accessor.getCount() }, (_, i) =>
    accessor.getElement<number[]>(i, []),
  );
  return Float32Array.from(elements.flat());
}

export interface Mesh {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  readonly joints: Uint8Array;
  readonly weights: Uint8Array;
}

const primitives = model.getRoot().listMeshes()[0].listPrimitives();

/** The body, and the balls of its joints. */
export const meshes: readonly Mesh[] = primitives.map((primitive) => ({
  positions: floatsOf(primitive.getAttribute('POSITION')!),
  normals: floatsOf(primitive.getAttribute('NORMAL')!),
  joints: primitive.getAttribute('JOINTS_0')!.getArray() as Uint8Array,
  weights: primitive.getAttribute('WEIGHTS_0')!.getArray() as Uint8Array,
}));

/** The triangles of each mesh. */
export const triangles: readonly Uint32Array[] = primitives.map((primitive) =>
  Uint32Array.from(primitive.getIndices()!.getArray()!),
);
