import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { addressSpaceLeft } from '../../base/address-space.js'
import { expandHome } from '../../config/home.js'
import { createRuntime, type Runtime } from '../../conversation/runtime.js'
import { checkServers, reportText } from '../../gateway/check.js'
import type { Gateway } from '../../gateway/gateway.js'
import { readServersFile, type ServersFile } from '../../gateway/servers-file.js'
import { type Files, openFiles } from '../../hosts/mcp/files.js'
import { denyList } from '../../hosts/mcp/secrets.js'
import { parseFlags, print, UsageError } from '../command.js'
import { openCommandWorkspace, parseRemote, REMOTE_HELP } from '../workspace.js'

export const help = `Usage: winnow mcp [--root FOLDER | --remote PLACE] [--servers FILE] [OPTIONS]

An MCP server on stdin and stdout, with grep, find, ls and recall. It sees nothing outside its root, and no secrets
such as .env files and keys. With --servers it is also a gateway: other servers' tools are found with tool_search and
run with tool_call, and their large results are condensed.

  --root FOLDER         The folder to serve (default: the working folder)
  --remote PLACE        ${REMOTE_HELP}
  --deny GLOB           Hide these files too (repeatable)
  --servers FILE        A JSON file with "mcpServers", or Codex's config.toml
  --allow-tool PATTERN  Offer only these of their tools, such as github__get_* (repeatable)
  --deny-tool PATTERN   Never offer these (repeatable)
  --check               Start the servers, print their tools and exit: 1 if any failed
  --json                With --check, print JSON
`

const FLAGS = {
  root: { type: 'string' },
  remote: { type: 'string' },
  deny: { type: 'string', multiple: true },
  servers: { type: 'string' },
  'allow-tool': { type: 'string', multiple: true },
  'deny-tool': { type: 'string', multiple: true },
  check: { type: 'boolean' },
  json: { type: 'boolean' },
} as const

type Flags = ReturnType<typeof parseFlags<typeof FLAGS>>['values']

function readFlags(args: string[]): Flags {
  const { values, positionals } = parseFlags(args, FLAGS)
  if (positionals.length > 0) throw new UsageError(`"${positionals[0]}" is not an option. A folder goes after --root.`)
  const empty = Object.entries(values).find(([, value]) => [value].flat().includes(''))
  if (empty) throw new UsageError(`--${empty[0]} is empty.`)
  if (values.root && values.remote) throw new UsageError('Give --root or --remote, not both.')
  if (values.remote) parseRemote(values.remote)
  const idle = (['allow-tool', 'deny-tool', 'check'] as const).find((flag) => values[flag] && !values.servers)
  if (idle) throw new UsageError(`--${idle} needs --servers.`)
  denyList({ deny: values.deny ?? [], allow: [] })
  return values
}

function rootOf({ root = '.' }: Flags): string {
  const path = resolve(expandHome(root))
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`${path} is not a folder.`)
  return path
}

/** Winnow's home holds every stored original, and a servers file holds keys. Either may lie under the root. */
function filesOf(runtime: Runtime, root: string, { remote, deny = [] }: Flags, file?: ServersFile): Files {
  const privatePaths = [runtime.home, ...(file ? [file.path, ...file.secrets] : [])]
  return openFiles(runtime, {
    deny,
    local: remote ? undefined : { root, privatePaths },
    open: (globs) => openCommandWorkspace(remote, { ...runtime.settings().search, root, deny: globs }),
  })
}

async function startGateway(runtime: Runtime, file: ServersFile, flags: Flags): Promise<Gateway> {
  const { Gateway } = await import('../../gateway/gateway.js')
  // No tool's name has a comma, so one can only be meant to separate.
  const patterns = (given?: string[]): string[] | undefined => given?.flatMap((each) => each.split(','))
  return new Gateway(runtime, file, { allow: patterns(flags['allow-tool']), deny: patterns(flags['deny-tool']) ?? [] })
}

async function check(gateway: Gateway, json = false): Promise<number> {
  // The servers have process groups of their own, so Ctrl-C does not reach them. Exiting does.
  process.once('SIGINT', () => process.exit(130))
  const servers = await checkServers(gateway).finally(() => gateway.close())
  await print(json ? `${JSON.stringify({ servers })}\n` : reportText(servers))
  return servers.some(({ state }) => state === 'failed') ? 1 : 0
}

export async function run(args: string[]): Promise<number> {
  const flags = readFlags(args)
  const root = rootOf(flags)
  const runtime = createRuntime({ host: 'mcp' })
  const file = flags.servers ? readServersFile(flags.servers, { env: runtime.env, folder: root }) : undefined
  const { serve } = await import('../../hosts/mcp/serve.js')
  const gateway = file && (await startGateway(runtime, file, flags))
  if (gateway && flags.check) return check(gateway, flags.json)
  if (process.stdin.isTTY) console.error('winnow mcp: waiting for an MCP client on stdin. Ctrl-C ends it.')
  const files = filesOf(runtime, root, flags, file)
  // Opening starts the threads and the index, so the first search is quick. It reports a failure too. An SSH login
  // waits until it is needed, and so does a thread that may find no room under `ulimit -v`.
  if (runtime.enabled('search') && !flags.remote && addressSpaceLeft() === Infinity) files.workspace().catch(() => {})
  await serve(runtime, { files, place: flags.remote ?? root, gateway })
  return 0
}
