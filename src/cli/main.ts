import { winnowVersion } from '../base/package.js'
import { errorMessage } from '../base/text.js'
import { type Command, HelpRequest, print, UsageError } from './command.js'

/** Loaded on demand, so that no command pays for another's imports. */
const COMMANDS: Record<string, [summary: string, load: () => Promise<Command>]> = {
  audit: ["Show where your agents' tokens go, from their transcripts", () => import('./commands/audit.js')],
  trim: ['Switch off the tools that a project never uses', () => import('./commands/trim.js')],
  grep: ['Search file contents, as ripgrep does', () => import('./commands/grep.js')],
  glob: ['List the files that match a glob', () => import('./commands/glob.js')],
  find: ['Find files and folders by name', () => import('./commands/find.js')],
  ls: ['List a folder', () => import('./commands/ls.js')],
  run: ['Run a command and condense its output', () => import('./commands/run.js')],
  condense: ['Condense output from stdin', () => import('./commands/condense.js')],
  recall: ['Print the original of a shortened result', () => import('./commands/recall.js')],
  explain: ['Say what Winnow would do with a command', () => import('./commands/explain.js')],
  rule: ["Pin, list or remove a project's rules", () => import('./commands/rule.js')],
  status: ['Show the engine, the switches and the store', () => import('./commands/status.js')],
  stats: ['Show what was saved, by feature and by program', () => import('./commands/stats.js')],
  gain: ['Chart what was saved, by day', () => import('./commands/gain.js')],
  tools: ['Show what is condensed, declared and deferred', () => import('./commands/tools.js')],
  on: ['Switch a feature on', () => import('./commands/on.js')],
  off: ['Switch a feature off', () => import('./commands/off.js')],
  doctor: ['Test each part and suggest fixes', () => import('./commands/doctor.js')],
  repair: ['Mend DSH conversations that an upgrade would refuse', () => import('./commands/repair.js')],
  purge: ['Delete stored originals', () => import('./commands/purge.js')],
  install: ['Add Winnow to a host', () => import('./commands/install.js')],
  uninstall: ['Remove Winnow from a host', () => import('./commands/uninstall.js')],
  mcp: ['Serve search, recall and other MCP servers over stdio', () => import('./commands/mcp.js')],
  hook: ["Answer a host's hook", () => import('./commands/hook.js')],
}

const HELP_WORDS = ['help', '--help', '-h']
const HELP = `Usage: winnow COMMAND [OPTIONS]

${Object.entries(COMMANDS)
  .map(([name, [summary]]) => `  ${name.padEnd(11)}${summary}`)
  .join('\n')}

Run "winnow COMMAND --help" for a command's options, "winnow --version" for the version.
`

async function main([name, ...args]: string[]): Promise<number> {
  if (name === undefined || HELP_WORDS.includes(name)) {
    if (args[0] && !HELP_WORDS.includes(args[0])) return main([args[0], '--help'])
    await print(HELP)
    return 0
  }
  if (name === '--version' || name === '-V') {
    await print(`${winnowVersion()}\n`)
    return 0
  }
  if (!Object.hasOwn(COMMANDS, name)) {
    const { closest } = await import('fastest-levenshtein')
    const nearest = closest(name, Object.keys(COMMANDS))
    console.error(`winnow: there is no command "${name}". Did you mean "${nearest}"? See "winnow --help".`)
    return 2
  }
  const [, load] = COMMANDS[name]!
  const command = await load()
  try {
    return await command.run(args)
  } catch (error) {
    if (error instanceof HelpRequest) {
      await print(`${command.help.trimEnd()}\n`)
      return 0
    }
    const pointer = error instanceof UsageError ? ` See "winnow ${name} --help".` : ''
    console.error(`winnow ${name}: ${errorMessage(error)}${pointer}`)
    return 2
  }
}

// `run` shares stdout with its program, and a pipe turns non-blocking as soon as `process.stdout` is touched.
if (process.argv[2] !== 'run') {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` has had enough.
    if (error.code === 'EPIPE') process.exit(process.exitCode ?? 0)
    console.error(`winnow: cannot write the output: ${error.message}`)
    process.exit(2)
  })
}
process.exitCode = await main(process.argv.slice(2))
