// cullInstancedMesh beside three.js's own MeshletDrawingPipeline, which makes its own levels of detail and also takes
// meshes that are not instanced. Set-up and frame times are mostly the adapter's, so on a software one they say little.

import { MeshletDrawingPipeline } from 'three/addons/pipelines/MeshletDrawingPipeline.js';
import * as three from 'three/webgpu';
import { cullInstancedMesh, type InstancedLevel } from 'twinmath/three';
import { countDifferent, look, scatter } from '../../tests/support/three-field.ts';
import { figure, printTable, type Row } from '../table.ts';
import { createRenderer, describeSetting, HEIGHT, timeFrame, WIDTH } from './frame.ts';

/** The meshlet pipeline sizes its buffers from counts that it reads back, so it takes a few frames to settle. */
const LEAST_FRAMES = 5;
const LEAST_MS = 1500;

interface Workload {
  readonly name: string;
  readonly count: number;
  readonly geometry: three.BufferGeometry;
  readonly levels?: readonly InstancedLevel[];
  readonly isInstanced: boolean;
}

/** Sets a renderer up, and gives the function that says how many triangles it drew, unless three.js counts them. */
type Contender = (
  renderer: three.WebGPURenderer,
  field: three.InstancedMesh,
) => ((camera: three.Camera) => Promise<number>) | undefined;

const sphere = (around: number): three.BufferGeometry => new three.SphereGeometry(0.8, around, around / 2);
const trianglesOf = (geometry: three.BufferGeometry): number => geometry.index!.count / 3;

const WORKLOADS: readonly Workload[] = [
  {
    name: '500 instances of 2,208 triangles',
    count: 500,
    geometry: sphere(48),
    // As with the meshlets' default, a level's outline is within about a pixel of the finest.
    levels: [
      { minSize: 100 / HEIGHT },
      { geometry: sphere(16), minSize: 25 / HEIGHT },
      { geometry: sphere(8) },
    ],
    isInstanced: true,
  },
  {
    name: '20,000 instances of 12 triangles',
    count: 20_000,
    geometry: new three.BoxGeometry(),
    isInstanced: true,
  },
  {
    name: '2,000 separate meshes of 12 triangles',
    count: 2000,
    geometry: new three.BoxGeometry(),
    isInstanced: false,
  },
];

function culling(levels: readonly InstancedLevel[]): Contender {
  return (renderer, field) => {
    const culled = cullInstancedMesh(renderer, field, { levels });
    const each = levels.map(({ geometry = field.geometry }) => trianglesOf(geometry));
    return async (camera) =>
      (await culled.readCounts(camera))!.reduce((sum, count, i) => sum + count * each[i], 0);
  };
}

function contendersOf({ levels, isInstanced }: Workload): Record<string, Contender> {
  return {
    'three.js alone': () => undefined,
    ...(isInstanced && { cullInstancedMesh: culling([{}]) }),
    ...(levels && { 'cullInstancedMesh, with levels': culling(levels) }),
    MeshletDrawingPipeline(renderer) {
      const pipeline = (renderer.drawingPipeline = new MeshletDrawingPipeline());
      return () => Promise.resolve(pipeline.info.triangles);
    },
  };
}

function separate(field: three.InstancedMesh): three.Mesh[] {
  return Array.from({ length: field.count }, (_, i) => {
    const mesh = new three.Mesh(field.geometry, field.material);
    mesh.applyMatrix4(field.getMatrixAt(i, new three.Matrix4()));
    return mesh;
  });
}

async function compare(workload: Workload): Promise<Row[]> {
  const { name, count, geometry, isInstanced } = workload;
  const camera = look(new three.PerspectiveCamera(50, WIDTH / HEIGHT, 0.5, 100), [0, 6, 15], [0, 0, 0]);
  const rows = [];
  let plain: Uint32Array | undefined;
  for (const [contender, setUp] of Object.entries(contendersOf(workload))) {
    const renderer = await createRenderer();
    const field = scatter(three, new three.InstancedMesh(geometry, new three.MeshLambertMaterial(), count));
    const scene = new three.Scene().add(new three.HemisphereLight(0xffffff, 0, 3));
    scene.add(...(isInstanced ? [field] : separate(field)));

    const start = performance.now();
    const readTriangles = setUp(renderer, field);
    await renderer.compileAsync(scene, camera);
    const frames = [await timeFrame(renderer, scene, camera)];
    const ready = performance.now();
    while (frames.length < LEAST_FRAMES || performance.now() < ready + LEAST_MS)
      frames.push(await timeFrame(renderer, scene, camera));
    const { pixels } = frames.at(-1)!;
    await new Promise(requestAnimationFrame);
    renderer.render(scene, camera);
    const triangles = readTriangles ? await readTriangles(camera) : renderer.info.render.triangles;
    rows.push({
      Scene: name,
      'Drawn by': contender,
      'render(), CPU ms': figure(Math.min(...frames.map(({ cpu }) => cpu))),
      Triangles: triangles,
      'To the first frame, ms': figure(ready - start),
      'Whole frame, ms': figure(Math.min(...frames.slice(1).map(({ whole }) => whole))),
      'Pixels that differ': countDifferent((plain ??= pixels), pixels),
    });
    await renderer.dispose();
  }
  return rows;
}

export default async function run(filter = ''): Promise<void> {
  const rows = [];
  for (const workload of WORKLOADS)
    if (workload.name.includes(filter)) rows.push(...(await compare(workload)));
  printTable(
    `Lit, with no shadows, ${await describeSetting()}. The meshlets' triangles include their padding.`,
    rows,
  );
}
