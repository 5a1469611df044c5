import type { Evaluator } from '../layout/source/evaluator.ts';

/** A piece of shader code: one WGSL function, struct or constant, and the snippets that it refers to. */
export interface Snippet {
  /** The name that it declares. */
  readonly name: string;
  /** Its WGSL source, without that of its dependencies. */
  readonly code: string;
  /** The snippets whose names its code uses. */
  readonly dependencies: readonly Snippet[];
  /**
   * Keeps the names of linked snippets apart. Only those from `defineSnippet` need that, so they bring it
   * along, and a program without them does not ship it.
   */
  readonly resolve?: (all: readonly Snippet[], prefix: string, outside: readonly string[]) => Snippet[];
  /** Works out the constant expressions in its types. It comes along in the same way. */
  readonly evaluator?: Evaluator;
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
export function withDependencies(snippets: readonly Snippet[]): Snippet[] {
  const byName = new Map<string, Snippet>();
  const visit = (snippet: Snippet): void => {
    if (byName.get(snippet.name) === snippet) return;
    snippet.dependencies.forEach(visit);
    if ((byName.get(snippet.name) ?? snippet).code !== snippet.code)
      throw new Error(`Two different snippets are named ${snippet.name}`);
    byName.set(snippet.name, snippet);
  };
  snippets.forEach(visit);
  return [...byName.values()];
}

/** The same, ready to share a module with each other and with code that declares the names in `outside`. */
export function closureOf(snippets: readonly Snippet[], outside: readonly string[] = []): Snippet[] {
  const all = withDependencies(snippets);
  return all.find((snippet) => snippet.resolve)?.resolve!(all, '', outside) ?? all;
}
