#!/usr/bin/env node
import { winnowVersion } from '../config/package.js'
import { type Command, HelpRequest, print, UsageError } from './command.js'

const SUMMARIES: Record<string, string> = {
  grep: 'Search file contents, as ripgrep does',
  glob: 'List the files that match a glob',
  find: 'Find files and folders by name',
  ls: 'List a folder',
  run: 'Run a command and condense its output',
  condense: 'Condense output from stdin',
  recall: 'Print an original that was condensed',
  explain: 'Say what Winnow would do with a command',
  rule: 'Pin, list or remove rules for Claude Code and Codex',
  status: 'Show the engine, the switches and the store',
  stats: 'Show what was saved, by feature and by program',
  gain: 'Chart what was saved, by day',
  tools: 'Show what is condensed, declared and deferred',
  on: 'Switch a feature on',
  off: 'Switch a feature off',
  doctor: 'Test each part and suggest fixes',
  purge: 'Delete stored originals',
  install: 'Add Winnow to a host',
  uninstall: 'Remove Winnow from a host',
  mcp: 'Serve search, recall and other MCP servers over stdio',
  hook: 'Answer a Claude Code or Codex hook',
}

const HELP = `Usage: winnow COMMAND [OPTIONS]

${Object.entries(SUMMARIES)
  .map(([name, summary]) => `  ${name.padEnd(11)}${summary}`)
  .join('\n')}

Run "winnow COMMAND --help" for a command's options, "winnow --version" for the version.
`

async function main([name, ...args]: string[]): Promise<number> {
  if (name === undefined || ['help', '--help', '-h'].includes(name)) {
    if (args[0]) return main([args[0], '--help'])
    await print(HELP)
    return 0
  }
  if (name === '--version' || name === '-V') {
    await print(`${winnowVersion()}\n`)
    return 0
  }
  if (!Object.hasOwn(SUMMARIES, name)) {
    const { closest } = await import('fastest-levenshtein')
    const nearest = closest(name, Object.keys(SUMMARIES))
    console.error(`winnow: there is no command "${name}". Did you mean "${nearest}"? See "winnow --help".`)
    return 2
  }
  // Loaded on demand, so that a hook does not pay for the search engine.
  const command: Command = await import(`./commands/${name}.ts`)
  try {
    return await command.run(args)
  } catch (error) {
    if (error instanceof HelpRequest) {
      await print(`${command.help.trimEnd()}\n`)
      return 0
    }
    const pointer = error instanceof UsageError ? ` See "winnow ${name} --help".` : ''
    console.error(`winnow ${name}: ${error instanceof Error ? error.message : error}${pointer}`)
    return 2
  }
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has had enough.
  if (error.code === 'EPIPE') process.exit(process.exitCode ?? 0)
  console.error(`winnow: cannot write the output: ${error.message}`)
  process.exit(2)
})
process.exitCode = await main(process.argv.slice(2))
