// The batch size at which each path starts to win. Every path works from ordinary arrays.

import * as bulk from 'twinmath/bulk';
import { type Compute, createCompute, isSoftware } from 'twinmath/compute';
import { requestDevice } from 'twinmath/node';
import * as shader from 'twinmath/wgsl';
import { race, type Times } from '../race.ts';
import { frustum, shuffledSpheres } from '../../tests/support/data.ts';
import { figure, printTable } from '../table.ts';
import { repeated, untilDone } from '../timing.ts';
import { callOf, NAMES } from './calls.ts';
import * as singles from './singles.ts';

const SIZES = [1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256, 1024, 4096, 16_384, 65_536, 262_144];
/** On both sides of the threshold, so that V8 has optimised every path before it is timed. */
const WARM_UP_SIZES = [3, 67, 3, 67, 3, 67];
/** A short call is repeated until it has done about this many elements. */
const ELEMENTS_PER_ROUND = 8192;
/** No smaller batch makes up for a trip to the GPU. */
const SMALLEST_FOR_GPU = 256;

interface Paths {
  readonly single: () => unknown;
  readonly bulk: () => unknown;
  /** The two ways that `bulk` may take. */
  readonly plain?: () => unknown;
  readonly simd?: () => unknown;
  readonly compute: () => Promise<unknown>;
}

/** Milliseconds for one call by each path. */
async function timesOf({ compute, ...onCpu }: Paths, count: number): Promise<Times<string>> {
  const repeats = Math.ceil(ELEMENTS_PER_ROUND / (count + 16));
  const contenders = Object.entries(onCpu).map(([path, run]) => [path, repeated(run, repeats)] as const);
  const times = await race(Object.fromEntries(contenders), count > ELEMENTS_PER_ROUND ? 3 : 15);
  for (const path of Object.keys(times)) times[path] /= repeats;
  if (count < SMALLEST_FOR_GPU) return times;
  return { ...times, ...(await race({ compute: untilDone(compute) }, 3)) };
}

async function measure(name: string, pathsOf: (count: number) => Paths): Promise<Record<string, string>> {
  const results: Times<string>[] = [];
  for (const count of WARM_UP_SIZES) await timesOf(pathsOf(count), count);
  for (const count of SIZES) results.push(await timesOf(pathsOf(count), count));
  /** The size from which on `path` is always the faster. */
  const wins = (path: string, other: string): string => {
    if (!(path in results.at(-1)!)) return '';
    const size = SIZES[results.findLastIndex((times) => !(times[path] < times[other])) + 1];
    return size?.toLocaleString('en') ?? 'never';
  };
  return {
    Operation: name,
    'bulk of 1, ns': figure(1e6 * results[0].bulk),
    'SIMD beats plain loop': wins('simd', 'plain'),
    'bulk beats single calls': wins('bulk', 'single'),
    'compute beats single calls': wins('compute', 'single'),
    'compute beats bulk': wins('compute', 'bulk'),
  };
}

function cullPaths(compute: Compute, count: number): Paths {
  const [spheres, out] = [shuffledSpheres(count), new Uint32Array(count)];
  return {
    single: () => singles.cullSpheres(frustum, spheres, out),
    bulk: () => bulk.cullSpheres(frustum, spheres, out),
    compute: () => compute.cullSpheres(frustum, spheres, out),
  };
}

export default async function run(): Promise<void> {
  const device = await requestDevice();
  const compute = createCompute(device);
  const rows = [await measure('cullSpheres', (count) => cullPaths(compute, count))];
  for (const name of NAMES) {
    const operation = Reflect.get(bulk, name) as (...arrays: Float32Array[]) => unknown;
    const snippet = Reflect.get(shader, name) as shader.FunctionSnippet<Float32Array[], Float32Array>;
    const single = Reflect.get(singles, name);
    rows.push(
      await measure(name, (count) => {
        const { inputs, out, plain, simd } = callOf(name, count);
        const args = [...inputs, out];
        return {
          single: () => single(inputs, out),
          bulk: () => operation(...args),
          plain,
          simd,
          compute: () => compute.map(snippet, inputs, out),
        };
      }),
    );
  }
  const { adapterInfo } = device;
  const adapter = `${adapterInfo.description || adapterInfo.device}${isSoftware(adapterInfo) ? ', a SOFTWARE adapter, which says nothing about a GPU' : ''}`;
  printTable(
    `The batch size from which a path wins, up to ${SIZES.at(-1)!.toLocaleString('en')}. compute runs on ${adapter}`,
    rows,
  );
  compute.destroy();
  device.destroy();
}
