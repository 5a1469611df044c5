import { requestDevice } from 'twinmath/node';
import { formatReport, mirrors, runParity } from 'twinmath/parity';

const device = await requestDevice();
const report = await runParity(device, mirrors);
device.destroy();
console.log(formatReport(report));
process.exitCode = report.passed ? 0 : 1;
