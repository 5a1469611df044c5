import type { Command } from 'commander';
import type { Finding } from '../runner/built-ins.ts';
import { formatAdapter, formatCount } from '../report/terminal.ts';
import type { AdapterSummary } from '../runner/results.ts';
import { colors } from './colors.ts';
import { findAdapter, stack } from './gpu.ts';
import { formatTable } from './table.ts';

/** The limits that decide how the dispatcher splits its work. */
const LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxStorageBuffersPerShaderStage',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupStorageSize',
  'maxComputeWorkgroupsPerDimension',
] as const;

/** The optional features that matter to users of twinmath, and what goes without each. */
const WITHOUT: Readonly<Partial<Record<GPUFeatureName, string>>> = {
  'shader-f16':
    'shaders cannot use f16, so a struct with f16 fields will not compile. Packed halves still work',
  'timestamp-query': 'passes cannot be timed on the GPU',
};

interface Diagnosis {
  readonly stack: string;
  /** The first is the one that the rest describes, and that `parity` uses. */
  readonly adapters: readonly AdapterSummary[];
  readonly features: readonly string[];
  readonly limits: readonly { name: string; adapter: number; byDefault: number }[];
  readonly builtIns: readonly Finding[];
}

async function diagnose(): Promise<Diagnosis> {
  const [{ measureBuiltIns }, { summarizeAdapter }] = await Promise.all([
    import('../runner/built-ins.ts'),
    import('../runner/run.ts'),
  ]);
  const adapter = await findAdapter();
  const first = summarizeAdapter(adapter.info);
  // A software adapter is chosen only where there is no other.
  const second = first.software ? first : summarizeAdapter((await findAdapter('low-power')).info);
  const device = await adapter.requestDevice();
  try {
    return {
      stack,
      adapters: second.name === first.name ? [first] : [first, second],
      features: [...adapter.features].sort(),
      limits: LIMITS.map((name) => ({ name, adapter: adapter.limits[name], byDefault: device.limits[name] })),
      builtIns: await measureBuiltIns(device),
    };
  } finally {
    device.destroy();
  }
}

function formatDiagnosis({ adapters, features, limits, builtIns }: Diagnosis): string {
  const { bold, dim, yellow } = colors;
  return [
    [
      bold(`Adapters on ${stack}`),
      ...adapters.map(
        (adapter, i) =>
          `${formatAdapter(adapter)}${dim(i === 0 ? ', which parity uses' : ', for low power')}`,
      ),
      ...(adapters[0].software
        ? [yellow('It runs on the CPU: good for checking answers, but not for timing.')]
        : []),
      dim(`Features: ${features.join(', ') || 'none'}`),
      ...Object.entries(WITHOUT)
        .filter(([feature]) => !features.includes(feature))
        .map(([feature, loss]) => `It lacks ${feature}: ${loss}.`),
    ].join('\n'),
    formatTable(
      [
        ['Limit', 'adapter', 'default'].map(bold),
        ...limits.map(({ name, adapter, byDefault }) => [name, formatCount(adapter), formatCount(byDefault)]),
      ],
      [1, 2],
    ),
    formatTable([
      ['Built-in', 'on this adapter', 'with twinmath'].map(bold),
      ...builtIns.map(({ subject, builtIn, twinmath }) => [subject, builtIn, twinmath]),
    ]),
  ].join('\n\n');
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('show the adapter, its limits, and how far its built-in functions stray')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const diagnosis = await diagnose();
      console.log(json ? JSON.stringify(diagnosis) : formatDiagnosis(diagnosis));
    });
}
