import {
  array,
  bool,
  float,
  Fn,
  instancedArray,
  int,
  mat2,
  mat3,
  mat4,
  uint,
  vec3,
  vec4,
  wgslFn,
} from 'three/tsl';
import * as tsl from 'three/tsl';
import * as three from 'three/webgpu';
import { Matrix4, type Node, Vector3, type WebGPURenderer } from 'three/webgpu';
import * as math from 'twinmath';
import * as tm from 'twinmath/three';
import * as shader from 'twinmath/wgsl';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { bundleOf } from '../../harness/tests/support/bundle.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { device } from '../../harness/tests/support/gpu.ts';
import {
  compileErrors,
  missingFrom,
  SAMPLE_ANSWER,
  signatures,
} from '../../harness/tests/support/shaders.ts';
import { createRenderer, stubPage } from '../../harness/tests/support/three-renderer.ts';
import { fieldsOf, type Schema } from '../layout/types.ts';

let renderer: WebGPURenderer;
const complaints: unknown[] = [];

beforeAll(async () => {
  stubPage();
  for (const level of ['warn', 'error'] as const)
    vi.spyOn(console, level).mockImplementation((...args) => void complaints.push(args));
  renderer = await createRenderer(three, { device });
});

afterAll(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

async function evaluate(make: () => Node<'vec4'>[], count: number): Promise<Float32Array> {
  const out = instancedArray(count, 'vec4');
  const kernel = Fn(() => make().forEach((value, i) => out.element(i).assign(value)));
  await renderer.computeAsync(kernel().compute(1));
  const result = new Float32Array(await renderer.getArrayBufferAsync(out.value));
  expect(complaints.splice(0)).toEqual([]);
  return result;
}

test('a compute node gives the answers of the CPU', async () => {
  const result = await evaluate(() => {
    const box = tm.aabbUnion(tm.aabbEmpty(), tm.Aabb({ min: vec3(2, -1, -1), max: new Vector3(5, 1, 1) }));
    const ray = tm.Ray({ origin: vec3(0), direction: vec3(1, 0, 0), tMin: 0, tMax: math.F32_MAX });
    const span = tm.rayIntersectAabb(ray, box);
    const inverse = tm.mat4Inverse(new Matrix4().makeTranslation(1, 2, 3));
    return [
      vec4(float(span.get('hit')), span.get('t'), span.get('tExit'), tm.scalarSin(0.5)),
      vec4(tm.quatRotateVec3(tm.quatFromAxisAngle(vec3(0, 0, 2), 1), vec3(1, 2, 3)), 0),
      vec4(tm.mat4GetTranslation(inverse), 0),
      tm.frustumFromMatrix(inverse).get('planes').element(2),
    ];
  }, 4);
  expectClose(result, SAMPLE_ANSWER);
});

test('integers keep their bits, and the planes of a frustum are vectors', async () => {
  const planes = Array.from({ length: 6 }, (_, i) => vec4(1, 0, 0, i));
  const result = await evaluate(() => {
    const frustum = tm.Frustum({ planes: array(planes) });
    const inside = [1, -1].map((x) => float(tm.frustumContainsPoint(frustum, vec3(x, 0, 0))));
    const hash = tm.hashU32(0xfffffffd).shiftRight(uint(8));
    return [
      vec4(inside[0], inside[1], float(hash), 0),
      tm.quatFromEuler(vec3(1, 2, 3), math.EULER_ZYX),
      vec4(frustum.get('planes').element(5).wx, frustum.get('planes').element(3).length(), 0),
    ];
  }, 3);
  const euler = math.quatFromEuler([1, 2, 3], math.EULER_ZYX);
  expectClose(result, [1, 0, math.hashU32(0xfffffffd) >>> 8, 0, euler, 5, 1, Math.sqrt(10), 0]);
});

test('a 4D rotor is an array of floats, in and out', async () => {
  const turn = math.rotor4FromPlaneAngle(math.PLANE_XW, 1);
  const result = await evaluate(() => {
    const twice = tm.rotor4Multiply(
      array(turn.map((x) => float(x))),
      tm.rotor4FromPlaneAngle(math.PLANE_XW, 1),
    );
    return [
      tm.rotor4RotateVec4(twice, vec4(1, 0, 0, 0)),
      vec4(twice.element(0), twice.element(0).mul(2), 0, 0),
    ];
  }, 2);
  expectClose(result, [Math.cos(2), 0, 0, Math.sin(2), Math.cos(1), 2 * Math.cos(1), 0, 0]);
});

test('functions serve inside wgslFn and inside an Fn with a layout, and are declared once', async () => {
  const native = wgslFn('fn middle(x: f32) -> vec3f { return aabbCenter(Aabb(vec3f(), vec3f(x))); }', [
    tm.aabbCenter,
  ]);
  const center = (x: Node<'float'>) => tm.aabbCenter(tm.Aabb({ min: vec3(0), max: vec3(x) }));
  const laidOut = Fn(([x]: [Node<'float'>]) => center(x), { x: 'float', return: 'vec3' });
  const result = await evaluate(
    () => [native(float(2)) as Node<'vec3'>, laidOut(4), center(float(6))].map((v) => vec4(v, 0)),
    3,
  );
  expectClose(result, [1, 1, 1, 0, 2, 2, 2, 0, 3, 3, 3, 0]);
});

test('a missing argument or field is an error, not a zero', () => {
  expect(() => Reflect.apply(tm.quatRotateVec3, null, [vec4()])).toThrow(
    'quatRotateVec3 takes 2 arguments, not 1',
  );
  expect(() => Reflect.apply(tm.Aabb, null, [{ min: vec3() }])).toThrow('Aabb: the field max is missing');
});

function valueOf(type: Schema): Node {
  switch (type.kind) {
    case 'scalar':
      return { f32: float(1), i32: int(1), u32: uint(1), bool: bool(true) }[type.scalar];
    case 'vector':
      return Reflect.get(tsl, `${type.scalar[0].replace('f', '')}vec${type.rows}`)(1);
    case 'matrix':
      return [mat2(1, 0, 0, 1), mat3(), mat4()][type.columns - 2];
    case 'array':
      return array(Array.from({ length: type.count }, () => valueOf(type.element)));
    case 'struct':
      return Reflect.get(
        tm,
        type.name,
      )(Object.fromEntries(fieldsOf(type).map((f) => [f.name, valueOf(f.type)])));
  }
}

test('every function can be called, and compiles', async () => {
  const out = instancedArray(1, 'float');
  const kernel = Fn(() => {
    for (const { name, parameters, result } of signatures) {
      const call = Reflect.get(tm, name)(...parameters.map(({ type }) => valueOf(type)));
      const [field] = result.kind === 'struct' ? fieldsOf(result) : [];
      const value = field ? call.get(field.name) : call;
      const { kind } = field?.type ?? result;
      out.element(0).addAssign(float(kind === 'array' || kind === 'matrix' ? value.element(0) : value));
    }
  })().compute(1);
  // Only the shader is built: a pipeline of it is slow to make on a software driver.
  const builder = Reflect.get(renderer.backend, 'createNodeBuilder').call(renderer.backend, kernel, renderer);
  builder.compute = kernel;
  builder.build();
  expect(complaints.splice(0)).toEqual([]);
  expect(missingFrom(builder.computeShader)).toEqual([]);
  expect(await compileErrors(builder.computeShader)).toEqual([]);
});

test('a bundle has only the functions that are used', async () => {
  const { code, modules } = await bundleOf("export { quatRotateVec3 } from 'twinmath/three';");
  expect(code).toContain('fn quatRotateVec3');
  expect(code).not.toMatch(/mat4Inverse|tExit|Aabb|noisePerlin/);
  expect(
    modules.filter((id) => /src\/(compute|operations|adapters\/three\/(?!tsl\/wrap|nodes|version))/.test(id)),
  ).toEqual([]);
});

describe('toTsl', () => {
  test("users' functions share a shader with each other and with twinmath's nodes", async () => {
    const Probe = shader.defineSnippet('struct Probe { at: Point, gain: f32 } alias Point = vec3<f32>;');
    const spin = shader.defineSnippet`// A comment (with brackets) comes first.
      @must_use fn spin(probe: ${Probe}, /* a: b */ q: vec4f,) -> Out {
        return Out(Inner(${shader.quatRotateVec3}(q, probe.at) * probe.gain), helper());
      }
      struct Out { inner: Inner, count: u32 }
      struct Inner { position: vec3f }
      fn helper() -> u32 { return 7; }`;
    const reach = shader.defineSnippet`fn reach(ray: ${shader.Ray}, probe: ${Probe}) -> f32 {
        return ${shader.rayIntersectSphere}(ray, vec4(probe.at, helper())).t;
      }
      fn helper() -> f32 { return 0.5; }`;
    const q = vec4(0, 0, 1, 0);
    const result = await evaluate(() => {
      const probe = tm.toTsl(Probe)({ at: vec3(3, 0, 0), gain: 2 });
      const ray = tm.Ray({ origin: vec3(0), direction: vec3(1, 0, 0), tMin: 0, tMax: 9 });
      const out = tm.toTsl(spin)({ at: new Vector3(1, 2, 3), gain: 2 }, q);
      const byName = wgslFn(
        'fn outer(x: f32) -> f32 { return reach(Ray(vec3f(), vec3f(1, 0, 0), 0, 9), Probe(vec3f(x, 0, 0), 1)); }',
        [tm.toTsl(reach)],
      );
      return [
        vec4(out.get('inner').get('position'), float(out.get('count'))),
        vec4(
          tm.toTsl(reach)(ray, probe),
          tm.rayIntersectSphere(ray, vec4(5, 0, 0, 1)).get('t'),
          byName(float(2)),
          0,
        ),
        vec4(tm.quatRotateVec3(q, vec3(1, 0, 0)), tm.toTsl(shader.vec3Dot)(vec3(1), vec3(2))),
      ];
    }, 3);
    expectClose(result, [-2, -4, 6, 7, 2.5, 4, 1.5, 0, -1, 0, 0, 6]);
  });

  test('each call of a function with private state is made', async () => {
    const count = tm.toTsl(
      shader.defineSnippet('fn zähle() -> f32 { n += 1; return n; } var<private> n: f32;'),
    );
    expectClose(await evaluate(() => [vec4(count(), count(), count(), 0)], 1), [1, 2, 3, 0]);
  });

  test.each([
    ['const A = 1;', 'A is neither a function nor a struct'],
    ['fn f() -> Ä { return Ä(); } struct Ä { x: f32 }', 'three.js cannot read the name f_Ä'],
    ['fn f(x: f32) {}', 'f cannot be called from TSL: it returns nothing'],
  ])('%s is refused', (source, message) => {
    expect(() => tm.toTsl(shader.defineSnippet(source))).toThrow(message);
  });
});
