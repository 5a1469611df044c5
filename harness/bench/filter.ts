/** Whether a name matches a suite's filter, which is a pattern in either case. With no filter, every name does. */
export function matches(name: string, filter = ''): boolean {
  return new RegExp(filter, 'i').test(name);
}

/** The entries whose names match the filter. It throws if there are none, and lists the names. */
export function chosenOf<Value>(byName: Readonly<Record<string, Value>>, filter = ''): [string, Value][] {
  const chosen = Object.entries(byName).filter(([name]) => matches(name, filter));
  if (chosen.length > 0) return chosen;
  throw new Error(`Nothing matches "${filter}". Choose from: ${Object.keys(byName).join('; ')}`);
}
