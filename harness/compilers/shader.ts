/** A compute shader with one entry point. */
export interface Shader {
  /** The name of a mirror or a kernel. A kernel has many shaders, since its code depends on its arguments. */
  readonly name: string;
  /** For a kernel, the call that made this shader. */
  readonly operation?: string;
  readonly code: string;
  /** Whether it is what a device with subgroups gets, or one without. It is undefined if both do. */
  readonly subgroups?: boolean;
}
