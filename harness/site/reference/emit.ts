import { posix } from 'node:path';
import { parseSync } from 'vite';
import { emit, read } from '../../build/generate/files.ts';
import { type MathExport, readExports } from '../../build/generate/read-math.ts';
import type { Declaration } from '../../build/generate/read-shaders.ts';
import type { Entry } from './entry.ts';
import { readableSignature } from './signature.ts';

/** The entries that have names of their own, beside the forms of the math functions. */
const MODULES: Readonly<Record<string, string>> = {
  'twinmath/wgsl': 'src/wgsl/index.ts',
  'twinmath/bulk': 'src/entries/bulk.ts',
  'twinmath/compute': 'src/entries/compute.ts',
  'twinmath/layout': 'src/layout/index.ts',
  'twinmath/node': 'src/adapters/node.ts',
};

/** The hand-written declarations that a file exports, its own and those that it passes on. */
function exportsOf(path: string): MathExport[] {
  if (path.includes('.generated.') && !path.startsWith('src/entries/')) return [];
  const folder = posix.dirname(path);
  const passedOn = parseSync(path, read(path)).program.body.flatMap((statement) => {
    if (statement.type === 'ExportAllDeclaration')
      return exportsOf(posix.join(folder, statement.source.value));
    if (statement.type !== 'ExportNamedDeclaration' || !statement.source) return [];
    const names = statement.specifiers.map(({ exported }) => Reflect.get(exported, 'name'));
    return exportsOf(posix.join(folder, statement.source.value)).filter(({ name }) => names.includes(name));
  });
  return [...readExports(folder, posix.basename(path)), ...passedOn];
}

function paragraphsOf(doc: string): string[] {
  return doc
    .replace(/^\/\*\*|@cpuOnly[^]*|\*\/$/g, '')
    .replace(/^ *\* ?/gm, '')
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.trim())
    .filter(Boolean);
}

/** A constant keeps its value if that is a literal. */
function declarationOf({ kind, head }: MathExport): string {
  if (kind !== 'constant') return head.replace(/;$/, '');
  const text = head.replace(/\/\* @__PURE__ \*\/ |Object\.freeze\(|(?: as const)?\)?;$/g, '');
  return text.includes('(') ? text.slice(0, text.indexOf(' = ')) : text;
}

const prefixOf = (name: string): string => /^(?:un(?=pack))?([a-z\d]*)/.exec(name)![1];

/** Functions go under the first word of their names where several share it, and otherwise under their file. */
function groupOf({ name, kind, family }: MathExport, math: readonly MathExport[]): string {
  if (kind === 'type') return 'types';
  const prefix = prefixOf(name);
  return prefix && math.filter((other) => prefixOf(other.name) === prefix).length > 2 ? prefix : family;
}

function mathEntries(
  math: readonly MathExport[],
  declarations: readonly Declaration[],
  onLoops: Readonly<Record<string, string>>,
): Entry[] {
  const mirrors = new Map(declarations.map(({ name, code }) => [name, code]));
  const entries = math.map((item): Entry => {
    const { name, kind, doc, cpuOnly } = item;
    const code = mirrors.get(name);
    const isFunction = kind === 'function';
    return {
      name,
      kind,
      cpuOnly,
      plainLoop: onLoops[name],
      group: groupOf(item, math),
      modules: [
        'twinmath',
        ...(code ? ['twinmath/wgsl'] : []),
        ...(code && isFunction ? ['twinmath/bulk'] : []),
      ],
      paragraphs: paragraphsOf(doc),
      typescript: isFunction ? readableSignature(item) : declarationOf(item),
      wgsl: isFunction
        ? code
            ?.replace(/\s*\{[^]*/, '')
            .replace(/\s+/g, ' ')
            .replace(/\( /, '(')
            .replace(/,? \)/, ')')
        : code,
    };
  });
  const order = ({ kind, group }: Entry): string => `${kind === 'type' ? 1 : 0}${group}`;
  return entries.sort((a, b) => order(a).localeCompare(order(b), 'en'));
}

function otherEntries(): Entry[] {
  const entries = new Map<string, Entry>();
  for (const [module, path] of Object.entries(MODULES)) {
    const all = exportsOf(path);
    for (const name of new Set(all.map((item) => item.name))) {
      const forms = all.filter((item) => item.name === name);
      // After overloads comes the implementation, whose signature is not public.
      const typescript = (forms.length > 1 ? forms.slice(0, -1) : forms).map(declarationOf).join('\n');
      const shared = entries.get(name + typescript);
      entries.set(name + typescript, {
        name,
        kind: forms[0].kind,
        group: shared?.group ?? module,
        modules: [...(shared?.modules ?? []), module],
        paragraphs: forms.flatMap(({ doc }) => paragraphsOf(doc)),
        typescript,
      });
    }
  }
  return [...entries.values()];
}

/** The data of the reference page. The page reads tolerances from the registrations. */
export function emitReference(
  math: readonly MathExport[],
  declarations: readonly Declaration[],
  onLoops: Readonly<Record<string, string>>,
): void {
  const entries = [...mathEntries(math, declarations, onLoops), ...otherEntries()];
  emit('harness/site/reference/entries.generated.ts', [
    "import type { Entry } from './entry.ts';",
    'export const entries: readonly Entry[] = [',
    ...entries.map((entry) => `${JSON.stringify(entry)},`),
    '];',
  ]);
}
