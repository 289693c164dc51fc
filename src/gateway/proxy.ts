// How a server's address is reached: directly, or through the proxy that the environment names.
import type { Dispatcher } from 'undici'

const isLoopback = ({ hostname }: URL): boolean =>
  /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(hostname)

function variable(env: NodeJS.ProcessEnv, name: string): string {
  return (env[name.toLowerCase()] || env[name] || '').trim()
}

/** Empty if there is none. A message never quotes the value, which may hold a password. */
function proxyFor(target: URL, env: NodeJS.ProcessEnv): string {
  const name = [target.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY', 'ALL_PROXY'].find((each) =>
    variable(env, each),
  )
  if (!name) return ''
  const given = variable(env, name).replace(/^socks5h:/i, 'socks5:')
  const proxy = URL.parse(given.includes('://') ? given : `http://${given}`)
  const isUsable = proxy && /^(?:https?|socks5?):$/.test(proxy.protocol)
  // A proxy on another machine would look for a local server there.
  if (isLoopback(target) && !(isUsable && isLoopback(proxy))) return ''
  if (!isUsable) throw new Error(`${name} must be an address such as http://proxy:8080 or socks5://proxy:1080`)
  return proxy.href
}

export async function dispatcherFor(target: URL, env: NodeJS.ProcessEnv): Promise<Dispatcher> {
  const { EnvHttpProxyAgent } = (await import('undici')).default
  const proxy = proxyFor(target, env)
  // Many proxies open tunnels to port 443 only, so plain HTTP is sent as an ordinary proxied request.
  const options = { httpProxy: proxy, httpsProxy: proxy, noProxy: variable(env, 'NO_PROXY'), proxyTunnel: false }
  // undici would give up on a call after five minutes, whatever `mcp.callTimeoutSeconds` says.
  return new EnvHttpProxyAgent(options).compose(
    (dispatch) => (request, handler) => dispatch({ ...request, headersTimeout: 0, bodyTimeout: 0 }, handler),
  )
}
