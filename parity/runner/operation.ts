/** A check of a whole bulk operation, such as a cull, whose answer is not one function's result. */
export interface Operation {
  /** What reports and `--filter` call it. */
  readonly name: string;
  /** What must hold, for reports. */
  readonly rule: string;
  /** Why that much can be asked, and no more. */
  readonly reason: string;
  /**
   * Runs the operation on about `cases` elements drawn from `seed`. Gives a sentence for each thing that is
   * wrong, so none is a pass. Throwing is a failure too.
   */
  check(device: GPUDevice, seed: number, cases: number): Promise<readonly string[]>;
}

export function isOperation(value: unknown): value is Operation {
  return typeof value === 'object' && value !== null && 'rule' in value && 'check' in value;
}
