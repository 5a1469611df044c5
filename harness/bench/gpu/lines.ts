// A model of how well hardware can merge a kernel's loads and stores: the 128-byte lines that 32 neighbouring lanes
// touch in one access. The real kernels run, on any adapter, with accessors that record their addresses.

import { COMPUTE_STAGE } from '../../../src/compute/flags.ts';
import { tunedFor } from '../../tests/support/tuned.ts';
import type { Row } from '../table.ts';
import type { Steps } from './report.ts';
import { Rig } from './timer.ts';
import { type Workload, workloads } from './workloads.ts';

const LINE_WORDS = 32;
const LANES = 32;
const MOST_ACCESSES = 1 << 17;
/** Several workgroups' worth under any tuning. */
const COUNT = 4096;

export interface Lines {
  readonly kernel: string;
  /** Such as "load items". */
  readonly access: string;
  readonly mean: number;
  readonly most: number;
}

interface Traced {
  readonly kernel: string;
  readonly accesses: readonly string[];
}

/**
 * Lanes make one access together if they reach it through the same calls, on the same turn of each loop. So every
 * function gains a parameter, `_path`, which is a hash of those, and every accessor records it with its address.
 */
function instrument(source: string): [string, Traced] {
  const [, kernel] = /(\w+)\(_group\.xy?,/.exec(source)!;
  const names = [...source.matchAll(/\bfn (\w+)/g)]
    .map(([, name]) => name)
    .filter((name) => name !== '_main');
  const accesses: string[] = [];
  let site = 0;
  const code = source
    .replace(
      /(fn _(load|bits|store)_(\w+)\(.*\n)((?: {2}let .*\n)+)/g,
      (_, head: string, kind: string, stream: string, lets: string) => {
        // A single value from the CPU has a constant address, and is no traffic.
        const records = [...lets.matchAll(/let (_at\d*) = .* \* _params/g)].map(
          ([, at]) =>
            `_record(${accesses.push(`${kind === 'store' ? kind : 'load'} ${stream}`) - 1}u, _path, ${at});\n`,
        );
        return head + lets + records.join('');
      },
    )
    .replace(new RegExp(`(fn )?\\b(${names.join('|')})\\(`, 'g'), (call, declared: string | undefined) =>
      declared ? `${call}_path: u32, ` : `${call}_branch(_path, ${++site}u), `,
    )
    .replace(/\b(for|while|loop)\b[^{]*\{/g, (head) => {
      const turn = `_turn${++site}`;
      return `var ${turn} = 0u; ${head} ${turn}++; let _path = _branch(_path, ${turn});`;
    })
    .replace(
      /fn _main.*\{/,
      `$& let _path = 0u; _lanes = (_group.y * 65536u + _group.x) * 32u + _lane / ${LANES}u;`,
    );
  const tracer = `
struct _Trace { length: atomic<u32>, accesses: array<vec4u> }
@group(1) @binding(0) var<storage, read_write> _trace: _Trace;
var<private> _lanes: u32;
fn _branch(path: u32, way: u32) -> u32 { let mixed = (path + way) * 0x9e3779b1u; return mixed ^ (mixed >> 15u); }
fn _record(access: u32, path: u32, word: u32) {
  _trace.accesses[atomicAdd(&_trace.length, 1u)] = vec4u(access, path, _lanes, word);
}`;
  return [code + tracer, { kernel, accesses }];
}

/** Makes the device's compute passes record their accesses. Gives the list that each dispatch adds its buffer to. */
function traceDispatches(rig: Rig): [Traced, GPUBuffer][] {
  const { device } = rig;
  const real = {
    module: device.createShaderModule.bind(device),
    layout: device.createPipelineLayout.bind(device),
    pipeline: device.createComputePipeline.bind(device),
    encoder: device.createCommandEncoder.bind(device),
  };
  const traced = new WeakMap<object, Traced>();
  const dispatches: [Traced, GPUBuffer][] = [];
  const layout = device.createBindGroupLayout({
    entries: [{ binding: 0, visibility: COMPUTE_STAGE, buffer: { type: 'storage' } }],
  });
  function tracePass(pass: GPUComputePassEncoder): GPUComputePassEncoder {
    const [setPipeline, setBindGroup] = [pass.setPipeline.bind(pass), pass.setBindGroup.bind(pass)];
    let current: Traced;
    return Object.assign(pass, {
      setPipeline(pipeline: GPUComputePipeline) {
        current = traced.get(pipeline)!;
        setPipeline(pipeline);
      },
      // The runtime sets a bind group for each dispatch.
      setBindGroup(index: number, group: GPUBindGroup, offsets: number[]) {
        const buffer = rig.buffer(16 * (1 + MOST_ACCESSES));
        dispatches.push([current, buffer]);
        setBindGroup(index, group, offsets);
        setBindGroup(1, device.createBindGroup({ layout, entries: [{ binding: 0, resource: { buffer } }] }));
      },
    });
  }
  Object.assign(device, {
    createShaderModule(descriptor: GPUShaderModuleDescriptor) {
      const [code, about] = instrument(descriptor.code);
      const module = real.module({ ...descriptor, code });
      traced.set(module, about);
      return module;
    },
    createPipelineLayout: ({ bindGroupLayouts }: GPUPipelineLayoutDescriptor) =>
      real.layout({ bindGroupLayouts: [...bindGroupLayouts, layout] }),
    createComputePipeline(descriptor: GPUComputePipelineDescriptor) {
      const pipeline = real.pipeline(descriptor);
      traced.set(pipeline, traced.get(descriptor.compute.module)!);
      return pipeline;
    },
    createCommandEncoder() {
      const encoder = real.encoder();
      const begin = encoder.beginComputePass.bind(encoder);
      return Object.assign(encoder, { beginComputePass: () => tracePass(begin()) });
    },
  });
  return dispatches;
}

/** Takes over the device, which must not have subgroups, and gives a function that models a workload on it. */
export function createLineModel(device: GPUDevice): (workload: Workload) => Promise<Lines[]> {
  const rig = new Rig(device);
  const dispatches = traceDispatches(rig);
  return async (workload) => {
    const prepared = workload.prepare(rig, COUNT);
    await rig.time(prepared.work, 1);
    // By kernel and access, then by the lanes that made it together.
    const touched = new Map<string, Map<string, Set<number>>>();
    for (const [i, [{ kernel, accesses }, buffer]] of dispatches.splice(0).entries()) {
      const words = new Uint32Array(await rig.read(buffer));
      buffer.destroy();
      if (words[0] > MOST_ACCESSES) throw new RangeError(`${kernel} made over ${MOST_ACCESSES} accesses`);
      for (let at = 4; at <= 4 * words[0]; at += 4) {
        const [access, path, lanes, word] = words.subarray(at, at + 4);
        const [name, together] = [`${kernel},${accesses[access]}`, `${i} ${access} ${path} ${lanes}`];
        const groups = touched.get(name) ?? new Map<string, Set<number>>();
        const lines = groups.get(together) ?? new Set<number>();
        touched.set(name, groups.set(together, lines.add(Math.floor(word / LINE_WORDS))));
      }
    }
    prepared.destroy();
    return [...touched].map(([name, groups]) => {
      const [kernel, access] = name.split(',');
      const sizes = [...groups.values()].map(({ size }) => size);
      return {
        kernel,
        access,
        mean: sizes.reduce((sum, size) => sum + size) / sizes.length,
        most: Math.max(...sizes),
      };
    });
  };
}

export async function* modelLines(device: GPUDevice): Steps {
  const model = createLineModel(tunedFor(device, { hardware: true }));
  const caption =
    'Modelled, not timed: the 128-byte lines that 32 neighbouring lanes touch in one access, under hardware settings. Fewer is better.';
  const rows: Row[] = [];
  for (const [i, workload] of workloads.entries()) {
    for (const { kernel, access, mean, most } of await model(workload))
      rows.push({
        Operation: workload.name,
        Kernel: kernel,
        Access: access,
        Mean: mean.toFixed(1),
        Most: most,
      });
    yield { caption, rows, share: (i + 1) / workloads.length };
  }
}
