import { requestAdapter } from '../../src/adapters/node.ts';
import { quietMesa } from '../../src/adapters/node/drivers.ts';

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
