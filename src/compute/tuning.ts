import { describe, mustBe } from '../core/describe.ts';
import { checkKeys, checkWhole } from '../core/options.ts';

/** How kernels divide their work. It changes speed, never results. */
export interface Tuning {
  /** A multiple of 8, within the device's limit. The default is 128, or 64 on a software adapter. */
  readonly workgroupSize: number;
  /** How many items each invocation of a cull tests, from 2 to 32. The default is 8, or 32 on a software adapter. */
  readonly elementsPerInvocation: number;
  /**
   * Whether neighbouring invocations take neighbouring items. If not, each takes a run of its own. The default is
   * `true`, except on a software adapter.
   */
  readonly striped: boolean;
  /** Whether to use subgroups, if the device has that feature. The default is `true`, except on a software adapter. */
  readonly subgroups: boolean;
}

/** A software adapter pays for each barrier, and more for subgroups. Hardware pays when neighbouring lanes read far apart. */
export const SOFTWARE: Tuning = {
  workgroupSize: 64,
  elementsPerInvocation: 32,
  striped: false,
  subgroups: false,
};
export const HARDWARE: Tuning = {
  workgroupSize: 128,
  elementsPerInvocation: 8,
  striped: true,
  subgroups: true,
};

/** Whether the adapter runs on the CPU. Not every implementation marks such an adapter as a fallback. */
export function isSoftware({ isFallbackAdapter, description, device }: GPUAdapterInfo): boolean {
  return isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|basic render/i.test(`${description} ${device}`);
}

export function resolveTuning(factory: string, device: GPUDevice, chosen: Partial<Tuning>): Tuning {
  checkKeys<object>(`${factory}: options`, chosen, Object.keys(HARDWARE));
  const defaults = isSoftware(device.adapterInfo) ? SOFTWARE : HARDWARE;
  const {
    workgroupSize = defaults.workgroupSize,
    elementsPerInvocation = defaults.elementsPerInvocation,
    striped = defaults.striped,
    subgroups = defaults.subgroups,
  } = chosen;
  for (const [name, value] of Object.entries({ striped, subgroups }))
    if (typeof value !== 'boolean')
      throw new TypeError(mustBe(`${factory}: ${name}`, value, 'true or false'));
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
      `${factory}: workgroupSize is ${describe(workgroupSize)}; it must be a multiple of 8, from 8 to ${most}`,
    );
  }
  checkWhole(`${factory}: elementsPerInvocation`, elementsPerInvocation, 2, 32);
  return {
    workgroupSize,
    elementsPerInvocation,
    striped,
    subgroups: subgroups && device.features.has('subgroups'),
  };
}
