import { requestAdapter } from '../../src/adapters/node.ts';
import { quietMesa } from '../../src/adapters/node/drivers.ts';
import { messageOf } from '../report/text.ts';

/** Deno has WebGPU built in, with another compiler than Dawn's. */
export const stack: 'Deno' | 'Dawn' = 'Deno' in globalThis ? 'Deno' : 'Dawn';

/** An adapter on this runtime's stack. It rejects, saying what to install, when there is none. */
export async function findAdapter(
  powerPreference: GPUPowerPreference = 'high-performance',
): Promise<GPUAdapter> {
  if (stack === 'Dawn') return requestAdapter({ powerPreference });
  Object.assign(process.env, quietMesa());
  const adapter = await navigator.gpu.requestAdapter({ powerPreference });
  if (adapter) return adapter;
  throw new Error(
    'No WebGPU adapter: Deno needs a GPU driver, or lavapipe. On Debian: "apt install libvulkan1 mesa-vulkan-drivers".',
  );
}

/** What a whole kernel may need beyond a default device. */
const KERNEL_FEATURES = [
  'subgroups',
  'float32-filterable',
  'bgra8unorm-storage',
  'texture-formats-tier1',
] as const;
const KERNEL_LIMITS = [
  'maxBindGroups',
  'maxStorageBuffersPerShaderStage',
  'maxStorageTexturesPerShaderStage',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
  'maxComputeWorkgroupSizeY',
] as const;

/** A device with f16 if the adapter has it. The worst-case side can do without one. */
export async function findDevice(hasKernels: boolean, worstCase = false): Promise<GPUDevice | null> {
  let adapter: GPUAdapter;
  try {
    adapter = await findAdapter();
  } catch (error) {
    if (!worstCase) throw error;
    console.error(`${messageOf(error)}\nOnly the worst-case side will run.`);
    return null;
  }
  const features = ['shader-f16', ...(hasKernels ? KERNEL_FEATURES : [])] as const;
  return adapter.requestDevice({
    requiredFeatures: features.filter((feature) => adapter.features.has(feature)),
    requiredLimits: Object.fromEntries(
      (hasKernels ? KERNEL_LIMITS : []).map((limit) => [limit, adapter.limits[limit]]),
    ),
  });
}
