// Tells what a call is from the names that hosts commonly use.
import type { Call, ResultKind } from './types.js'

const KINDS: [ResultKind, RegExp][] = [
  ['shell', /^(?:bash|pwsh|powershell|shell|run_shell_command)$/i],
  ['read', /^(?:read|view|read_file)$/i],
  ['search', /^(?:grep|glob|find|ls)$/i],
  ['edit', /^(?:edit|multiedit|write|notebookedit|apply_patch)$/i],
]

const FILE_READER = /(?:read|get|view|open|cat)\w*file|file_contents?|(?:^|__)(?:read|view|cat)$/i

export function callOf(tool: string, args: unknown): Call {
  const kind = KINDS.find(([, name]) => name.test(tool))?.[0] ?? 'other'
  const { command } = Object(args)
  return { kind, tool, args, command: kind === 'shell' && typeof command === 'string' ? command : undefined }
}

/** Whether a tool of kind `other`, such as an MCP server's, returns a file's text. */
export function isFileReader(tool: string): boolean {
  return FILE_READER.test(tool)
}

/** The file that a call's arguments name. */
export function fileOf({ args }: Call): string | undefined {
  const { path, file_path, filePath } = Object(args)
  return [path, file_path, filePath].find((value) => typeof value === 'string')
}

/** Equal for two calls that ask for the same thing. A shell call's description and time limit make no difference. */
export function requestOf({ kind, tool, args, command }: Call): string {
  if (command === undefined) return JSON.stringify([kind, tool, args])
  const { workdir, run_in_background } = Object(args)
  return JSON.stringify([command, workdir, Boolean(run_in_background)])
}
