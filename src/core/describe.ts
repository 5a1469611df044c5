interface Described {
  readonly length?: unknown;
  readonly constructor?: { readonly name?: string };
  readonly [Symbol.toStringTag]?: string;
}

/** What a value is, for an error message. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (value === null || value === undefined || typeof value === 'number' || typeof value === 'boolean')
    return `${value}`;
  if (typeof value !== 'object') return `a ${typeof value}`;
  // The `length` of three.js's vectors is a method, and an object may have no class or one with no name.
  const { length, constructor, [Symbol.toStringTag]: tag } = value as Described;
  const name = tag || constructor?.name || 'Object';
  return `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}${typeof length === 'number' ? ` of length ${length}` : ''}`;
}

/** The message for a bad argument: what it was, and what it must be. */
export function mustBe(label: string, value: unknown, wanted: string): string {
  return `${label} is ${describe(value)}; it must be ${wanted}`;
}

/** A label such as `vec3Add: a` without its function, for a message that has named that already. */
export function argumentOf(label: string): string {
  return label.replace(/.*: /, '');
}
