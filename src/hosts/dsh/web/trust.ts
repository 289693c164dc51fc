// The host checks neither Host nor Origin on a plugin's route. Without the first, any site could read it through DNS
// rebinding; the second refuses other sites outright.
import type { IncomingHttpHeaders } from 'node:http'
import { isIPv4 } from 'node:net'

function authorityOf(text: string | undefined): URL | undefined {
  // A path or a user name would let the parser find another host than the one that was sent.
  return text && !/[/\\@?#\s]/.test(text) && URL.canParse(`http://${text}`) ? new URL(`http://${text}`) : undefined
}

function isLoopback({ hostname }: URL): boolean {
  return hostname === 'localhost' || hostname === '[::1]' || (isIPv4(hostname) && hostname.startsWith('127.'))
}

/** An entry without a port stands for every port. */
function isListed(host: URL, entry: string): boolean {
  const listed = authorityOf(entry)
  return /:\d+$/.test(entry) ? listed?.host === host.host : listed?.hostname === host.hostname
}

/** `trustedHosts` are the names besides loopback under which the user has told DSH to serve. */
export function isSameSite(headers: IncomingHttpHeaders, trustedHosts: readonly string[]): boolean {
  const host = authorityOf(headers.host)
  if (!host || !(isLoopback(host) || trustedHosts.some((entry) => isListed(host, entry)))) return false
  if (headers['sec-fetch-site'] === 'cross-site') return false
  const { origin } = headers
  return origin === undefined || (URL.canParse(origin) && new URL(origin).host === host.host)
}
