import { requestAdapter } from 'twinmath/node';
import { formatReport, mirrors, operations, runParity } from 'twinmath/parity';

const adapter = await requestAdapter();
const device = await adapter.requestDevice({
  requiredFeatures: adapter.features.has('subgroups') ? ['subgroups'] : [],
});
const report = await runParity(device, [...mirrors, ...operations]);
device.destroy();
console.log(formatReport(report));
process.exitCode = report.passed ? 0 : 1;
