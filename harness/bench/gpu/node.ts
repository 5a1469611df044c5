import { requestAdapter } from 'twinmath/node';
import { benchGpu } from './index.ts';

export default async function run(part?: string): Promise<void> {
  await benchGpu(await requestAdapter(), part);
}
