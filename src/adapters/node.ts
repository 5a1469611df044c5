import { checkKeys } from '../core/options.ts';
import { loadDawn } from './node/dawn.ts';
import {
  besideSystemDrivers,
  type Environment,
  quietMesa,
  swiftShaderDrivers,
  withEnvironment,
} from './node/drivers.ts';

/** Node crashes if a GPU object is collected while one of its devices lives. */
const instances: GPU[] = [];

/**
 * Has Dawn clear workgroup memory with a loop in the shader. SwiftShader's own way takes ten seconds to compile for
 * the 12 KiB of a sort's tile, where the loop takes under one.
 */
const CLEAR_IN_SHADER = 'disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension';

/** An instance reads its flags and the driver variables once, so each attempt needs a new one. */
async function askDawn(
  options: GPURequestAdapterOptions,
  variables: Environment = {},
  flags: string[] = [],
): Promise<GPUAdapter | null> {
  const dawn = await loadDawn();
  // Dawn looks for devices during the call, before its promise settles.
  const [gpu, request] = withEnvironment({ ...quietMesa(), ...variables }, () => {
    const instance = dawn.create(flags);
    return [instance, instance.requestAdapter({ powerPreference: 'high-performance', ...options })] as const;
  });
  const adapter = await request;
  if (adapter?.info.isFallbackAdapter && !flags.includes(CLEAR_IN_SHADER))
    return askDawn(options, variables, [...flags, CLEAR_IN_SHADER]);
  if (adapter) instances.push(gpu);
  return adapter;
}

/** The best of the system's GPUs and SwiftShader. */
async function askBeside(swiftShader: string, options: GPURequestAdapterOptions): Promise<GPUAdapter | null> {
  const variables = besideSystemDrivers(swiftShader);
  const best = await askDawn(options, variables);
  if (!best?.info.isFallbackAdapter) return best;
  // Dawn ranks a virtual GPU below software. Its only way to list adapters is to be asked for one that is not there.
  const list = await askDawn(options, variables, ['adapter=?']).then(() => '', String);
  const gpuName = /name: '((?!SwiftShader).+)'/.exec(list)?.[1];
  return gpuName ? askDawn(options, variables, [`adapter=${gpuName}`]) : best;
}

async function findAdapter(options: GPURequestAdapterOptions): Promise<GPUAdapter> {
  const chosen = process.env.VK_DRIVER_FILES ?? process.env.VK_ICD_FILENAMES;
  const drivers = chosen === undefined ? swiftShaderDrivers() : [];
  let adapter = await (drivers.length > 0 ? askBeside(drivers[0], options) : askDawn(options));
  // Vulkan loaders before 1.3.207 can only replace the system's drivers, not add to them.
  for (const driver of drivers) adapter ??= await askDawn(options, { VK_ICD_FILENAMES: driver });
  // Dawn may accept this system's lavapipe.
  if (drivers.length > 0) adapter ??= await askDawn(options);
  if (adapter) return adapter;
  if (chosen !== undefined) {
    throw new Error(
      `No WebGPU adapter on the Vulkan driver that the environment names (${chosen}). Unset VK_DRIVER_FILES and VK_ICD_FILENAMES to search for one.`,
    );
  }
  throw new Error(
    process.platform === 'linux'
      ? 'No WebGPU adapter: found neither a GPU with a Vulkan driver nor SwiftShader. Install the Vulkan loader with your GPU\'s driver, or with Chromium or Chrome, which bring SwiftShader. On Debian: "apt install libvulkan1 chromium".'
      : 'No WebGPU adapter: Dawn needs a GPU with a current Metal or Direct3D 12 driver.',
  );
}

/** Dawn's own error gives a missing feature as a number. */
function nameMissingFeatures(adapter: GPUAdapter): GPUAdapter {
  const request = adapter.requestDevice.bind(adapter);
  const value = async (descriptor?: GPUDeviceDescriptor): Promise<GPUDevice> => {
    checkKeys('requestDevice: descriptor', descriptor, [
      'label',
      'requiredFeatures',
      'requiredLimits',
      'defaultQueue',
    ]);
    checkKeys('requestDevice: defaultQueue', descriptor?.defaultQueue, ['label']);
    const requiredFeatures = [...(descriptor?.requiredFeatures ?? [])];
    const missing = requiredFeatures.filter((feature) => !adapter.features.has(feature));
    if (missing.length === 0) return request({ ...descriptor, requiredFeatures });
    throw new TypeError(
      `requiredFeatures has ${missing.map((feature) => `"${feature}"`).join(' and ')}, which the adapter (${adapter.info.description}) lacks. Its features are: ${[...adapter.features].sort().join(', ') || 'none'}.`,
    );
  };
  return Object.defineProperty(adapter, 'requestDevice', { value, writable: true, configurable: true });
}

/**
 * A WebGPU adapter for Node: Dawn's best hardware adapter, or else one on a software driver. If `VK_DRIVER_FILES` or
 * `VK_ICD_FILENAMES` is set, only that driver is tried. It rejects, saying what to install, when there is none.
 */
export async function requestAdapter(options: GPURequestAdapterOptions = {}): Promise<GPUAdapter> {
  checkKeys<object>('requestAdapter: options', options, [
    'featureLevel',
    'powerPreference',
    'forceFallbackAdapter',
    'xrCompatible',
  ]);
  return nameMissingFeatures(await findAdapter(options));
}

/**
 * A WebGPU device for Node, on the adapter that {@link requestAdapter} finds. It rejects with the name of a required
 * feature that is missing.
 */
export async function requestDevice(descriptor?: GPUDeviceDescriptor): Promise<GPUDevice> {
  return (await requestAdapter()).requestDevice(descriptor);
}
