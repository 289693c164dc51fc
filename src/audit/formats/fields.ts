// Fields that several hosts write alike.
import type { Call, Json, Offered, Usage } from '../transcript.js'

export function count(value: unknown): number {
  return Number.isSafeInteger(value) && (value as number) > 0 ? (value as number) : 0
}

export function stringOr<T>(value: unknown, otherwise: T): string | T {
  return typeof value === 'string' && value !== '' ? value : otherwise
}

export function listOf(value: unknown): Json[] {
  return Array.isArray(value) ? value.filter((item) => item !== null) : []
}

/** From milliseconds or an ISO date. */
export function timeOf(value: unknown): number {
  return new Date(typeof value === 'number' ? value : String(value)).getTime()
}

/** The text of a string, or of a list of blocks. Images have none. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content
  return listOf(content)
    .flatMap((block) => (typeof block.text === 'string' ? [block.text] : []))
    .join('\n')
}

/** For a host whose count of input leaves out what the cache read and wrote. */
export function usageFromParts(uncached: unknown, cached: unknown, written: unknown, output: unknown): Usage {
  return {
    input: count(uncached) + count(cached) + count(written),
    cached: count(cached),
    written: count(written),
    writtenForHour: 0,
    output: count(output),
  }
}

/** Arguments come as an object, as its JSON, or as free text. */
function argumentsOf(value: unknown): Call['args'] {
  if (typeof value !== 'string') return value && typeof value === 'object' ? (value as Call['args']) : {}
  try {
    if (value.startsWith('{')) return JSON.parse(value)
  } catch {
    // A model may write broken JSON, which cost the same.
  }
  return { input: value }
}

const SHELL_TOOL = /^(bash|powershell|pwsh|shell|shell_command|exec_command|local_shell|run_shell_command)$/i

export function callOf(name: unknown, given: unknown): Call {
  const [tool, args] = [stringOr(name, 'unknown'), argumentsOf(given)]
  if (!SHELL_TOOL.test(tool)) return { tool, args }
  const command = args.command ?? args.cmd ?? ''
  // As in ["bash", "-lc", SCRIPT].
  if (Array.isArray(command))
    return { tool, args, command: command.slice(/^-\w*c$/.test(command[1]) ? 2 : 0).join(' ') }
  return { tool, args, command: String(command) }
}

/** The calls that still wait for their results. */
export class PendingCalls {
  private readonly calls = new Map<unknown, Call>()

  add(id: unknown, call: Call): void {
    this.calls.set(id, call)
  }

  take(id: unknown): Call {
    const call = this.calls.get(id) ?? { tool: 'unknown', args: {} }
    this.calls.delete(id)
    return call
  }
}

export function offered(schemas: unknown): Offered[] {
  return listOf(schemas).map((schema) => ({ name: String(schema.name), text: JSON.stringify(schema) }))
}
