import type { Command } from 'commander';
import { requestDevice } from '../../src/adapters/node.ts';

export function addParityCommand(program: Command): void {
  program
    .command('parity')
    .description('run WGSL functions on the GPU and hold them to their TypeScript references')
    .action(async () => {
      const { formatReport, runParity, suite } = await import('../index.ts');
      const device = await requestDevice();
      const report = await runParity(device, suite).finally(() => device.destroy());
      console.log(formatReport(report));
      process.exitCode = report.passed ? 0 : 1;
    });
}
