import type { Feature } from '../base/features.js'
import { footer, PREFIX } from '../base/marks.js'
import type { Sizes } from './meter.js'
import type { View } from './seen.js'
import type { Revision, Seam } from './types.js'

/** What the model has seen. It is only read when needed, since a host may have to go through its whole history. */
export type Context = () => View

/** A revision that has yet to be chosen. */
export interface Draft {
  revision: Revision
  tokens: number
  /** What it would save, by feature. A recall is charged to the first. */
  savings: [Feature, Sizes][]
  /** The text that the revision's id names, if it is not stored yet. */
  unstored?: string
  /** Set if it cuts what the call was made to see, and not noise. */
  isAnswer?: boolean
}

/** The line that ends a result from which something was left out. Hosts without a recall tool cut long output. */
export function recallLine({ recallCommand }: Seam, id: string): string {
  if (!recallCommand) return footer(id)
  return `${PREFIX} full output (add --lines A-B or --grep REGEX for a part): ${recallCommand} ${id}`
}
