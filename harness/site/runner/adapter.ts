/** The browser's fastest adapter, in a page or in a worker. Each device needs a new one. */
export async function requestAdapter(): Promise<GPUAdapter> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (adapter) return adapter;
  throw new Error(
    'This browser offers no WebGPU adapter. It needs a current Chrome, Edge, Firefox or Safari, with hardware acceleration on, and a page on localhost or HTTPS.',
  );
}
