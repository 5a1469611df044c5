import type { Plan, Report } from '../../bench/gpu/report.ts';
import { runBenchmark } from '../../bench/gpu/run.ts';
import { requestAdapter } from '../demo/shared/adapter.ts';
import { serveJob } from '../runner/job.ts';

serveJob<Plan, Report, Report>((plan, onUpdate) => runBenchmark(requestAdapter, plan, onUpdate));
