import type { Gateway } from './gateway.js'

export interface ServerReport {
  name: string
  state: 'ready' | 'failed' | 'skipped'
  reason?: string
  tools: string[]
  withheld: string[]
}

/** Waits for every server, and says what the model would get from each. */
export async function checkServers(gateway: Gateway): Promise<ServerReport[]> {
  await gateway.started
  const { deferred, withheld } = gateway.catalog()
  const started = gateway.upstreams.map((upstream): ServerReport => {
    const namesIn = (tools: typeof deferred): string[] =>
      tools.filter((tool) => tool.upstream === upstream).map(({ ownName }) => ownName)
    const { entry, failure } = upstream
    const state = failure ? 'failed' : 'ready'
    return { name: entry.name, state, reason: failure?.reason, tools: namesIn(deferred), withheld: namesIn(withheld) }
  })
  const { broken, skipped } = gateway.file
  return [
    ...started,
    ...broken.map((entry): ServerReport => ({ ...entry, state: 'failed', tools: [], withheld: [] })),
    ...skipped.map((entry): ServerReport => ({ ...entry, state: 'skipped', tools: [], withheld: [] })),
  ]
}

export function reportText(reports: ServerReport[]): string {
  const lines = reports.flatMap(({ name, state, reason, tools, withheld }) => [
    `${name}: ${state}${reason ? `, because ${reason}` : ''}`,
    ...(state === 'ready' ? [`  tools (${tools.length}): ${tools.join(' ')}`.trimEnd()] : []),
    ...(withheld.length > 0 ? [`  withheld (${withheld.length}): ${withheld.join(' ')}`] : []),
  ])
  return `${lines.join('\n') || 'The file lists no server.'}\n`
}
