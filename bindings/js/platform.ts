/**
 * An instance of one of the platform's classes, such as "Blob". The declarations name these only
 * through this type, so that they also compile in a project that lacks the DOM's types.
 */
export type Platform<Name extends string, Otherwise = never> =
  typeof globalThis extends Record<Name, { prototype: infer Instance }> ? Instance : Otherwise;
