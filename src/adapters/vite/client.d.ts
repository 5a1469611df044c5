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
