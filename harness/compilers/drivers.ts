// Unpacks Mesa's Vulkan drivers, and the shims that stand in for their cards, from Debian's packages. Nothing is
// installed, and the system's own lists of packages are left alone.

import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../build/generate/files.ts';

export const OUT = join(ROOT, 'out/compilers');

const PACKAGES = ['mesa-vulkan-drivers', 'mesa-drm-shim', 'libdrm-amdgpu1', 'libdrm2'];
const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg';

/** The folders of the unpacked packages. */
export interface Drivers {
  readonly libraries: string;
  readonly manifests: string;
}

function run(program: string, args: readonly string[], cwd?: string): string {
  return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
}

/** The line of a sources.list for Mesa 25, from the mirror that this system uses. */
function sourceOfMesa(): string {
  const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  const codename = /^ID=debian$/m.test(release) && /^VERSION_CODENAME=(\w+)$/m.exec(release)?.[1];
  if (!codename) throw new Error("they come from Debian's packages, and this system is not Debian");
  const [mirror] = run('apt-get', [
    'indextargets',
    '--no-release-info',
    '--format=$(REPO_URI)',
    `Release: ${codename}`,
  ]).split('\n');
  if (!mirror) throw new Error(`apt has no source for ${codename}`);
  // Debian 12 itself has Mesa 22, which has no shims.
  const suite = codename === 'bookworm' ? 'bookworm-backports' : codename;
  return `deb [signed-by=${KEYRING}] ${mirror} ${suite} main\n`;
}

function unpack(folder: string): void {
  const source = sourceOfMesa();
  const work = join(OUT, 'packages');
  rmSync(work, { recursive: true, force: true });
  mkdirSync(join(work, 'lists/partial'), { recursive: true });
  writeFileSync(join(work, 'sources.list'), source);
  const settings = Object.entries({
    'Dir::Etc::SourceList': join(work, 'sources.list'),
    'Dir::Etc::SourceParts': '-',
    'Dir::State::Lists': join(work, 'lists'),
    // With no record of what is installed, apt takes the versions of this one source.
    'Dir::State::Status': '/dev/null',
    'Dir::Cache': work,
    'Acquire::Retries': 3,
  }).map(([name, value]) => `--option=${name}=${value}`);
  run('apt-get', [...settings, '--error-on=any', 'update'], work);
  run('apt-get', [...settings, 'download', ...PACKAGES], work);
  for (const file of readdirSync(work))
    if (file.endsWith('.deb')) run('dpkg-deb', ['--extract', file, 'files'], work);
  // A run that is stopped before this leaves nothing that the next would trust.
  renameSync(join(work, 'files'), folder);
  rmSync(work, { recursive: true });
}

/** Fetches the packages if this is the first run. It throws with the cause if they cannot be had. */
export function setUpDrivers(): Drivers {
  const folder = join(OUT, 'drivers');
  if (!existsSync(folder)) unpack(folder);
  const triplet = readdirSync(join(folder, 'usr/lib')).find((name) => name.includes('-linux-'))!;
  return { libraries: join(folder, 'usr/lib', triplet), manifests: join(folder, 'usr/share/vulkan/icd.d') };
}
