// The GPUs that shaders are compiled for: how Mesa is made to see each one, and how its compiler's listing is read.

/** What a compiler says of one shader. The counts are static: a loop counts once, and so does each side of a branch. */
export interface Figures {
  readonly instructions: number;
  /** The instructions that work on a value for each lane. */
  readonly vector?: number;
  /** Of 32 bits, for each lane. */
  readonly registers?: number;
  /** How many groups of lanes fit a core at once. More of them hide more of the wait for memory. */
  readonly waves?: number;
  /** The values that did not fit the registers. */
  readonly spills: number;
  /** The bytes of memory that a wave takes for spills, and for arrays that it reads at a computed index. */
  readonly scratch?: number;
  /** The instructions that read a buffer or a texture. */
  readonly loads?: number;
  /** The places where a wave stops until all its loads have arrived. */
  readonly waits?: number;
}

export type TargetName = 'RDNA2' | 'GCN4' | 'Adreno' | 'Mali';

export interface Target {
  readonly name: TargetName;
  readonly chip: string;
  /** What Mesa calls its Vulkan driver, and the shim that stands in for its card. */
  readonly driver: string;
  readonly shim: string;
  /** They choose the chip, and have the compiler print its listing. */
  readonly variables: Readonly<Record<string, string>>;
  readonly subgroups: boolean;
  /** It throws if the listing lacks a figure. */
  read(listing: string): Figures;
}

function figure(listing: string, pattern: RegExp): number {
  const found = pattern.exec(listing);
  if (!found) throw new Error(`the compiler's listing has no line like ${pattern}`);
  return Number(found[1]);
}

function occurrences(listing: string, pattern: RegExp): number {
  return listing.match(pattern)?.length ?? 0;
}

function readAmd(listing: string): Figures {
  const statistic = (name: string): number => figure(listing, new RegExp(`^${name}: (\\d+)$`, 'm'));
  return {
    instructions: statistic('Instructions'),
    vector: statistic('VALU'),
    registers: statistic('VGPRs'),
    waves: statistic('Subgroups per SIMD'),
    spills: statistic('Spilled VGPRs') + statistic('Spilled SGPRs'),
    scratch: statistic('Scratch size'),
    loads: occurrences(listing, /\t(buffer|global|flat|image)_load/g),
    waits: occurrences(listing, /s_waitcnt vmcnt\(0\)/g),
  };
}

function readAdreno(listing: string): Figures {
  const native = listing.slice(listing.lastIndexOf('Native code'));
  return {
    instructions: figure(native, /(\d+) non-nops/),
    // A full register holds a vec4.
    registers: 4 * figure(native, /(\d+) full,/),
    // These are the stores to a lane's private memory, which also holds any large array.
    spills: occurrences(native, /\bstp\./g),
    loads: occurrences(native, /\b(ldib|ldg|isam)\b/g),
  };
}

function readMali(listing: string): Figures {
  return {
    instructions: figure(listing, /(\d+) inst,/),
    waves: figure(listing, /(\d+) threads,/),
    spills: figure(listing, /(\d+):\d+ spills:fills/),
  };
}

function amd(name: TargetName, chip: string): Target {
  const variables = { AMDGPU_GPU_ID: chip, RADV_DEBUG: 'nocache,cs,asm,shaderstats' };
  return { name, chip, driver: 'radeon', shim: 'amdgpu', variables, subgroups: true, read: readAmd };
}

export const TARGETS: readonly Target[] = [
  amd('RDNA2', 'navi21'),
  amd('GCN4', 'polaris10'),
  {
    name: 'Adreno',
    chip: 'A660',
    driver: 'freedreno',
    shim: 'freedreno',
    variables: { FD_GPU_ID: '660', IR3_SHADER_DEBUG: 'nocache,cs' },
    subgroups: true,
    read: readAdreno,
  },
  {
    name: 'Mali',
    chip: 'G610',
    driver: 'panfrost',
    shim: 'panfrost',
    // Mesa offers this driver only on request, since it is experimental.
    variables: { PAN_GPU_ID: 'a867', PAN_I_WANT_A_BROKEN_VULKAN_DRIVER: '1', BIFROST_MESA_DEBUG: 'shaderdb' },
    subgroups: false,
    read: readMali,
  },
];
