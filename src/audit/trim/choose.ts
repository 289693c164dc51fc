// Which of a project's unused tools its host can switch off without harm.
import type { ProjectTools } from '../pricing/spend.js'
import { type Unused, unusedIn } from '../unused.js'

export const TRIM_HOSTS = ['claude', 'codex'] as const
export type TrimHost = (typeof TRIM_HOSTS)[number]

export const isTrimHost = (host: string): host is TrimHost => TRIM_HOSTS.some((one) => one === host)

/**
 * The user's own actions need these: plan mode, questions, a JSON schema for the answer. Skill stays too: without it
 * Claude Code writes a skill's text into another tool's description, and the request grows.
 */
const CLAUDE_KEEPS = /^(EnterPlanMode|ExitPlanMode|AskUserQuestion|StructuredOutput|Skill)$/
/** A deferred tool costs only its name, which is not worth losing it for. */
const MIN_TOOL_TOKENS = 30
/** Codex has one switch for all of these. */
const CODEX_AGENT_TOOLS =
  /^((spawn|wait|close|resume|interrupt)_agent|list_agents|list_agent_models|followup_task|send_message|send_input)$/
const CODEX_AGENTS = 'subagents'

type Tools = Pick<ProjectTools, 'offered' | 'used'>

function codexAgents({ used }: Tools, unused: Unused[]): Unused[] {
  const members = unused.filter(({ kind, name }) => kind === 'tool' && CODEX_AGENT_TOOLS.test(name))
  if (members.length === 0 || [...used.keys()].some((name) => CODEX_AGENT_TOOLS.test(name))) return []
  const sum = (field: 'tokens' | 'bytes' | 'cost'): number => members.reduce((total, one) => total + one[field], 0)
  return [{ ...members[0]!, name: CODEX_AGENTS, tokens: sum('tokens'), bytes: sum('bytes'), cost: sum('cost') }]
}

export function trimmable(host: TrimHost, tools: Tools): Unused[] {
  // A name goes into the host's settings, where any other character could make it a pattern.
  const unused = unusedIn(tools).filter(({ current, name }) => current && /^[\w.-]+$/.test(name))
  const servers = unused.filter(({ kind }) => kind === 'server')
  if (host === 'codex') return [...codexAgents(tools, unused), ...servers]
  return [
    ...unused.filter(
      ({ kind, name, tokens }) => kind === 'tool' && tokens >= MIN_TOOL_TOKENS && !CLAUDE_KEEPS.test(name),
    ),
    ...servers,
  ]
}
