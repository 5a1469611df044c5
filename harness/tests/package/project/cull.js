import { frustumFromMatrix, mat4PerspectiveDegWebGPU } from 'twinmath';
import { cullSpheres } from 'twinmath/bulk';
import { createCompute } from 'twinmath/compute';
import { requestDevice } from 'twinmath/node';

const frustum = frustumFromMatrix(mat4PerspectiveDegWebGPU(90, 1, 0.1, 100));
const spheres = Float32Array.from(Array.from({ length: 1000 }, (_, i) => [i - 500, 0, -10, 0.25]).flat());

const device = await requestDevice();
const gpu = await createCompute(device).cullSpheres(frustum, spheres);
device.destroy();
console.log(JSON.stringify({ gpu: [...gpu], cpu: [...cullSpheres(frustum, spheres)] }));
