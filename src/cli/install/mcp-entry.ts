// `winnow mcp` as a server in a client's settings.

import { parseArgs } from 'node:util'
import type { JsonDocument, JsonPath } from '../../base/json-document.js'
import { distFile } from '../../base/package.js'
import { variablesUsed } from '../../gateway/servers-file.js'
import { nodeProgram } from '../../hosts/hooks/launcher.js'

const OWN_PROGRAM = /(?:^|[\\/])(?:agent-)?winnow(?:\.js|\.cmd|@\S+)?$/

const launcher = (): string[] => [nodeProgram(), distFile('winnow.js')]

/** The command line of a server's entry, whether `command` is its first word or all of them. */
export function wordsOf(entry: unknown): string[] {
  const { command = [], args = [] } = Object(entry)
  return [command, args].flat().map(String)
}

/** Where `mcp` is in a command line that starts Winnow's server, or else -1. */
export function serverWordAt(words: string[]): number {
  return words.findIndex((word, at) => word === 'mcp' && OWN_PROGRAM.test(words[at - 1] ?? ''))
}

/** Only the paths are renewed: options that the user has added stay, and so does a launcher of their own. */
export function renewServer(document: JsonDocument, path: JsonPath): void {
  const words = wordsOf(document.get(path))
  if (serverWordAt(words) !== 2 || !words[1]!.endsWith('.js')) return
  const [node, script] = launcher()
  const isList = Array.isArray(document.get([...path, 'command']))
  document.set(isList ? [...path, 'command', 0] : [...path, 'command'], node!)
  document.set(isList ? [...path, 'command', 1] : [...path, 'args', 0], script!)
}

export function removeServer(document: JsonDocument, path: JsonPath): void {
  if (serverWordAt(wordsOf(document.get(path))) >= 0) document.remove(path)
}

export const SERVER = ['mcpServers', 'winnow']

/** Adds or renews the entry in `mcpServers`. A new one gets `options`. */
export function addServer(document: JsonDocument, options: string[] = []): void {
  const entry = document.get(SERVER)
  const [command, script] = launcher()
  if (entry === undefined) document.add(['mcpServers'], 'winnow', { command, args: [script, 'mcp', ...options] })
  else if (serverWordAt(wordsOf(entry)) < 0) throw new Error(`"${SERVER.join('.')}" is taken by another server`)
  else renewServer(document, SERVER)
}

/**
 * The variables that the `--servers` file of an entry refers to, or undefined unless the entry is Winnow's gateway.
 * Codex and Gemini CLI keep most variables from a server, so those behind the gateway would lose their keys.
 */
export function gatewayVariables(entry: unknown): string[] | undefined {
  const args = wordsOf(entry)
  const { servers } = parseArgs({ args, options: { servers: { type: 'string' } }, strict: false }).values
  if (serverWordAt(args) < 0 || typeof servers !== 'string') return undefined
  try {
    return variablesUsed(servers)
  } catch {
    return [] // "winnow mcp --check" reports a file that cannot be read.
  }
}
