import { degToRad, type Vec3 } from 'twinmath';

export const EARTH_RADIUS = 6_371_000;

export type City = readonly [name: string, longitude: number, latitude: number, population: number];

/** The unit vector from the Earth's centre to a place, given in degrees. North is +Y. */
export function upAt(longitude: number, latitude: number): Vec3 {
  const [east, north] = [degToRad(longitude), degToRad(latitude)];
  return [Math.cos(north) * Math.sin(east), Math.sin(north), Math.cos(north) * Math.cos(east)];
}
