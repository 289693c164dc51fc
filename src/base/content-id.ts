import { createHash } from 'node:crypto'

export const ID_LENGTH = 16

/** The name of an original in the recall store: the first 16 hex digits of its SHA-256. */
export function contentId(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, ID_LENGTH)
}
