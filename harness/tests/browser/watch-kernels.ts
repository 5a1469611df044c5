/** From here on, tells `onCall` the name of each Wasm function that the page calls. */
export function watchKernels(onCall: (name: string) => void): void {
  const { Instance } = WebAssembly;
  WebAssembly.Instance = new Proxy(Instance, {
    construct: (_, [module, imports]) => ({
      exports: Object.fromEntries(
        Object.entries(new Instance(module, imports).exports).map(([name, kernel]) => [
          name,
          (...args: number[]) => {
            onCall(name);
            return (kernel as (...numbers: number[]) => number)(...args);
          },
        ]),
      ),
    }),
  });
}
