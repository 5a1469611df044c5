declare module 'virtual:cities' {
  const cities: readonly (readonly [name: string, longitude: number, latitude: number, population: number])[];
  export default cities;
}

declare module 'bunny' {
  const bunny: { positions: [number, number, number][]; cells: [number, number, number][] };
  export default bunny;
}

declare module '*.css';
