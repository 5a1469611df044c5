/** The browser's fastest adapter, in a page or in a worker. Each device needs a new one. */
export async function requestAdapter(): Promise<GPUAdapter> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (adapter) return adapter;
  const cause = navigator.gpu ? 'found no GPU that it may use' : 'does not offer it here';
  throw new Error(
    `This page needs WebGPU, and this browser ${cause}. ` +
      'Try a current Chrome, Edge, Firefox or Safari, with hardware acceleration on, on localhost or HTTPS.',
  );
}
