// What a task is made of. A task says what the agent wants; `agent.ts` turns that into calls for the host at hand.
import type { ScriptedCall } from '../../test/harness/model.js'

/** Something that the agent must learn from a result in order to go on as it does. */
export interface Fact {
  pattern: RegExp
  /** What an agent that does not know the answer would search a cut result for. Without it, it fetches the whole. */
  lookFor?: string
}

export interface Act extends Required<ScriptedCall> {
  needs: Fact[]
}

export interface Task {
  name: string
  request: string
  /** Fills `scratch`, with the workspace in `scratch/repo`. Returns the arguments to Node of each MCP server. */
  prepare(scratch: string): Promise<Record<string, string[]>>
  acts(scratch: string): Act[]
}

type Need = RegExp | Fact

export function act(tool: string, args: Record<string, unknown>, ...needs: Need[]): Act {
  return { tool, args, needs: needs.map((need) => (need instanceof RegExp ? { pattern: need } : need)) }
}

export function bash(command: string, ...needs: Need[]): Act {
  return act('bash', { command, description: 'Run a command' }, ...needs)
}

/** A whole file, or the lines `from` to `to`. */
export function read(file_path: string, lines?: [from: number, to: number], ...needs: Need[]): Act {
  return act('read', { file_path, ...(lines && { offset: lines[0], limit: lines[1] - lines[0] + 1 }) }, ...needs)
}

export function grep(pattern: string, where: { path?: string; include?: string }, ...needs: Need[]): Act {
  return act('grep', { pattern, ...where }, ...needs)
}

export function edit(file_path: string, old_string: string, new_string: string): Act {
  return act('edit', { file_path, old_string, new_string })
}

/** The agent's plan, with the first `done` items completed. */
export function plan(items: string[], done: number): Act {
  const status = (index: number): string => (index < done ? 'completed' : index === done ? 'in_progress' : 'pending')
  return act('todo_write', { todos: items.map((content, index) => ({ content, status: status(index) })) })
}
