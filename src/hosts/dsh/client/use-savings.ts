import { useEffect, useState } from 'react'
import { type PricedSavings, ROUTE, type RouteReply } from '../web/protocol.js'

const POLL_MS = 1000
/** After a failure, such as a host that is restarting. */
const RETRY_MS = 5000

/** The conversation's savings, kept current while the page is visible. Nothing until known, or while `ui` is off. */
export function useSavings(conversation: string | undefined): PricedSavings | undefined {
  const [latest, setLatest] = useState<{ conversation: string; reply: RouteReply }>()

  useEffect(() => {
    if (!conversation) return
    const stop = new AbortController()
    let timer: ReturnType<typeof setTimeout>
    let shown = ''

    const refresh = async (): Promise<void> => {
      const response = await fetch(`${ROUTE}?${new URLSearchParams({ conversation })}`, { signal: stop.signal })
      if (!response.ok) throw new Error(response.statusText)
      const body = await response.text()
      if (body !== shown) setLatest({ conversation, reply: JSON.parse(body) })
      shown = body
    }
    const poll = async (): Promise<void> => {
      let delay = POLL_MS
      try {
        if (!document.hidden) await refresh()
      } catch {
        delay = RETRY_MS // The last figures stay.
      }
      if (!stop.signal.aborted) timer = setTimeout(poll, delay)
    }
    void poll()
    return () => {
      stop.abort()
      clearTimeout(timer)
    }
  }, [conversation])

  return latest?.conversation === conversation && latest?.reply.enabled ? latest.reply.savings : undefined
}
