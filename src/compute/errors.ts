const ERROR_FILTERS: readonly GPUErrorFilter[] = ['validation', 'internal', 'out-of-memory'];

/** The result of `work`, and the first error that it causes on the device. Running out of memory comes first, since it causes the others. */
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
