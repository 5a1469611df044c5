// Gives a sample of the docs the WebGPU globals that a page has and Node lacks. Node loads this file first.

import { requestAdapter } from 'twinmath/node';
import { globals } from 'webgpu';

const devices: GPUDevice[] = [];

const gpu: Pick<GPU, 'requestAdapter'> = {
  async requestAdapter(options) {
    const adapter = await requestAdapter(options);
    const request = adapter.requestDevice.bind(adapter);
    adapter.requestDevice = async (descriptor) => {
      const device = await request(descriptor);
      device.pushErrorScope('validation');
      devices.push(device);
      return device;
    };
    return adapter;
  },
};

Object.assign(globalThis, globals);
// Later versions of Node have a `navigator`, which cannot be assigned to.
Object.defineProperty(globalThis, 'navigator', { value: { gpu } });

/** A page outlives its script, so a sample does not wait for its last submit or look for its errors. */
async function finish(device: GPUDevice): Promise<void> {
  await device.queue.onSubmittedWorkDone();
  const error = await device.popErrorScope();
  device.destroy();
  if (error) throw new Error(error.message);
}

process.once('beforeExit', () => void Promise.all(devices.map(finish)));
