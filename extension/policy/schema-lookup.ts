import * as z from 'zod/mini';
import type { KeyPath } from './key-path';
import { policySchema } from './schema';

type Schema = z.core.$ZodType;

function unwrap(schema: Schema | undefined): Schema | undefined {
  const isWrapper = schema instanceof z.ZodMiniOptional || schema instanceof z.ZodMiniNullable;
  return isWrapper ? unwrap(schema.def.innerType) : schema;
}

function childOf(parent: Schema | undefined, key: string | number): Schema | undefined {
  const schema = unwrap(parent);
  if (schema instanceof z.ZodMiniArray) return typeof key === 'number' ? schema.def.element : undefined;
  if (schema instanceof z.ZodMiniRecord) return schema.def.valueType;
  return schema instanceof z.ZodMiniObject && Object.hasOwn(schema.shape, key) ? schema.shape[key] : undefined;
}

export function schemaAt(path: KeyPath): Schema | undefined {
  return path.reduce(childOf, policySchema);
}

export function typeAt(path: KeyPath): string | undefined {
  return unwrap(schemaAt(path))?._zod.def.type;
}

export function keysAt(path: KeyPath): string[] {
  const schema = unwrap(schemaAt(path));
  return schema instanceof z.ZodMiniObject ? Object.keys(schema.shape) : [];
}

/** The values of a key that has only a few. */
export function choicesAt(path: KeyPath): unknown[] {
  return typeAt(path) === 'boolean' ? [true, false] : [...(unwrap(schemaAt(path))?._zod.values ?? [])];
}

/** The sections that have a key of this name. */
export function sectionsWith(key: string, path: KeyPath = []): KeyPath[] {
  const keys = keysAt(path);
  return keys.includes(key) ? [path] : keys.flatMap((child) => sectionsWith(key, [...path, child]));
}
