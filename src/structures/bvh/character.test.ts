// A character on floors, stairs, slopes and lifts, with gravity along any axis.

import { Vector3 } from 'three';
import * as kernels from 'twinmath/bulk';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { loadRoom } from '../../../harness/tests/support/meshes.ts';
import { bothWays } from '../../../harness/tests/support/trees.ts';
import { checkWalk } from '../../../harness/tests/support/walk.ts';

const ways = await bothWays();

const RADIUS = 0.3;
const FALL = -0.003;
const closeTo = (numbers, digits = 3) => numbers.map((x) => expect.closeTo(x, digits));
const tan = (degrees) => Math.tan((degrees * Math.PI) / 180);
const quad = (a, b, c, d) => [...a, ...b, ...c, ...a, ...c, ...d];
/** The ground whose section along z = 0 runs through those points, given as x, y, x, y and so on. */
const profile = (...xy) =>
  xy.flatMap((x, k) =>
    k % 2 || !k
      ? []
      : quad([xy[k - 2], xy[k - 1], -9], [xy[k - 2], xy[k - 1], 9], [x, xy[k + 1], 9], [x, xy[k + 1], -9]),
  );
const FLOOR = profile(-9, 0, 9, 0);
const stepOf = (height) => profile(-9, 0, 1, 0, 1, height, 9, height);
const slopeOf = (degrees) => profile(-9, 0, 1, 0, 9, 8 * tan(degrees));
const STAIRS = profile(
  -9,
  0,
  ...[0, 1, 2, 3, 4].flatMap((i) => [1 + i / 4, i / 5, 1 + i / 4, (i + 1) / 5]),
  9,
  1,
);

const FRAMES = {
  'as it is': undefined,
  'tilted, mirrored and far away': math.mat4FromRotationTranslationScale(
    math.quatNormalize([1, 2, 3, 4]),
    [6e6, 0, 0],
    [1, 1, -1],
  ),
};

describe.each(ways.flatMap(([way, bulk]) => Object.entries(FRAMES).map((frame) => [way, ...frame, bulk])))(
  'with %s, %s',
  (_, __, frame, bulk) => {
    const matrix = frame ?? math.mat4Identity();
    const inverse = math.mat4Inverse(matrix);
    const up = math.mat4TransformDirection(matrix, [0, 1, 0]);
    const treeOf = (positions) => {
      const bvh = bulk.createBvh({ positions });
      return frame ? bulk.createInstanceBvh([bvh], { meshes: 0, matrices: frame }) : bvh;
    };

    /** Makes the same move that many times from `foot`, all in the scene's own space. Gives each one's end. */
    function walk(scene, foot, motion, times = 1, options = {}) {
      const tree = Array.isArray(scene) ? treeOf(scene) : scene;
      return Array.from({ length: times }, () => {
        const [a, b] = [RADIUS, 1.5].map((y) =>
          math.mat4TransformPoint(matrix, math.vec3Add(foot, [0, y, 0])),
        );
        const wanted = math.mat4TransformDirection(matrix, motion);
        const move = bulk.moveCapsule({ a, b, radius: RADIUS }, wanted, tree, undefined, { up, ...options });
        foot = math.vec3Add(foot, math.mat4TransformDirection(inverse, move.motion));
        return {
          foot,
          grounded: move.grounded,
          normal: math.mat4TransformDirection(inverse, move.groundNormal),
        };
      });
    }
    const endOf = (...args) => walk(...args).at(-1);

    test.each([0, FALL, -5])('from exactly on the floor, it walks its metre while falling by %d', (fall) => {
      expect(endOf(FLOOR, [0, 0, 0], [1, fall, 0])).toEqual({
        foot: closeTo([1, 0, 0], 4),
        grounded: true,
        normal: closeTo([0, 1, 0], 9),
      });
    });

    test('it makes the whole of a motion away from what it touches', () => {
      expect(endOf(FLOOR, [0, 0, 0], [0.3, 0.001, 0])).toEqual({
        foot: closeTo([0.3, 0.001, 0], 8),
        grounded: false,
        normal: closeTo([0, 0, 0]),
      });
      expect(endOf(stepOf(5), [0.7, 1, 0], [-1, 0, 0.5]).foot).toEqual(closeTo([-0.3, 1, 0.5], 8));
    });

    test.each([0.002, 0.05, 0.5])('it rides a lift that rises by %d in each frame', (rise) => {
      let foot = [0, 0, 0];
      for (let i = 1; i < 6; i++) {
        const end = endOf(profile(-1, i * rise, 1, i * rise), foot, [0.01, FALL, 0]);
        expect(end).toMatchObject({ foot: closeTo([0.01 * i, i * rise, 0]), grounded: true });
        foot = end.foot;
      }
    });

    test.each([0.05, -0.05])('with the motion of a lift added, it stays on one that moves by %d', (rise) => {
      let foot = [0, 0, 0];
      for (let i = 1; i < 6; i++) {
        const end = endOf(profile(-1, i * rise, 1, i * rise), foot, [0.01, rise + FALL, 0]);
        expect(end).toMatchObject({ foot: closeTo([0.01 * i, i * rise, 0]), grounded: true });
        foot = end.foot;
      }
    });

    test('it stops at a wall with no thickness, even after 100 m, and slides along it', () => {
      const wall = profile(8, -9, 8, 9);
      expect(endOf(wall, [-50, 0, 0], [100, 0, 0]).foot).toEqual(closeTo([7.7, 0, 0]));
      expect(endOf([...wall, ...FLOOR], [7, 0, 0], [3, -1, 3], 1, { stepHeight: 0.3 }).foot).toEqual(
        closeTo([7.7, 0, 3]),
      );
    });

    test.each([
      [0.01, 0.3],
      [0.05, 0.3],
      [3, 0.3],
      [0.05, 0.2],
      [0.05, 0.45],
    ])('at %d a move, with a stepHeight of %d, it climbs 0.2 and not 0.5', (speed, stepHeight) => {
      const ends = [0.2, 0.5].map((height) =>
        walk(stepOf(height), [0, 0, 0], [speed, FALL, 0], 3 / speed, { stepHeight }),
      );
      expect(ends.map((path) => path.at(-1).foot)).toEqual([closeTo([3, 0.2, 0], 2), closeTo([0.7, 0, 0])]);
      expect(ends.flat().every(({ grounded }) => grounded)).toBe(true);
    });

    test.each([0.04, 4])('at %d a move, it keeps to stairs on the way up and down', (speed) => {
      const options = { stepHeight: 0.3, snapDistance: 0.3 };
      const there = walk(STAIRS, [0, 0, 0], [speed, FALL, 0], 4 / speed, options);
      const back = walk(STAIRS, [4, 1, 0], [-speed, FALL, 0], 4 / speed, options);
      expect([there.at(-1).foot, back.at(-1).foot]).toEqual([closeTo([4, 1, 0], 2), closeTo([0, 0, 0], 2)]);
      expect([...there, ...back].every(({ grounded }) => grounded)).toBe(true);
      expect(endOf(STAIRS, [0, 0, 0], [speed, FALL, 0], 4 / speed).foot[1]).toBeCloseTo(0, 3);
    });

    test('it snaps only from the ground, on its way down, and within the distance', () => {
      const options = { snapDistance: 0.3 };
      expect(endOf(FLOOR, [0, 0.1, 0], [1, FALL, 0], 1, options).grounded).toBe(false);
      expect(endOf(FLOOR, [0, 0, 0], [1, 0.1, 0], 1, options).foot[1]).toBeCloseTo(0.1, 6);
      expect(endOf(stepOf(-0.2), [0, 0, 0], [2, 0, 0], 1, options).foot).toEqual(closeTo([2, -0.2, 0]));
      expect(endOf(stepOf(-1), [0, 0, 0], [2, 0, 0], 1, options).foot).toEqual(closeTo([2, 0, 0]));
    });

    test.each([0, 0.3])(
      'with a stepHeight of %d, it climbs and stands on 30°, and not on 60°',
      (stepHeight) => {
        const top = endOf(slopeOf(30), [0, 0, 0], [0.05, FALL, 0], 60, { stepHeight });
        expect(top).toMatchObject({ grounded: true, normal: closeTo([-0.5, Math.sqrt(0.75), 0]) });
        expect(top.foot[0]).toBeCloseTo(3, 3);
        expect(endOf(slopeOf(30), top.foot, [0, -0.1, 0], 50, { stepHeight }).foot).toEqual(
          closeTo(top.foot, 4),
        );
        const blocked = walk(slopeOf(60), [0, 0, 0], [0.05, FALL, 0], 60, { stepHeight });
        expect(blocked.every(({ foot, grounded }) => foot[1] < 1e-3 && grounded)).toBe(true);
        const sliding = walk(slopeOf(60), [2, 2.1, 0], [0.05, -0.1, 0], 40, { stepHeight });
        expect([sliding[5].grounded, sliding.at(-1).foot[1]]).toEqual([false, expect.closeTo(0, 3)]);
        expect(endOf(slopeOf(60), [0, 0, 0], [2, 0, 0], 1, { maxSlopeDeg: 60 }).foot[0]).toBeCloseTo(2, 3);
      },
    );

    test.each([
      [0.5, 0],
      [6, 0],
      [2, 2],
    ])('in a V that is %d wide and leans by %d, it comes to rest and can leave', (width, lean) => {
      const faces = [-width, width].flatMap((z) => [4, 0, 0, 0, 0, z, 4 + lean, 5, 0]);
      const scene = [...FLOOR, ...faces];
      const path = walk(scene, [0, 0, 0], [0.1, FALL, 0.002], 80, { stepHeight: 0.3 });
      const { foot } = path.at(-1);
      for (const late of path.slice(-10))
        expect(late).toMatchObject({ foot: closeTo([foot[0], 0, 0]), grounded: true });
      expect(endOf(scene, foot, [-1, FALL, 0]).foot[0]).toBeCloseTo(foot[0] - 1, 3);
    });

    test('between two steep slopes, it stands, walks along them and jumps', () => {
      const gully = profile(-2, 4, 0, 0, 2, 4);
      const { foot, grounded } = endOf(gully, [0.5, 2, 0], [0, -0.2, 0], 20);
      expect([foot[0], grounded]).toEqual([expect.closeTo(0, 3), true]);
      expect(endOf(gully, foot, [0, FALL, 1]).foot).toEqual(closeTo([0, foot[1], 1]));
      expect(endOf(gully, foot, [0, 1, 0]).foot[1]).toBeCloseTo(foot[1] + 1, 3);
    });

    test('it has no snag or bump at the seams of triangles or instances', () => {
      const tile = profile(0, 0, 0.25, 0);
      const places = Array.from({ length: 20 }, (_, i) => [i / 4 - 1, 0, 0]);
      const matrices = places.flatMap((place) => [
        ...math.mat4Multiply(matrix, math.mat4FromTranslation(place)),
      ]);
      const tiles = bulk.createInstanceBvh([bulk.createBvh({ positions: tile })], { meshes: 0, matrices });
      for (const scene of [tiles, profile(...places.flatMap(([x]) => [x, 0]))])
        walk(scene, [0, 0, 0], [0.05, FALL, 0.01], 60).forEach(({ foot, grounded }, i) =>
          expect([foot, grounded]).toEqual([closeTo([0.05 * (i + 1), 0, 0.01 * (i + 1)], 4), true]),
        );
    });

    test.each([1.7, 0.8])(
      'under a ceiling at %d, where it does not fit, it stays on the floor and walks out',
      (y) => {
        const path = walk([...FLOOR, ...profile(-1, y, 1, y)], [0, 0, 0], [0.05, -0.05, 0], 40);
        expect(path.every(({ foot }) => foot[1] > -RADIUS)).toBe(true);
        expect(path.at(-1).foot[0]).toBeGreaterThan(1.9);
      },
    );

    test('it does not squeeze through a gap that is too narrow', () => {
      const funnel = [-1, 1].flatMap((side) =>
        quad([0, -1, 0.4 * side], [0, 3, 0.4 * side], [8, 3, 0.29 * side], [8, -1, 0.29 * side]),
      );
      const path = walk(funnel, [7, 0, 0], [0.02, 0, 0.001], 200);
      expect(path.at(-1).foot[0]).toBeLessThan(7.28);
    });
  },
);

describe.each(ways)('with %s', (_, bulk) => {
  const capsule = { a: [0, 0.3, 0], b: [0, 1.5, 0], radius: RADIUS };
  const boxes = bulk.createBvh({
    aabbs: [-9, -1, -9, 0.5, 0, 9, 0.5, -1, -9, 9, 0, 9, 1, 0, -9, 9, 0.2, 9, 3, 0, -9, 9, 0.7, 9],
  });

  test('it walks over boxes and spheres, and leaves one that it is in', () => {
    const options = { stepHeight: 0.3 };
    expect(bulk.moveCapsule(capsule, [5, -1, 0], boxes, undefined, options).motion).toEqual(
      closeTo([2.7, 0.2, 0]),
    );
    expect(bulk.moveCapsule([0, -0.2, 0, 0, 1, 0, RADIUS], [0, 0, 0], boxes).motion).toEqual(
      closeTo([0, 0.5, 0]),
    );
    const planet = bulk.createBvh({ spheres: [0, -10, 0, 10] });
    const move = bulk.moveCapsule(capsule, [2, -1, 0], planet);
    expect(move).toMatchObject({ motion: closeTo([2, Math.sqrt(10.3 ** 2 - 4) - 10.3, 0]), grounded: true });
  });

  test('a free motion comes back to the bit, in the out that it was read from', () => {
    const out = { motion: Float64Array.of(-7.1, 0.3, 0.7), grounded: true, groundNormal: [1, 1, 1] };
    expect(bulk.moveCapsule(capsule, out.motion, boxes, out)).toBe(out);
    expect(out).toEqual({
      motion: Float64Array.of(-7.1, 0.3, 0.7),
      grounded: false,
      groundNormal: [0, 0, 0],
    });
  });

  test.each([
    [
      [{ ...capsule, radius: 0 }, [0, 0, 0], boxes],
      'capsule.radius is 0; it must be a finite number above 0',
    ],
    [[{ ...capsule, a: new Vector3() }, [0, 0, 0], boxes], 'capsule.a is a Vector3; it must be an array'],
    [[{ ...capsule, b: [0, NaN, 0] }, [0, 0, 0], boxes], 'capsule.b is [0, NaN, 0]; it must be three finite'],
    [[[0, 0, 0, 0, 1, 0, 0], [0, 0, 0], boxes], 'with a radius above 0'],
    [[null, [0, 0, 0], boxes], 'capsule is null'],
    [[capsule, [0, NaN, 0], boxes], 'motion is [0, NaN, 0]; it must be three finite numbers'],
    [[capsule, [0, 0, 0], boxes, { motion: [0, 0, 0] }], 'out.groundNormal is undefined'],
    [[capsule, [0, 0, 0], boxes, { motion: capsule.a, groundNormal: capsule.a }], 'are one array'],
    [
      [capsule, [0, 0, 0], boxes, undefined, { up: [0, 0, 0] }],
      'up is [0, 0, 0]; it must be three finite numbers, not all zero',
    ],
    [[capsule, [0, 0, 0], boxes, undefined, { stepHeight: -1 }], 'stepHeight is -1'],
    [[capsule, [0, 0, 0], boxes, undefined, { snapDistance: NaN }], 'snapDistance is NaN'],
    [[capsule, [0, 0, 0], boxes, undefined, { maxSlopeDeg: 91 }], 'from 0 to 90'],
  ])('bad call %# throws', (args, message) => expect(() => bulk.moveCapsule(...args)).toThrow(message));
});

test('a random walk through a scanned room never passes through a triangle, and never freezes', async () => {
  expect(checkWalk(kernels.createBvh(await loadRoom()), 3000).travelled).toBeGreaterThan(40);
});
