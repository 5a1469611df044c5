// What a scene's meshes are.

import { checkScalar } from '../../arrays/values.ts';
import { mustBe } from '../../core/describe.ts';
import { checkKeys, checkWhole } from '../../core/options.ts';
import {
  aabbIsEmpty,
  type ReadonlyAabb,
  type ReadonlySphere,
  type Sphere,
  sphereFromAabb,
} from '../../math/index.ts';
import { checkFinite } from './check.ts';
import { MAX_LEVELS } from './offsets.ts';

/** One level of detail: a range of your index buffer, and when to use it. */
export interface SceneLevel {
  /** How many indices it draws. */
  readonly indexCount: number;
  /** Where those start in the index buffer. The default is 0. */
  readonly firstIndex?: number;
  /** What is added to each index. The default is 0. */
  readonly baseVertex?: number;
  /**
   * The least projected diameter, as a fraction of the view's height and not in pixels, at which this level is
   * used: 0.05 is 54 pixels of 1,080. It falls from level to level. The last level's default is 0; above that,
   * smaller instances are not drawn.
   */
  readonly minSize?: number;
  /**
   * The most that one view may draw at this level. By default there is room for every instance. The lowest ids are
   * drawn, and `readCounts` reports the rest as `dropped`. A view with an `order` sorts those that it keeps.
   */
  readonly maxVisible?: number;
}

/** A mesh as a scene knows it: its bounds and its levels of detail. Its vertices and indices stay in your buffers. */
export interface SceneMesh {
  /** A sphere or a box around the mesh, in its own space. A box is replaced by the sphere around it. */
  readonly bounds: ReadonlySphere | ReadonlyAabb;
  /**
   * The most instances that it can have at once. In a scene with no capacity of its own it is required, and that room
   * is set aside.
   */
  readonly capacity?: number;
  /** Its levels of detail, from finest to coarsest. There may be from 1 to 8. */
  readonly levels: readonly SceneLevel[];
}

/** One level of one mesh. Each view has a list and an indirect draw for it. */
export interface SceneDraw extends Required<SceneLevel> {
  /** The index of the mesh in the scene. */
  readonly mesh: number;
  /** The index of the level in the mesh, where 0 is the finest. */
  readonly level: number;
}

/** A `SceneMesh` that has been checked. */
export interface Mesh {
  readonly bounds: Sphere;
  readonly capacity: number;
  /** Its levels are the `levelCount` draws from this one on. */
  readonly firstDraw: number;
  readonly levelCount: number;
}

function readBounds(bounds: SceneMesh['bounds'], path: string): Sphere {
  if (typeof bounds === 'object' && bounds !== null && 'min' in bounds) {
    checkFinite(bounds.min, 3, `${path}.min`);
    checkFinite(bounds.max, 3, `${path}.max`);
    if (aabbIsEmpty(bounds)) throw new RangeError(`${path} is an empty box; it must hold the mesh`);
    return sphereFromAabb(bounds);
  }
  checkFinite(bounds, 4, path);
  if (bounds[3] < 0) throw new RangeError(`${path} has radius ${bounds[3]}; it must not be negative`);
  return [bounds[0], bounds[1], bounds[2], bounds[3]];
}

export function readLevels(
  mesh: number,
  levels: SceneMesh['levels'],
  capacity: number,
  path: string,
): SceneDraw[] {
  if (!Array.isArray(levels) || levels.length < 1 || levels.length > MAX_LEVELS)
    throw new RangeError(mustBe(path, levels, `an array of 1 to ${MAX_LEVELS} levels`));
  let ceiling = Infinity;
  return Array.from(levels, (given: SceneLevel, level) => {
    const at = `${path}[${level}]`;
    checkKeys(at, given ?? null, ['indexCount', 'firstIndex', 'baseVertex', 'minSize', 'maxVisible']);
    const {
      indexCount,
      firstIndex = 0,
      baseVertex = 0,
      maxVisible = capacity,
      minSize = level === levels.length - 1 ? 0 : undefined,
    } = given;
    if (typeof minSize !== 'number' || !(minSize >= 0 && minSize < ceiling))
      throw new RangeError(
        mustBe(`${at}.minSize`, minSize, 'a number from 0 up, below that of the level before'),
      );
    ceiling = minSize;
    return {
      mesh,
      level,
      indexCount: checkWhole(`${at}.indexCount`, indexCount, 1),
      firstIndex: checkScalar('u32', firstIndex, `${at}.firstIndex`),
      baseVertex: checkScalar('i32', baseVertex, `${at}.baseVertex`),
      minSize: Math.fround(minSize),
      maxVisible: Math.min(checkWhole(`${at}.maxVisible`, maxVisible, 1), capacity),
    };
  });
}

/** Checks the mesh that is to have that index. `shared` is the scene's capacity, if it has one. */
export function readMesh(
  given: SceneMesh,
  path: string,
  index: number,
  firstDraw: number,
  shared: number | undefined,
): [Mesh, SceneDraw[]] {
  checkKeys(path, given ?? null, ['bounds', 'capacity', 'levels']);
  const { capacity: own = shared } = given;
  if (own === undefined)
    throw new TypeError(`${path}.capacity is undefined; it must be given, unless the scene has a capacity`);
  const capacity = Math.min(checkWhole(`${path}.capacity`, own, 1), shared ?? Infinity);
  const draws = readLevels(index, given.levels, capacity, `${path}.levels`);
  const bounds = readBounds(given.bounds, `${path}.bounds`);
  return [{ bounds, capacity, firstDraw, levelCount: draws.length }, draws];
}
