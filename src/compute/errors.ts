const ERROR_FILTERS: readonly GPUErrorFilter[] = ['validation', 'internal', 'out-of-memory'];

/**
 * The result of `work`, and an error that it causes on the device, if there is any. Running out of memory causes the
 * other kinds of error, so it is reported before them.
 */
export function catchErrors<Result>(
  device: GPUDevice,
  work: () => Result,
): [Result, Promise<GPUError | undefined>] {
  let result: Result;
  let errors: Promise<(GPUError | null)[]>;
  for (const filter of ERROR_FILTERS) device.pushErrorScope(filter);
  try {
    result = work();
  } finally {
    // If a scope cannot be popped the device is gone, which `lost` reports.
    errors = Promise.all(ERROR_FILTERS.map(() => device.popErrorScope().catch(() => null)));
  }
  return [result, errors.then((found) => found.find((error) => error !== null))];
}
