// Moves instances from buffers that the caller's shaders have filled.

import { commonCount } from '../../../arrays/forms.ts';
import type { Operation } from '../../../arrays/operation.ts';
import { BufferCall, type BufferInput, type CountOptions } from '../../../compute/buffers.ts';
import { specialize } from '../../../compute/kernel.ts';
import { scenePlace } from '../../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../../compute/launch.ts';
import { checkKeys } from '../../../core/options.ts';
import { u32, vec3f, vec4f } from '../../../layout/primitives.ts';
import { type ReadonlyQuat, type ReadonlyVec3, SPLIT_MAX, vec3Add, vec3Split } from '../../../math/index.ts';
import { partsChanged } from '../changes.ts';
import { checkFinite } from '../check.ts';
import type { SceneInstances } from './instances.ts';
import { perAxis } from '../placement.ts';
import { SceneInstance } from './snippets.ts';
import type { SceneTables } from './tables.ts';

/** Placements in buffers. Each part takes any form of an `encode` argument, so one value serves for all. */
export interface BufferPlacements {
  /** 3 floats each, relative to the `origin` option. An `array<vec3f>` has a stride of 16. */
  readonly positions?: BufferInput<ReadonlyVec3>;
  /** 4 floats each. They are normalised for you. */
  readonly rotations?: BufferInput<ReadonlyQuat>;
  /** 3 floats each, or one number for every axis of all. */
  readonly scales?: BufferInput<ReadonlyVec3 | number>;
  /** A u32 each, for your shaders to read. */
  readonly data?: BufferInput<number>;
}

/** The options of `culler.place`. */
export interface PlaceOptions extends CountOptions {
  /** The f64 point that the positions are relative to. The default is the world's origin. */
  readonly origin?: ReadonlyVec3;
}

const PLACE: Operation = {
  name: 'place',
  parameters: [
    { name: 'ids', type: u32 },
    { name: 'positions', type: vec3f },
    { name: 'rotations', type: vec4f },
    { name: 'scales', type: vec3f },
    { name: 'data', type: u32 },
  ],
  result: u32,
};

const kernel = /* @__PURE__ */ specialize(scenePlace, '', [SceneInstance]);

/** Where `positions` is in the world, if it is one point in f64 and that is in range. */
function worldPointOf(positions: unknown, origin: ReadonlyVec3): ReadonlyVec3 | undefined {
  if (!(Array.isArray(positions) || positions instanceof Float64Array) || positions.length !== 3)
    return undefined;
  const [x, y, z]: Iterable<unknown> = positions;
  if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') return undefined;
  const point = vec3Add(origin, [x, y, z]);
  return point.every((each) => Math.abs(each) <= SPLIT_MAX) ? point : undefined;
}

/** Checks the arguments of `culler.place`, and gives its launch once the tables are up to date. */
export function readPlace(
  { records }: SceneInstances,
  givenIds: BufferInput<number>,
  placements: BufferPlacements,
  options: PlaceOptions | undefined,
): (tables: SceneTables) => Launch {
  if ('matrices' in Object(placements)) {
    throw new TypeError(
      'place: placements has matrices, and a shader could not refuse one that shears; it must have positions, rotations and scales, which encode.map can make with mat4Decompose',
    );
  }
  checkKeys('place: placements', placements ?? null, ['positions', 'rotations', 'scales', 'data']);
  const changed = partsChanged(
    placements.positions,
    placements.rotations,
    placements.scales,
    placements.data,
  );
  if (changed === 0)
    throw new TypeError('place: placements is empty; it must have positions, rotations, scales or data');
  const call = new BufferCall(PLACE, options, ['origin']);
  const { origin = [0, 0, 0] } = options ?? {};
  checkFinite(origin, 3, 'place: origin', SPLIT_MAX);
  const { positions = [0, 0, 0], rotations = [0, 0, 0, 1], scales = 1, data = 0 } = placements;
  // One position from the CPU moves the origin instead, and so keeps the digits that f32 would lose.
  const point = worldPointOf(positions, origin);
  const inputs = [givenIds, point ? [0, 0, 0] : positions, rotations, perAxis(scales), data].map((value, i) =>
    call.input(i, value),
  );
  const [ids, ...parts] = inputs;
  call.count(() => commonCount([{ ...ids, repeats: false }, ...parts]));
  const count = call.countOf(ids);
  for (const input of inputs) {
    if (input.parts.some(({ stream }) => stream.memory === records.memory))
      throw new RangeError(`${input.label} is in culler.instances; it must be in another buffer`);
  }
  const params = { ...vec3Split(point ?? origin), parts: changed, idCount: records.count };
  const streams = { ids, positions: parts[0], rotations: parts[1], scales: parts[2], data: parts[3] };
  return ({ meshes }) =>
    launch({
      kernel,
      count,
      limit: call.limit,
      params,
      streams: { ...streams, meshes, instances: records },
    });
}
