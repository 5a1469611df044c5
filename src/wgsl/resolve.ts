// Keeps the names in users' snippets apart. WGSL has one scope for a whole module, so a helper would otherwise
// collide with another of its name, or replace the built-in of that name in everyone's code.

import { declaredNames, tokenize } from '../core/tokens.ts';
import { isBuiltIn } from './built-ins.ts';
import { referencesTo, rename } from './rename.ts';
import { withDependencies, type Snippet } from './snippet.ts';

/** Overrides and entry points, which a pipeline asks for by name, so that they cannot be renamed. */
function pipelineNames(code: string): string[] {
  let isEntry = false;
  return tokenize(code).flatMap(({ text }, i, tokens) => {
    isEntry ||= tokens[i - 1]?.text === '@' && /^(vertex|fragment|compute)$/.test(text);
    if (text !== 'override' && !(isEntry && text === 'fn')) return [];
    isEntry = false;
    return tokens[i + 1]?.text ?? [];
  });
}

/** Whether the code refers to a name for which it has no parameter or local of its own. */
function usesFreely(code: string, name: string): boolean {
  const tokens = tokenize(code);
  const starts = new Set(referencesTo(code, new Set([name])).map(({ start }) => start));
  const uses = tokens.flatMap(({ start }, i) =>
    starts.has(start) ? { before: tokens[i - 1]?.text, after: tokens[i + 1]?.text } : [],
  );
  return (
    uses.some(({ after }) => after === '(') ||
    (uses.length > 0 && !uses.some(({ before, after }) => after === ':' || /^(let|var|const)$/.test(before)))
  );
}

/** For each snippet, by name, what each of its declarations is called in the linked code. */
function chooseNames(
  all: readonly Snippet[],
  prefix: string,
  outside: readonly string[],
): Map<string, Map<string, string>> {
  const declared = all.map(({ name, code, resolve }) => new Set(resolve ? declaredNames(code) : [name]));
  const claims = new Map<string, number>();
  for (const name of [...outside, ...declared.flatMap((names) => [...names])])
    claims.set(name, (claims.get(name) ?? 0) + 1);
  const words = new Set(all.flatMap(({ code }) => code.match(/\p{XID_Continue}+/gu) ?? []));

  const choose = ({ name: owner, code }: Snippet, name: string): string => {
    if (name === owner) return prefix + name;
    const isShared = claims.get(name)! > 1;
    if (pipelineNames(code).includes(name)) {
      if (!isShared) return name;
      throw new Error(
        `${name} is declared in ${owner} and elsewhere; pipelines know it by that name, so rename one of them`,
      );
    }
    if (!isShared && !isBuiltIn(name)) return prefix + name;
    let fresh = `${owner}_${name}`;
    while (words.has(prefix + fresh) || claims.has(fresh)) fresh += '_';
    claims.set(fresh, 1);
    return prefix + fresh;
  };
  return new Map(
    all.map((snippet, i) => [
      snippet.name,
      new Map([...declared[i]].map((name) => [name, choose(snippet, name)])),
    ]),
  );
}

/**
 * The snippets, with `prefix` before their names, and with another name for each helper that is named like a
 * built-in, another declaration or one of `outside`. Lines stay where they are.
 */
export function resolve(all: readonly Snippet[], prefix: string, outside: readonly string[]): Snippet[] {
  const chosen = chooseNames(all, prefix, outside);
  const everyName = [...chosen.values()].flatMap((names) => [...names]);
  const kept = everyName.filter(([name, linked]) => linked === prefix + name && !isBuiltIn(name));
  const hiding = everyName.filter(([, linked]) => isBuiltIn(linked));
  return all.map((snippet) => {
    // A user's snippet may also name what is only linked beside it. Its dependencies come before that, and
    // its own declarations before those.
    const visible = snippet.resolve ? withDependencies([snippet]) : [...snippet.dependencies, snippet];
    const names = new Map([
      ...(snippet.resolve ? kept : []),
      ...visible.flatMap(({ name }) => [...chosen.get(name)!]),
      ...snippet.dependencies.map(({ name }) => [name, prefix + name] as const),
      ...chosen.get(snippet.name)!,
    ]);
    for (const [, name] of hiding) {
      if (!names.has(name) && usesFreely(snippet.code, name))
        throw new Error(`${name} hides the WGSL built-in that ${snippet.name} needs; rename it`);
    }
    return { ...snippet, code: rename(snippet.code, names) };
  });
}
