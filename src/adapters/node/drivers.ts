// The environment variables that choose a Vulkan driver on Linux.

import { existsSync } from 'node:fs';

export type Environment = Readonly<Record<string, string>>;

/** Where Chromium and Chrome keep SwiftShader, the software Vulkan driver that Dawn accepts. */
const SWIFTSHADER_FOLDERS = [
  '/usr/lib/chromium',
  '/usr/lib/chromium-browser',
  '/usr/lib64/chromium-browser',
  '/snap/chromium/current/usr/lib/chromium-browser',
  '/opt/google/chrome',
];

export function swiftShaderDrivers(): string[] {
  return SWIFTSHADER_FOLDERS.map((folder) => `${folder}/vk_swiftshader_icd.json`).filter(existsSync);
}

/**
 * Mesa looks for a Wayland display, and prints an error if XDG_RUNTIME_DIR is unset, as it is in a container.
 * A shared folder such as /tmp would silence it too, but another user could put a socket there.
 */
export function quietMesa(): Environment {
  return process.platform === 'linux' && !process.env.XDG_RUNTIME_DIR
    ? { XDG_RUNTIME_DIR: '/nonexistent' }
    : {};
}

/**
 * The system's drivers, with SwiftShader in place of lavapipe. Dawn prints a warning when it refuses lavapipe,
 * and the Vulkan loader prints an error when no driver has a device, so both changes are needed.
 */
export function besideSystemDrivers(swiftShader: string): Environment {
  const { VK_ADD_DRIVER_FILES: added, VK_LOADER_DRIVERS_DISABLE: disabled } = process.env;
  return {
    VK_ADD_DRIVER_FILES: added ? `${added}:${swiftShader}` : swiftShader,
    VK_LOADER_DRIVERS_DISABLE: disabled ? `${disabled},lvp_icd*` : 'lvp_icd*',
  };
}

/** Sets the variables only while `work` runs. Left set, they would reach child processes too. */
export function withEnvironment<T>(variables: Environment, work: () => T): T {
  const before = Object.keys(variables).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, variables);
  try {
    return work();
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}
