// `npm run compilers`: compiles every kernel and every mirror with the compilers of real GPUs, which need no card.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { formatTable } from '../../parity/cli/table.ts';
import { mirrors } from '../../parity/mirrors.generated.ts';
import { messageOf } from '../../parity/report/text.ts';
import * as declared from '../../src/compute/kernels.generated.ts';
import { captureKernels, CHECKS } from './capture.ts';
import { Compiler } from './compiler.ts';
import { type Drivers, OUT, setUpDrivers } from './drivers.ts';
import { catchesSpill, measure, type Measured } from './measure.ts';
import { shaderOfMirror } from './mirrors.ts';
import type { Shader } from './shader.ts';
import { driftsOf, readSizes, type Sizes, writeSizes } from './sizes.ts';
import { type Target, type TargetName, TARGETS } from './targets.ts';

/** Without a filter, the table of mirrors has only this many of the largest. */
const LARGEST_MIRRORS = 12;

const program: Command = new Command('npm run compilers --')
  .description('Compiles the kernels and mirrors for real GPUs, and holds them to their limits.')
  .argument(
    '[filters...]',
    'only the mirrors and the parity checks of operations whose names match a pattern',
  )
  .addOption(new Option('--target <names...>', 'only these GPUs').choices(TARGETS.map(({ name }) => name)))
  .option('--write', "record the mirrors' instruction counts in mirror-sizes.json")
  .parse();
const options = program.opts<{ target?: TargetName[]; write?: boolean }>();
const filters = program.args.map((filter) => new RegExp(filter, 'i'));
const isChosen = ({ name }: { name: string }): boolean =>
  filters.length === 0 || filters.some((filter) => filter.test(name));

function driversOrExit(): Drivers {
  try {
    return setUpDrivers();
  } catch (error) {
    return program.error(`Nothing was compiled, since the drivers cannot be had: ${messageOf(error)}`);
  }
}

function printTable(title: string, { figures }: Measured, most = Infinity): void {
  if (figures.size === 0) return;
  const rows = [...figures].toSorted(([, a], [, b]) => b.instructions - a.instructions).slice(0, most);
  const keys = Object.keys(rows[0][1]);
  const heading = `${title}${figures.size > most ? `, the ${most} largest of ${figures.size}` : ''}`;
  const cells = rows.map(([name, row]) => [name, ...Object.values(row).map(String)]);
  console.log(
    `\n${formatTable(
      [[heading, ...keys], ...cells],
      keys.map((_, i) => i + 1),
    )}`,
  );
}

/** The kernels that no parity check made a pipeline of, and that would so escape the compilers. */
function uncaptured(kernels: readonly Shader[]): string[] {
  return Object.values(declared)
    .filter(({ entry }) => !kernels.some(({ code }) => code.includes(`fn ${entry.name}(`)))
    .map(({ entry }) => `${entry.name} was not compiled, since no parity check runs it`);
}

const checks = CHECKS.filter(isChosen);
const mirrorShaders = mirrors.filter(isChosen).map(({ snippet }) => shaderOfMirror(snippet));
if (checks.length + mirrorShaders.length === 0)
  program.error(`No mirror matches, and none of these checks:\n${CHECKS.map(({ name }) => name).join('\n')}`);

const drivers = driversOrExit();
const missing: string[] = [];
const compilers = new Map<Target, Compiler>();
for (const target of TARGETS.filter(({ name }) => options.target?.includes(name) ?? true)) {
  rmSync(join(OUT, target.name), { recursive: true, force: true });
  await Compiler.start(drivers, target).then(
    (compiler) => compilers.set(target, compiler),
    (error: unknown) => missing.push(`Nothing was compiled for ${target.name}: ${messageOf(error)}.`),
  );
}
if (compilers.size === 0) program.error(missing.join('\n'));

// The mirrors are compiled while the kernels are captured.
const withoutSubgroups = [...compilers.keys()].some(({ subgroups }) => !subgroups);
const captured = checks.length > 0 ? captureKernels(checks, withoutSubgroups) : Promise.resolve([]);
const [kernels, ...results] = await Promise.all([
  captured,
  ...[...compilers].map(async ([target, compiler]) => {
    const ofMirrors = await measure(compiler, target, mirrorShaders);
    const ofKernels = await measure(compiler, target, await captured);
    const isSound = await catchesSpill(compiler, target);
    compiler.stop();
    return { target, ofMirrors, ofKernels, isSound };
  }),
]);

const faults = filters.length === 0 ? uncaptured(kernels) : [];
const sizes: Sizes = {};
for (const { target, ofMirrors, ofKernels, isSound } of results) {
  if (!isSound) faults.push(`A planted spill passes on ${target.name}, so its listings are not read rightly`);
  printTable(`Kernels on ${target.name} (${target.chip})`, ofKernels);
  printTable(
    `Mirrors on ${target.name} (${target.chip})`,
    ofMirrors,
    filters.length === 0 ? LARGEST_MIRRORS : Infinity,
  );
  faults.push(...ofKernels.faults, ...ofMirrors.faults);
  for (const [name, { instructions }] of ofMirrors.figures) (sizes[name] ??= {})[target.name] = instructions;
}
if (options.write)
  writeSizes(
    mirrors.map(({ name }) => name),
    sizes,
  );
else faults.push(...driftsOf(readSizes(), sizes));

console.log(`\nThese are the compilers' static counts, not timings. Their listings are in ${OUT}.`);
console.log(
  `${kernels.length} shaders of kernels and ${mirrorShaders.length} mirrors, for ${results.map(({ target }) => target.name).join(', ')}.`,
);
for (const line of [...missing, ...new Set(faults)]) console.error(line);
// A machine may lack some drivers, but not one that was asked for by name.
if (faults.length > 0 || (options.target && missing.length > 0)) process.exitCode = 1;
