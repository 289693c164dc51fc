// What the route and the browser half agree on.
import type { ConversationSavings } from '../../../conversation/runtime.js'
import type { InputCost } from '../../../tokens/format.js'

/** Takes `?conversation=ID`. */
export const ROUTE = '/api/winnow/savings'

export type PricedSavings = ConversationSavings & { inputCost: InputCost | null }

export type RouteReply = { enabled: false } | { enabled: true; savings: PricedSavings }
