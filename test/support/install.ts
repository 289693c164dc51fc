import { readFileSync } from 'node:fs'
import { parse } from 'jsonc-parser'
import { afterEach, vi } from 'vitest'
import { changeHost } from '../../src/cli/install/change-host.js'
import { tempDir } from './files.js'

const VARIABLES = [
  'PI_CODING_AGENT_DIR',
  'CLAUDE_CONFIG_DIR',
  'CODEX_HOME',
  'COPILOT_HOME',
  'DSH_HOME',
  'XDG_CONFIG_HOME',
  'OPENCODE_CONFIG',
  'OPENCODE_CONFIG_DIR',
  'GEMINI_CLI_HOME',
]

afterEach(() => {
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

/** Points every host at a scratch home that holds `files`. */
export function scratchHome(files = {}) {
  const home = tempDir(files)
  for (const name of VARIABLES) vi.stubEnv(name, '')
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home)
  return home
}

export async function change(action, ...args) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {})
  log.mockClear()
  await changeHost(action, args)
  return log.mock.calls.join('\n')
}

export const settingsIn = (file) => parse(readFileSync(file, 'utf8'))
