// Changes each mirror and kernel in small ways, and lists the changes that parity lets through.
//
// A mirror's mutant is judged by that mirror's registration, and a private helper's by those of its smallest callers. A
// kernel's is judged by the parity checks that kernels.ts names for its file. A mutant that does not compile is not
// counted. One of a mirror that loops for too long counts as caught. In a kernel, the loop is cut off and the result judged.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { findAdapter } from '../../parity/cli/gpu.ts';
import { formatTable } from '../../parity/cli/table.ts';
import { mirrors } from '../../parity/index.ts';
import { formatShare } from '../../parity/report/terminal.ts';
import { termsOf } from '../../parity/runner/filter.ts';
import { type Declaration, OFFSETS_FAMILY, readShaders } from '../build/generate/read-shaders.ts';
import { infinityMirrors } from '../tests/parity/infinity.ts';
import { type Hunt, hunt, judgesOf, type Survivor } from './hunt.ts';
import { destroyKernelJudges, huntInKernels } from './kernels.ts';
import { type Mutant, mutantsOf } from './mutants.ts';

/** The mutants that earlier runs caught or could not compile. */
const SETTLED = 'out/settled-mutants.json';

const program = new Command('npm run mutate --')
  .argument('[filter...]', 'files in shaders/ (such as quat or internal/range), or names of declarations')
  .option('--survivors', 'skip the mutants that an earlier run caught, while you work on the rest')
  .parse();
const terms = termsOf(program.args.join());
const isNamed = ({ name, family }: Pick<Declaration, 'name' | 'family'>, term: string): boolean =>
  term === name || term === family || family.startsWith(`${term}/`);
const isChosen = (item: Pick<Declaration, 'name' | 'family'>): boolean =>
  terms.length === 0 || terms.some((term) => isNamed(item, term));

// A public constant is compared with its TypeScript twin by a test of its own, and an offset is made from its twin.
const all = readShaders().filter(
  ({ kind, isPublic, family }) =>
    kind === 'function' || (kind === 'const' && !isPublic && family !== OFFSETS_FAMILY),
);
const unknown = terms.find((term) => !all.some((declaration) => isNamed(declaration, term)));
if (unknown) program.error(`No file or declaration in shaders/ is named "${unknown}".`, { exitCode: 2 });

const readSettled = (): string[] => (existsSync(SETTLED) ? JSON.parse(readFileSync(SETTLED, 'utf8')) : []);
const skipped = new Set(program.opts().survivors ? readSettled() : []);
const device = await (await findAdapter()).requestDevice();
const survived = new Set<string>();
const rows: [family: string, total: number, survivors: number][] = [];

function describe(survivor: Mutant | Survivor): string {
  if (!('differs' in survivor)) return survivor.id;
  const { id, differs, worst } = survivor;
  return `${id}\n    ${differs === 0 ? 'the same bits in every case' : `differs in ${differs} cases, within ${formatShare(worst)} of the bound`}`;
}

async function huntInMirrors(wanted: ReadonlyMap<Declaration, readonly Mutant[]>): Promise<Hunt> {
  const survivors: Survivor[] = [];
  let total = 0;
  for (const [target, mutants] of wanted) {
    const judges = [...judgesOf(target, mirrors), ...judgesOf(target, infinityMirrors)];
    if (judges.length === 0) continue;
    const result = await hunt(device, target, mutants, judges);
    survivors.push(...result.survivors);
    total += result.total;
  }
  return { total, survivors };
}

for (const family of new Set(all.filter(isChosen).map((declaration) => declaration.family))) {
  const wanted = new Map(
    all
      .filter((declaration) => declaration.family === family && isChosen(declaration))
      .map((target) => [target, mutantsOf(target).filter(({ id }) => !skipped.has(id))]),
  );
  const { total, survivors } = await (family.startsWith('operations/') ? huntInKernels : huntInMirrors)(
    wanted,
  );
  const tried = [...wanted.values()].flat().map(({ id }) => id);
  if (total === 0) continue;
  for (const { id } of survivors) survived.add(id);
  mkdirSync('out', { recursive: true });
  writeFileSync(
    SETTLED,
    JSON.stringify([...new Set([...readSettled(), ...tried])].filter((id) => !survived.has(id))),
  );
  rows.push([family, total, survivors.length]);
  console.log(`shaders/${family}.wgsl: ${total - survivors.length} of ${total} caught`);
  for (const survivor of survivors) console.log(describe(survivor));
}
device.destroy();
await destroyKernelJudges();

const sum = (column: 1 | 2): number => rows.reduce((count, row) => count + row[column], 0);
const table = [...rows, ['all', sum(1), sum(2)] as const].map(([family, total, survivors]) => [
  family,
  ...[total, total - survivors].map(String),
  `${((100 * (total - survivors)) / (total || 1)).toFixed(1)}%`,
]);
console.log(`\n${formatTable([['', 'mutants', 'caught', 'share caught'], ...table], [1, 2, 3])}`);
