/** One WGSL declaration, and those that it refers to. */
export interface Snippet {
  readonly name: string;
  readonly code: string;
  readonly dependencies: readonly Snippet[];
}

/** A snippet that declares a function, typed by the arrays that `map` takes and gives for it. */
export interface FunctionSnippet<
  Args extends readonly unknown[] = readonly unknown[],
  Result = unknown,
> extends Snippet {
  /** Never set. It carries the types. */
  readonly types?: { readonly args: Args; readonly result: Result };
}

export function isSnippet(value: unknown): value is Snippet {
  return typeof value === 'object' && value !== null && 'code' in value && 'dependencies' in value;
}

/** The snippets and all that they depend on, each once, dependencies first. */
export function closureOf(snippets: readonly Snippet[]): Snippet[] {
  const byName = new Map<string, Snippet>();
  const visit = (snippet: Snippet): void => {
    const known = byName.get(snippet.name);
    if (known?.code === snippet.code) return;
    snippet.dependencies.forEach(visit);
    if (byName.has(snippet.name)) throw new Error(`Two different snippets are named ${snippet.name}`);
    byName.set(snippet.name, snippet);
  };
  snippets.forEach(visit);
  return [...byName.values()];
}
