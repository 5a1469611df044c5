declare module '*.wgsl' {
  /** The shader, linked with what it imports. */
  const code: string;
  export default code;
}

declare module '*.wesl' {
  /** The shader as WGSL, linked with what it imports. */
  const code: string;
  export default code;
}

// TypeScript cannot read the names in a shader, so each import from these is untyped. It is a `CompiledFunction`.
declare module '*.wgsl?cpu';
declare module '*.wesl?cpu';
declare module '*.wgsl?cpu&f32';
declare module '*.wesl?cpu&f32';
