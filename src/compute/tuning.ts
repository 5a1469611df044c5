import { describe } from '../core/describe.ts';
import { checkKeys, checkWhole } from '../core/options.ts';

/** How kernels divide their work. It changes speed, never results. */
export interface Tuning {
  /** A multiple of 8, within the device's limit. */
  readonly workgroupSize: number;
  /** How many items each invocation of a cull tests, from 2 to 32. */
  readonly elementsPerInvocation: number;
}

/** A software adapter pays for each barrier. Hardware pays when neighbouring lanes read far apart. */
const SOFTWARE: Tuning = { workgroupSize: 64, elementsPerInvocation: 32 };
const HARDWARE: Tuning = { workgroupSize: 128, elementsPerInvocation: 8 };

/** Whether the adapter runs on the CPU. Not every implementation marks such an adapter as a fallback. */
export function isSoftware({ isFallbackAdapter, description, device }: GPUAdapterInfo): boolean {
  return isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|basic render/i.test(`${description} ${device}`);
}

export function resolveTuning(device: GPUDevice, chosen: Partial<Tuning>): Tuning {
  checkKeys('createCompute: options', chosen, ['workgroupSize', 'elementsPerInvocation']);
  const defaults = isSoftware(device.adapterInfo) ? SOFTWARE : HARDWARE;
  const { workgroupSize = defaults.workgroupSize, elementsPerInvocation = defaults.elementsPerInvocation } =
    chosen;
  const most = Math.min(
    device.limits.maxComputeInvocationsPerWorkgroup,
    device.limits.maxComputeWorkgroupSizeX,
  );
  if (
    !Number.isInteger(workgroupSize) ||
    workgroupSize % 8 !== 0 ||
    workgroupSize < 8 ||
    workgroupSize > most
  ) {
    throw new RangeError(
      `createCompute: workgroupSize is ${describe(workgroupSize)}; it must be a multiple of 8, from 8 to ${most}`,
    );
  }
  checkWhole('createCompute: elementsPerInvocation', elementsPerInvocation, 2, 32);
  return { workgroupSize, elementsPerInvocation };
}
