// What the route and the browser half agree on.
import type { ConversationSavings } from '../../../conversation/runtime.js'

/** Takes `?conversation=ID`. */
export const ROUTE = '/api/winnow/savings'

export type RouteReply = { enabled: false } | { enabled: true; savings: ConversationSavings }
export type { ConversationSavings }
