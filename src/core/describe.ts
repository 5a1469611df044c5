/** What a value is, for an error message. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (value === null || value === undefined || typeof value === 'number' || typeof value === 'boolean')
    return String(value);
  if (typeof value !== 'object') return `a ${typeof value}`;
  const name = Object.prototype.toString.call(value).slice(8, -1);
  return `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}${'length' in value ? ` of length ${String(value.length)}` : ''}`;
}

/** The message for a bad argument: what it was, and what it must be. */
export function mustBe(label: string, value: unknown, wanted: string): string {
  return `${label} is ${describe(value)}; it must be ${wanted}`;
}
