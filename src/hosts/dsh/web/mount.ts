import { type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http'
import type {} from '@deepseek-ai/dsh-host-webserver'
import { inputCostOf } from '../../../tokens/format.js'
import { hostRejection } from '../compat.js'
import type { DshHost } from '../host.js'
import { ROUTE, type RouteReply } from './protocol.js'
import { isSameSite } from './trust.js'

export const needs = ['webServer']
export const optional = true

function send(response: ServerResponse, status: number, body: object = { error: STATUS_CODES[status] }): void {
  response.writeHead(status, {
    'content-type': 'application/json; charset=utf-8',
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    'cross-origin-resource-policy': 'same-origin',
    ...(status === 405 && { allow: 'GET' }),
  })
  response.end(JSON.stringify(body))
}

export function mount({ ctx, runtime }: DshHost): void {
  function refusal(request: IncomingMessage): number | undefined {
    if (!isSameSite(request.headers, ctx.get('connection')?.trustedHosts ?? [])) return 403
    return hostRejection(ctx, request) ?? (request.method === 'GET' ? undefined : 405)
  }

  async function reply(request: IncomingMessage): Promise<RouteReply | undefined> {
    const conversation = new URLSearchParams(request.url?.split('?')[1]).get('conversation')
    if (!conversation) return undefined
    if (!runtime.enabled('ui')) return { enabled: false }
    const savings = await runtime.savings(conversation)
    return {
      enabled: true,
      savings: { ...savings, inputCost: inputCostOf(savings, runtime.settings().audit.cacheReadPrice) },
    }
  }

  async function handler(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const status = refusal(request)
      const body = status ? undefined : await reply(request)
      send(response, status ?? (body ? 200 : 400), body)
    } catch (error) {
      runtime.warn('savings cannot be shown in the browser', error)
      send(response, 500)
    }
  }

  ctx.effect(() => ctx.webServer.register({ kind: 'exact', path: ROUTE, handler }))
}
