// The arguments of `skinVertices`.

import { checkInPlace, streamsOf } from '../../../arrays/forms.ts';
import { type ArrayArgument, pieceOf } from '../../../arrays/pieces.ts';
import type { ArrayStream } from '../../../arrays/streams.ts';
import { checkSeparate } from '../../../arrays/strides.ts';
import { MeshCall, meshOperations, type SkinnedMesh } from '../vertices.ts';

/** The positions, the normals or the tangents. */
export interface Attribute {
  readonly values: ArrayArgument;
  /** The morph targets that move it, and whose weights are not 0. */
  readonly morphs: readonly { readonly offsets: ArrayArgument; readonly weight: number }[];
  readonly output: ArrayStream;
}

export interface CheckedSkin<Out = unknown> extends Pick<
  MeshCall<Out>,
  'count' | 'sets' | 'precise' | 'out'
> {
  /** The positions, the normals and the tangents, where the mesh has them and `out` wants them. */
  readonly attributes: readonly (Attribute | undefined)[];
  readonly matrices: ArrayStream;
  readonly jointCount: number;
}

const SKIN_VERTICES = /* @__PURE__ */ meshOperations('skinVertices', 'mesh');

/** The weight of each of the mesh's targets. */
function readMorphWeights(call: MeshCall<unknown>): number[] {
  const given = call.morphWeights();
  call.checkMorphs(given.label, given.count);
  if (call.targets.length === 0) return [];
  const { data, offset, stride } = pieceOf(given, call.firstMorph, call.targets.length);
  return call.targets.map((_, i) => data[offset + i * stride]);
}

export function readSkin<Out>(
  mesh: SkinnedMesh,
  matrices: unknown,
  morphWeights: unknown,
  out?: Out,
): CheckedSkin<Out> {
  const call = new MeshCall(SKIN_VERTICES, 'mesh', mesh, matrices, morphWeights, out);
  const { count, sets, targets, precise } = call;
  const palette = call.matrices();
  const weights = morphWeights === undefined ? targets.map(({ weight }) => weight) : readMorphWeights(call);
  const outputs = call.outputs(count, { writeOnly: true });
  checkInPlace(call.inputs, outputs, count);
  checkSeparate(streamsOf([palette]), outputs, count);
  let field = 0;
  const attributes = call.attributes.map((values, k) => {
    const output = values && outputs[field++];
    // What `out` leaves out has a stride of 0.
    if (!values || !output?.stride) return undefined;
    const morphs = targets.flatMap(({ offsets }, i) =>
      offsets[k] && weights[i] !== 0 ? { offsets: offsets[k], weight: weights[i] } : [],
    );
    return { values, morphs, output };
  });
  const jointCount = palette.count;
  return {
    count,
    sets,
    attributes,
    matrices: pieceOf(palette, 0, jointCount),
    jointCount,
    precise,
    out: call.out,
  };
}
