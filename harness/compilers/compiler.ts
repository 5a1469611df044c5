// One target's compiler. Its driver finds a card that is not there, so shaders compile but nothing can run.

import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, fstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { type Drivers, OUT } from './drivers.ts';
import type { Target } from './targets.ts';
import type { Reply } from './worker.ts';

function environmentOf({ libraries, manifests }: Drivers, target: Target): NodeJS.ProcessEnv {
  const manifest = readdirSync(manifests).find((file) => file.startsWith(`${target.driver}_icd`));
  const shim = join(libraries, `lib${target.shim}_noop_drm_shim.so`);
  if (!manifest || !existsSync(shim))
    throw new Error(`Debian has no ${target.driver} ${manifest ? 'shim' : 'driver'} for ${process.arch}`);
  return {
    ...process.env,
    ...target.variables,
    VK_DRIVER_FILES: join(manifests, manifest),
    VK_LOADER_LAYERS_DISABLE: '~implicit~',
    MESA_SHADER_CACHE_DISABLE: 'true',
    LD_LIBRARY_PATH: libraries,
    // The loader splits this variable at spaces, so it has only the name.
    LD_PRELOAD: shim.slice(libraries.length + 1),
  };
}

export class Compiler {
  readonly #log: number;
  readonly #worker: ChildProcess;
  /** It rejects when the worker ends, with what that last printed. */
  readonly #ended: Promise<never>;

  private constructor(environment: NodeJS.ProcessEnv, logFile: string) {
    this.#log = openSync(logFile, 'w+');
    this.#worker = fork(join(import.meta.dirname, 'worker.ts'), {
      env: environment,
      execArgv: ['--import=tsx'],
      stdio: ['ignore', 'ignore', this.#log, 'ipc'],
    });
    this.#ended = once(this.#worker, 'exit').then(([code, signal]) => {
      const { size } = fstatSync(this.#log);
      const cause = /^Error: (.*)/m.exec(this.#read(Math.max(0, size - 4096), size))?.[1];
      throw new Error(cause ?? `the driver ended with ${signal ?? code}; see ${logFile}`);
    });
  }

  /** It rejects with the cause if this machine lacks the driver or cannot load it. */
  static async start(drivers: Drivers, target: Target): Promise<Compiler> {
    const compiler = new Compiler(environmentOf(drivers, target), join(OUT, `${target.name}.log`));
    await compiler.#next();
    return compiler;
  }

  /** The listing of a shader. It rejects if the shader does not compile. Wait for each before the next. */
  async compile(code: string): Promise<string> {
    if (this.#worker.connected) this.#worker.send(code);
    const { bytes, error } = (await this.#next()) as Reply;
    if (error) throw new Error(error);
    return this.#read(...bytes);
  }

  stop(): void {
    this.#worker.kill();
  }

  async #next(): Promise<unknown> {
    const [message] = await Promise.race([once(this.#worker, 'message'), this.#ended]);
    return message;
  }

  #read(start: number, end: number): string {
    const bytes = Buffer.alloc(end - start);
    readSync(this.#log, bytes, { position: start });
    return bytes.toString();
  }
}
