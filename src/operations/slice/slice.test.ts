import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { createCompute } from 'twinmath/compute';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../parity/runner/random.ts';
import { expectClose } from '../../../harness/tests/support/close.ts';
import {
  bufferOf,
  compute,
  device,
  readBuffer,
  submit,
  watchDevice,
} from '../../../harness/tests/support/gpu.ts';
import { measureSurface } from '../../../harness/tests/support/surfaces.ts';

const tesseract = math.tesseractTetrahedra();
const ORIGIN = [0, 0, 0, 0];
const AHEAD = { matrix: math.mat4Identity(), position: ORIGIN };
/** Looks across the long diagonal. Its entries are exact, so six vertices lie on the hyperplane. */
const DIAGONAL = {
  matrix: [1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1, -1, 1, 1, 1, 1].map((sign) => sign / 2),
  position: ORIGIN,
};

function repeated(mesh, count) {
  return Float32Array.from({ length: 16 * count }, (_, i) => mesh[i % mesh.length]);
}

/** `encode`, with the arguments and the result of the other two. */
async function onBuffers(view, tetrahedra, out, dispatcher = compute, options = {}) {
  const count = tetrahedra.length / 16;
  const arrays = out ?? {
    positions: new Float32Array(18 * count),
    normals: new Float32Array(18 * count),
    sources: new Uint32Array(6 * count),
  };
  const buffers = Object.fromEntries(Object.entries(arrays).map(([name, data]) => [name, bufferOf(data)]));
  const counts = bufferOf(new Uint32Array(5).fill(77));
  const target = { ...buffers, drawArgs: counts, overflow: { buffer: counts, offset: 16 } };
  await submit((encoder) =>
    dispatcher.encode.sliceTetrahedra(encoder, view, bufferOf(tetrahedra), target, options),
  );
  const words = new Uint32Array(await readBuffer(counts));
  const result = { vertexCount: words[0], drawArgs: words.slice(0, 4), overflow: words[4] };
  for (const [name, data] of Object.entries(arrays)) {
    if (data.length > 0) data.set(new data.constructor(await readBuffer(buffers[name])));
    result[name] = out ? data : data.slice(0, words[0] * (name === 'sources' ? 1 : 3));
  }
  return result;
}

const onArrays = [
  ['bulk', async (...args) => bulk.sliceTetrahedra(...args)],
  ['compute', (...args) => compute.sliceTetrahedra(...args)],
];

describe.each([...onArrays, ['encode', onBuffers]])('%s', (_, slice) => {
  async function expectSolid(view, mesh, area, volume) {
    const { positions, normals, ...counts } = await slice(view, mesh);
    expectClose(measureSurface(positions), { area, volume, openEdges: 0 });
    expect([...counts.drawArgs, counts.overflow]).toEqual([positions.length / 3, 1, 0, 0, 0]);
    for (let at = 0; at < positions.length; at += 9) {
      const normal = math.triangleNormal(...[0, 3, 6].map((k) => positions.subarray(at + k)));
      expectClose(normals.subarray(at, at + 9), [normal, normal, normal]);
    }
  }

  test('a unit tesseract slices to a cube of area 6', () => expectSolid(AHEAD, tesseract, 6, 1));

  test('across its long diagonal, to an octahedron of area 4√3', () =>
    expectSolid(DIAGONAL, tesseract, 4 * Math.sqrt(3), 4 / 3));

  test('through four of its vertices, to a tetrahedron', () =>
    expectSolid({ ...DIAGONAL, sliceOffset: 0.5 }, tesseract, 2 * Math.sqrt(3), 1 / 3));

  test('a cube that two tesseracts share in the hyperplane is drawn once', async () => {
    const above = tesseract.map((x, i) => (i % 4 === 3 ? x + 1 : x));
    await expectSolid({ ...AHEAD, sliceOffset: 0.5 }, Float32Array.of(...tesseract, ...above), 6, 1);
  });

  test('a touch at one vertex gives nothing', async () => {
    for (const sliceOffset of [-1, 1])
      expect((await slice({ ...DIAGONAL, sliceOffset }, tesseract)).vertexCount).toBe(0);
  });

  test('the offset and the result are relative to the camera', async () => {
    const camera = math.camera4dRotateW(math.camera4dCreate([0, 0, -5, -3]), Math.PI / 2);
    const view = { matrix: math.camera4dMatrix(camera), position: camera.position };
    expect((await slice(view, tesseract)).vertexCount).toBe(0);
    const { positions } = await slice({ ...view, sliceOffset: 5 }, tesseract);
    expectClose(bulk.boundsOfPoints(positions), [-0.5, -0.5, -3.5, 0.5, 0.5, -2.5]);
  });

  test('is closed from any camera, also within rounding of a vertex', async () => {
    const random = new Random(1);
    for (let i = 0; i < 40; i++) {
      const rotation = math.rotor3Normalize(ORIGIN.map(() => random.gaussian()));
      const camera = {
        position: ORIGIN.map(() => random.between(-3, 3)),
        rotation,
        pitch: random.between(-1, 1),
      };
      const sliceOffset = math.camera4dViewPoint(camera, tesseract.subarray(4 * random.integer(0, 191)))[3];
      const view = { matrix: math.camera4dMatrix(camera), position: camera.position, sliceOffset };
      expect(measureSurface((await slice(view, tesseract)).positions).openEdges).toBe(0);
    }
  });

  test.each([0, 1, 2, 255, 256, 257, 20_001])('%d tetrahedra are cut in order', async (count) => {
    const each = bulk.sliceTetrahedra(AHEAD, tesseract);
    const expected = Array.from({ length: Math.ceil(count / 48) }, (_, copy) =>
      Array.from(each.sources, (source) => source + 48 * copy),
    )
      .flat()
      .filter((source) => source < count);
    const { sources, positions } = await slice(AHEAD, repeated(tesseract, count));
    expect(sources.join()).toBe(expected.join());
    expect(positions.every((x, i) => x === each.positions[i % each.positions.length])).toBe(true);
  });

  test.each([0, 2, 3, 100, 143, 144, 150])(
    'room for %d vertices takes whole triangles, and reports the rest',
    async (room) => {
      const whole = bulk.sliceTetrahedra(AHEAD, tesseract);
      const out = { positions: new Float32Array(3 * 200).fill(9), sources: new Uint32Array(room).fill(99) };
      const { vertexCount, overflow, drawArgs } = await slice(AHEAD, tesseract, out);
      const fit = Math.min(144, room - (room % 3));
      expect([vertexCount, overflow, ...drawArgs]).toEqual([fit, 144 - fit, fit, 1, 0, 0]);
      expect([...out.sources]).toEqual([...whole.sources.subarray(0, fit), ...Array(room - fit).fill(99)]);
      expectClose(out.positions, [whole.positions.subarray(0, 3 * fit), Array(600 - 3 * fit).fill(9)], 0);
    },
  );

  test.each([NaN, Infinity, -Infinity])('a tetrahedron with %d in it is left out, alone', async (bad) => {
    const whole = bulk.sliceTetrahedra(AHEAD, tesseract).sources;
    const mesh = tesseract.map((x, i) => (i < 256 && i % 17 === 0 ? bad : x));
    expect((await slice(AHEAD, mesh)).sources).toEqual(whole.filter((source) => source >= 16));
  });

  test.each([
    [{ ...AHEAD, matrix: math.mat4FromTranslation([1, 2, 3]) }, /view\.matrix .* must be a 4D rotation/],
    [{ ...AHEAD, matrix: math.mat4FromScale([-1, 1, 1]) }, /must be a 4D rotation/],
    [{ ...AHEAD, matrix: math.mat4FromScale([NaN, 1, 1]) }, /must be a 4D rotation/],
    [math.camera4dCreate(), /view has the unknown key "rotation"/],
    [{ position: AHEAD.position }, /view\.matrix is undefined/],
    [{ ...AHEAD, position: [1, 2, 3] }, /view\.position .* length 4/],
    [{ ...AHEAD, position: [1, 2, 3, NaN] }, /view\.position .* finite/],
    [{ ...AHEAD, sliceOffset: 1e39 }, /view\.sliceOffset/],
    [null, /view is null/],
  ])('refuses a bad view: %#', (view, message) => expect(slice(view, tesseract)).rejects.toThrow(message));
});

describe.each(onArrays)('%s on arrays', (_, slice) => {
  test('reads and writes interleaved data', async () => {
    const padded = Float32Array.from({ length: 48 * 17 }, (_, i) =>
      i % 17 ? tesseract[i - 1 - Math.floor(i / 17)] : NaN,
    );
    const data = new Float32Array(144 * 6);
    const out = { positions: { data, stride: 6 }, normals: { data, stride: 6, offset: 3 } };
    expect(await slice(AHEAD, { data: padded, stride: 17, offset: 1 }, out)).toMatchObject({
      ...out,
      overflow: 0,
    });
    const { positions, normals } = bulk.sliceTetrahedra(AHEAD, tesseract);
    expectClose(
      data.filter((_, i) => i % 6 < 3),
      positions,
    );
    expectClose(
      data.filter((_, i) => i % 6 >= 3),
      normals,
    );
  });

  test('takes more than one piece, and overflows in a later one', async () => {
    const mesh = repeated(tesseract, 48 * 2200);
    const { sources } = await slice(AHEAD, mesh);
    const each = bulk.sliceTetrahedra(AHEAD, tesseract).sources;
    expect(sources.length).toBe(144 * 2200);
    expect(sources.every((source, i) => source === each[i % 144] + 48 * Math.floor(i / 144))).toBe(true);
    const { overflow } = await slice(AHEAD, mesh, { positions: new Float32Array(3 * 144 * 2190) });
    expect(overflow).toBe(1440);
  });

  test('refuses wrong arrays before it writes', async () => {
    const mesh = tesseract.slice();
    const positions = new Float32Array(900);
    await expect(slice(AHEAD, mesh.subarray(4))).rejects.toThrow(/tetrahedra has length 764/);
    await expect(slice(AHEAD, mesh, positions)).rejects.toThrow(/must be \{ positions, normals/);
    await expect(slice(AHEAD, mesh, { positions: mesh })).rejects.toThrow(/overlaps/);
    await expect(slice(AHEAD, mesh, { positions, normals: positions })).rejects.toThrow(/overlaps/);
    await expect(slice(AHEAD, mesh, { positions, sources: positions })).rejects.toThrow(
      /must be a Uint32Array/,
    );
    expect([mesh, positions]).toEqual([tesseract, new Float32Array(900)]);
  });
});

describe('encode on buffers', () => {
  test('splits the input and the output across bindings and dispatches', async () => {
    const small = createCompute(
      watchDevice({ maxStorageBufferBindingSize: 1 << 16, maxComputeWorkgroupsPerDimension: 3 }).device,
    );
    const mesh = repeated(tesseract, 3001);
    const [split, whole] = [
      await onBuffers(DIAGONAL, mesh, undefined, small),
      await onBuffers(DIAGONAL, mesh),
    ];
    expect(split.vertexCount).toBe(bulk.sliceTetrahedra(DIAGONAL, mesh).vertexCount);
    for (const name of ['positions', 'normals', 'sources'])
      expect(split[name].join()).toBe(whole[name].join());
    small.destroy();
  });

  test('stops at count, or at a count in a buffer', async () => {
    const expected = bulk.sliceTetrahedra(AHEAD, tesseract.subarray(0, 16 * 7)).sources;
    for (const options of [{ count: 7 }, { countBuffer: bufferOf(Uint32Array.of(7)) }])
      expect((await onBuffers(AHEAD, tesseract, undefined, compute, options)).sources).toEqual(expected);
  });

  test('two calls on one encoder each see their own view', async () => {
    const mesh = bufferOf(tesseract);
    const calls = [AHEAD, DIAGONAL].map((view) => [
      view,
      { positions: bufferOf(288 * 12), drawArgs: bufferOf(16) },
    ]);
    await submit((encoder) =>
      calls.forEach(([view, out]) => compute.encode.sliceTetrahedra(encoder, view, mesh, out)),
    );
    for (const [view, out] of calls) {
      const { positions, drawArgs } = bulk.sliceTetrahedra(view, tesseract);
      expect(new Uint32Array(await readBuffer(out.drawArgs))).toEqual(drawArgs);
      expectClose(new Float32Array(await readBuffer(out.positions), 0, positions.length), positions);
    }
  });

  test('refuses an output that could overflow unseen, or that overlaps', () => {
    const mesh = bufferOf(tesseract);
    const encode = (out) => () =>
      compute.encode.sliceTetrahedra(device.createCommandEncoder(), AHEAD, mesh, out);
    const [positions, drawArgs] = [bufferOf(288 * 12), bufferOf(16)];
    expect(encode({ positions: bufferOf(287 * 12), drawArgs })).toThrow(
      /room for 285 .* 288.* overflow buffer/,
    );
    expect(encode({ positions })).toThrow(/out\.drawArgs is undefined/);
    expect(encode({ positions, drawArgs: bufferOf(12) })).toThrow(/out\.drawArgs has room for 0/);
    expect(encode({ positions, drawArgs: positions })).toThrow(/overlaps/);
    expect(encode({ positions, drawArgs, overflow: drawArgs })).toThrow(/overlaps/);
    expect(encode({ positions: mesh, drawArgs })).toThrow(/overlaps/);
  });
});

test('a solid that rests on the hyperplane along a square gives its front and its back', () => {
  const mesh = math.tesseractTetrahedra(1);
  for (let at = 0; at < mesh.length; at += 4)
    mesh.set([mesh[at + 2] - mesh[at + 3], mesh[at + 2] + mesh[at + 3]], at + 2);
  const { normals } = bulk.sliceTetrahedra(
    { matrix: math.mat4Identity(), position: [0, 0, 0, 0], sliceOffset: -1 },
    mesh,
  );
  expect([...normals].filter((_, i) => i % 9 === 2)).toEqual([-1, -1, 1, 1]);
});
