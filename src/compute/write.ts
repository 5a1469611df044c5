/** Writes all of `data` through the queue. Deno crashes on a write from an array of no bytes, so that is left out. */
export function writeAll(device: GPUDevice, buffer: GPUBuffer, offset: number, data: ArrayBufferView): void {
  if (data.byteLength > 0) device.queue.writeBuffer(buffer, offset, data);
}
