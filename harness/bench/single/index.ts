import { fastest } from '../race.ts';
import { figure, printTable, versus } from '../table.ts';
import type { Workload } from './contenders.ts';
import { runAlone } from './loop.ts';

const ALL_PEERS = ['gl-matrix', 'wgpu-matrix', 'mathcat', 'three'];

function measure(workload: Workload): Record<string, Record<string, number>> {
  return runAlone('workload.ts', [workload]);
}

function compare(name: string, times: Record<string, number>, peers: readonly string[]): string {
  const [peer, time] = fastest(times, peers);
  return `${versus(time / times.twinmath, name === 'mat4InverseAffine' ? 1.5 : 0.9)} ${peer}`;
}

export default function run(): Promise<void> {
  const [f32, plain, mixed] = (['f32', 'plain', 'mixed'] as const).map(measure);
  const names = Object.keys(f32);
  printTable(
    'Single calls with out: ns, and times faster than the best peer. mathcat and three.js store doubles.',
    names.map((name) => ({
      Function: name,
      'Plain matrices, ns': figure(plain[name].twinmath),
      'Against all peers': compare(name, plain[name], ALL_PEERS),
      'Float32Array matrices, ns': figure(f32[name].twinmath),
      'Against Float32Array peers': compare(name, f32[name], ['gl-matrix', 'wgpu-matrix']),
      'Against all': compare(name, f32[name], ALL_PEERS),
    })),
  );
  printTable(
    'The same with Float32Array, Float64Array and plain arrays mixed in every argument, ns',
    names.map((name) => {
      const { three: _, ...times } = mixed[name];
      return {
        Function: name,
        ...Object.fromEntries(Object.entries(times).map(([library, time]) => [library, figure(time)])),
      };
    }),
  );
  return Promise.resolve();
}
