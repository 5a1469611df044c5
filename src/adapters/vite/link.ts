// Links one shader with WESL, and places whatever is wrong in the user's own files.

import {
  bindIdents,
  type BindResults,
  type Conditions,
  type DeclIdent,
  findAllRootDecls,
  type LinkBindings,
  linkRegistry,
  type ManglerFn,
  minimallyMangledName,
  resolveModulePath,
  type Scope,
  type SrcMap,
  type SrcModule,
  stdWgsl,
  type UnboundRef,
  type WeslAST,
  WeslParseError,
} from 'wesl/core';
import { didYouMean } from '../../core/spelling.ts';
import { checkUniforms } from '../../layout/source/bindings.ts';
import { NOT_UTF_8 } from '../../layout/source/cursor.ts';
import { LIBRARY, type ShaderModules } from './modules.ts';

export interface Problem {
  readonly file: string;
  /** The text of the file, and a place in it. */
  readonly text: string;
  readonly offset: number;
  readonly cause: string;
}

export interface Linked {
  readonly code: string;
  /** Where each part of the code came from, unless the link failed. */
  readonly map?: SrcMap;
  readonly errors: readonly Problem[];
  readonly warnings: readonly Problem[];
}

function problemAt({ debugFilePath, src }: SrcModule, offset: number, cause: string): Problem {
  return { file: debugFilePath, text: src, offset, cause };
}

function localsIn({ contents }: Scope): string[] {
  return contents.flatMap((item) => {
    if (item.kind === 'ref') return [];
    if (item.kind === 'decl') return item.isGlobal ? [] : [item.originalName];
    return localsIn(item);
  });
}

/**
 * An imported declaration keeps its name unless that would change the meaning. WESL's own choice may hide a
 * built-in, or be hidden by a local where the source had an alias or a path, as in `x * lib::x`.
 */
function manglerFor({ refersTo }: LinkBindings): ManglerFn {
  const locals = new Map<WeslAST, Set<string>>();
  const hidden = new Set<DeclIdent>();
  for (const [{ ast, originalName }, target] of refersTo) {
    if (!locals.has(ast)) locals.set(ast, new Set(localsIn(ast.rootScope)));
    if (target !== 'std' && originalName !== target.originalName && locals.get(ast)!.has(target.originalName))
      hidden.add(target);
  }
  const everyLocal = [...locals.values()].flatMap((names) => [...names]);
  return (declaration, _module, _proposed, taken) => {
    const name = declaration.originalName;
    if (!stdWgsl(name) && !hidden.has(declaration) && !taken.has(name)) return name;
    return minimallyMangledName(`${name}_`, new Set([...taken, ...everyLocal]));
  };
}

function namesIn({ rootScope }: WeslAST): string[] {
  return findAllRootDecls(rootScope).map(({ originalName }) => originalName);
}

function suggestion(name: string, known: readonly string[]): string {
  const visible = known.filter((other) => other !== name && !other.startsWith('_'));
  const sentence = didYouMean(name, visible);
  return sentence && `.${sentence}`;
}

function explainUnbound({ path, srcModule }: UnboundRef, modules: ShaderModules): string {
  const name = path.at(-1)!;
  if (path.length === 1) {
    const ours = namesIn(modules.resolveModule(LIBRARY)!);
    if (ours.includes(name)) return `${name} is not imported. Add "import ${LIBRARY}::${name};"`;
    const own = namesIn(modules.resolveModule(srcModule.modulePath)!);
    return `${name} is not declared${suggestion(name, [...own, ...ours])}`;
  }
  const written = path.slice(0, -1).join('::');
  const modulePath = resolveModulePath(path, srcModule.modulePath.split('::')).slice(0, -1).join('::');
  const module = modules.resolveModule(modulePath);
  if (module) return `${written} has no ${name}${suggestion(name, namesIn(module))}`;
  const files = modules.candidates(modulePath);
  return files.length > 0
    ? `there is no module ${written}; looked for ${files.join(' and ')}`
    : `there is no module ${written}. Write ${LIBRARY}::${name} for a function of ours, super::file::${name} for one in a file beside this one, or package::folder::file::${name} from the root`;
}

/** The shader's own names are kept, so one such as `step` would replace the built-in in imported code too. */
function hiddenBuiltIns({ entry }: ShaderModules, { refersTo, rootDecls }: LinkBindings): Problem[] {
  const users = new Map<string, string>();
  for (const [{ originalName, ast }, target] of refersTo)
    if (target === 'std') users.set(originalName, ast.srcModule.modulePath);
  return rootDecls.get(entry.rootScope)!.flatMap(({ originalName: name, declElem }) => {
    if (!users.has(name)) return [];
    const cause = `${name} hides the WGSL built-in that the code imported from ${users.get(name)} needs; rename it`;
    return [problemAt(entry.srcModule, declElem!.start, cause)];
  });
}

/** What each name refers to, or the syntax errors of the first module that has any. */
function bind(modules: ShaderModules, conditions: Conditions): BindResults | WeslParseError {
  try {
    return bindIdents({ rootAst: modules.entry, resolver: modules, conditions, accumulateUnbound: true });
  } catch (error) {
    if (error instanceof WeslParseError) return error;
    throw error;
  }
}

/** Where a line of the linked code came from. A fault in a struct of ours is laid on the uniform that holds it. */
function placeUniformProblem(map: SrcMap, line: number, cause: string): Problem {
  const code = map.dest.text;
  const lines = code.split('\n', line);
  const last = lines[line - 1];
  const head = cause.slice(0, cause.indexOf(':') + 1);
  let from = map.destToSrc(lines.join('\n').length - last.trimStart().length);
  if (from.src.path === LIBRARY || last.includes(head))
    from = map.destToSrc(code.indexOf(head) + 'var<uniform> '.length);
  return { file: from.src.path!, text: from.src.text, offset: from.position, cause };
}

export function linkShader(modules: ShaderModules, conditions: Conditions): Linked {
  const bound = bind(modules, conditions);
  const warnings: Problem[] = [];
  if (bound instanceof WeslParseError) {
    // WESL would only call the first character of a file in UTF-16 an invalid token.
    const nul = bound.src.src.indexOf('\0');
    const faults = nul < 0 ? bound.diagnostics : [{ start: nul, message: NOT_UTF_8 }];
    const errors = faults.map(({ start, message }) => problemAt(bound.src, start, message));
    return { code: '', errors, warnings };
  }
  const { unbound = [], bindings } = bound;
  const errors = [
    ...unbound.map((name) => problemAt(name.srcModule, name.start, explainUnbound(name, modules))),
    ...hiddenBuiltIns(modules, bindings),
  ];
  if (errors.length > 0) return { code: '', errors, warnings };
  const rootModuleName = modules.entry.srcModule.modulePath;
  const map = linkRegistry({ resolver: modules, rootModuleName, conditions, mangler: manglerFor(bindings) });
  for (const { kind, line, cause } of checkUniforms(map.dest.text)) {
    if (kind === 'unportable') errors.push(placeUniformProblem(map, line, cause));
    else warnings.push(placeUniformProblem(map, line, `${cause}, so its layout was not checked`));
  }
  return { code: map.dest.text, map, errors, warnings };
}
