import { existsSync } from 'node:fs';

/** Where Chromium and Chrome keep SwiftShader, the software Vulkan driver that Dawn accepts. */
const SOFTWARE_DRIVERS = [
  '/usr/lib/chromium',
  '/usr/lib/chromium-browser',
  '/usr/lib64/chromium-browser',
  '/snap/chromium/current/usr/lib/chromium-browser',
  '/opt/google/chrome',
].map((folder) => `${folder}/vk_swiftshader_icd.json`);

/** Node crashes if a GPU object is collected while one of its devices lives. */
const instances: GPU[] = [];

async function loadDawn(): Promise<{ create(options: string[]): GPU }> {
  try {
    return await import('webgpu');
  } catch (cause) {
    throw new Error(
      `Could not load Dawn, which gives Node WebGPU. Install it with "npm install webgpu". (${String(cause)})`,
      { cause },
    );
  }
}

async function findAdapter(options: GPURequestAdapterOptions): Promise<GPUAdapter | null> {
  // An instance reads the driver variables once, so each attempt needs a new one.
  const gpu = (await loadDawn()).create([]);
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance', ...options });
  if (adapter) instances.push(gpu);
  return adapter;
}

/**
 * Dawn's best hardware adapter, else one on a software driver. If `VK_DRIVER_FILES` or `VK_ICD_FILENAMES`
 * is set, only that driver is tried. It rejects, saying what to install, when there is none.
 */
export async function requestAdapter(options: GPURequestAdapterOptions = {}): Promise<GPUAdapter> {
  let adapter = await findAdapter(options);
  const chosen = process.env.VK_DRIVER_FILES ?? process.env.VK_ICD_FILENAMES;
  if (!adapter && chosen !== undefined) {
    throw new Error(
      `No WebGPU adapter on the Vulkan driver that the environment names (${chosen}). Unset VK_DRIVER_FILES and VK_ICD_FILENAMES to search for one.`,
    );
  }
  for (const driver of SOFTWARE_DRIVERS) {
    if (adapter || !existsSync(driver)) continue;
    process.env.VK_ICD_FILENAMES = driver;
    adapter = await findAdapter(options);
    // Left set, it would bind child processes to this driver too.
    delete process.env.VK_ICD_FILENAMES;
  }
  if (adapter) return adapter;
  throw new Error(
    process.platform === 'linux'
      ? 'No WebGPU adapter: found neither a GPU with a Vulkan driver nor SwiftShader. Install the Vulkan loader with your GPU\'s driver, or with Chromium or Chrome, which bring SwiftShader. On Debian: "apt install libvulkan1 chromium".'
      : 'No WebGPU adapter: Dawn needs a GPU with a current Metal or Direct3D 12 driver.',
  );
}

/** A device on the adapter that {@link requestAdapter} finds. */
export async function requestDevice(descriptor?: GPUDeviceDescriptor): Promise<GPUDevice> {
  return (await requestAdapter()).requestDevice(descriptor);
}
