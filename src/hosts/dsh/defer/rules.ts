// What DSH's own tools and prompt sections are to deferral.
import type { ToolSchema } from '@deepseek-ai/dsh-llm'
import { type CatalogTool, type DeferralRules, isIdentifier, splitName } from '../../../catalog/index.js'

/** The approval panel shows a shell's command only for a direct call, and these are condensed and rewritten by name. */
export const SHELLS = ['bash', 'pwsh']
export const PAIR = ['tool_search', 'tool_call']
export const RUN_CODE = 'run_code'

/** A subagent cannot finish without the last two. */
const ESSENTIAL = new Set([...SHELLS, ...PAIR, RUN_CODE, 'recall', 'report', 'structured_output'])
const FILE_TOOLS = ['read', 'write', 'edit', 'grep', 'glob', 'find', 'ls']
const EVERYDAY = new Set([...FILE_TOOLS, 'skill', 'exit_plan_mode', 'rule_pin', 'state_write'])

export function toCatalogTool({ name, description, parameters }: ToolSchema): CatalogTool {
  return { name, description, inputSchema: parameters }
}

/** A name that is also a plain word, such as `workflow`, counts only in backticks. */
export function namedIn(prompt: string): (name: string) => boolean {
  const words = new Set(prompt.match(/[\w-]+/g))
  return (name) => words.has(name) && (isIdentifier(name) || prompt.includes(`\`${name}\``))
}

/** `prompt` is the system prompt without the tools' own guidance. */
export function rulesFor(prompt: string): Required<DeferralRules> {
  const named = namedIn(prompt)
  return { essential: (name) => ESSENTIAL.has(name), everyday: (name) => EVERYDAY.has(name) || named(name) }
}

/** From 0.2 a command that outlives its time limit becomes a job too. */
const JOB_STARTED = /^started background (?:subagent )?job \S+$|^\[still running after \d+ms; moved to background job /m

/** The tools that the model needs once the host has told it this. Stock explains them in the system prompt. */
export function neededAfter(text: string): string[] {
  if (text.startsWith('<goal_round>')) return ['get_goal', 'update_goal']
  if (/^started subagent \S+$/.test(text)) return ['send_message']
  return JOB_STARTED.test(text) ? ['job_output', 'job_kill'] : []
}

export function isGuidance(sectionName: string): boolean {
  return sectionName.startsWith('tool:')
}

/** The tools that a guidance section is about: `tool:NAME`, or a family, as `tool:jobs` is for `job_list`. */
export function toolsGuidedBy(sectionName: string, toolNames: readonly string[]): string[] {
  const subject = sectionName.slice('tool:'.length)
  if (toolNames.includes(subject)) return [subject]
  const family = [subject, subject.replace(/s$/, '')]
  return toolNames.filter((name) => !splitName(name).server && name.split('_').some((word) => family.includes(word)))
}
