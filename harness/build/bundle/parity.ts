import { requestDevice } from 'twinmath/node';
import { formatReport, mirrors, operations, runParity } from 'twinmath/parity';

const device = await requestDevice();
const report = await runParity(device, [...mirrors, ...operations]);
device.destroy();
console.log(formatReport(report));
process.exitCode = report.passed ? 0 : 1;
