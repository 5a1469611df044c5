// Loads Dawn from the `webgpu` package, and says why if it cannot.

import { checkInstalled } from '../installed.ts';

export interface Dawn {
  create(flags: string[]): GPU;
}

/** What the binaries of webgpu 0.6.2 need of each system. */
const NEEDS: Partial<Record<NodeJS.Platform, string>> = {
  linux:
    'glibc 2.34 and the libstdc++ of GCC 12, or later, as in Debian 12 and Ubuntu 22.04. Alpine has no glibc',
  darwin: 'macOS 26 or later',
  win32: "Microsoft's Visual C++ Redistributable",
};

function explain({ code, message }: NodeJS.ErrnoException): string {
  if (code === 'ERR_MODULE_NOT_FOUND' && message.includes("package 'webgpu'"))
    return 'The package "webgpu", which gives Node WebGPU, is not installed. Install it with "npm install webgpu".';
  const { platform, arch } = process;
  const installed = 'The package "webgpu" is installed, but';
  if (code === 'MODULE_NOT_FOUND' && message.includes('dawn.node'))
    return `${installed} has no build of Dawn for ${platform} on ${arch}.`;
  const advice = code === 'ERR_DLOPEN_FAILED' && NEEDS[platform] ? `\nIt needs ${NEEDS[platform]}.` : '';
  return `${installed} could not be loaded: ${message}${advice}`;
}

export async function loadDawn(): Promise<Dawn> {
  checkInstalled('webgpu');
  try {
    return await import('webgpu');
  } catch (cause) {
    throw new Error(explain(cause as NodeJS.ErrnoException), { cause });
  }
}
