// Every file beside this one is a family, and all that it exports is public.
export * from './families.generated.ts';
