// The MCP SDK's interpreting validator is used: it is bundled already, knows every dialect that servers send, and runs
// no generated code. DSH's own validator refuses a schema with `$ref`, `anyOf` or `minimum`.
import { type CatalogTool, isRecord } from './types.js'

const MAX_PROBLEMS = 8
const MAX_PROBLEM_CHARS = 300
const MAX_EXAMINED = 200
const UNEXPECTED = 'False boolean schema.'

/** Lines that only say that something below them failed. */
const RESTATEMENT =
  /does not match (additional (properties|items) )?schema\.$|did not match schema\.$|subschema had errors\.$/

/**
 * A copy that refuses no more than the server would. `format` is only advice, and servers read `uri` or `date-time`
 * more widely than a validator does. `nullable` comes with schemas that were made from OpenAPI.
 */
function lenient(schema: object): object {
  return JSON.parse(JSON.stringify(schema), (_key, node) => {
    if (!isRecord(node) || !(typeof node.type === 'string' || Array.isArray(node.type))) return node
    const { format: _format, ...rest } = node
    return node.nullable === true ? { ...rest, type: [node.type, 'null'].flat() } : rest
  })
}

/** The validator's message is `#/path: problem; #/path: problem`. */
function readable(message: string): string {
  const all = message.split(/; (?=#)/).map((line) => {
    const [, path = '', text = line] = /^#\/?(.*?): (.*)/s.exec(line) ?? []
    return { path, text }
  })
  const specific = all.filter(({ text }) => !RESTATEMENT.test(text)).slice(0, MAX_EXAMINED)
  // A known property that has a problem is also reported as an unknown one.
  const isEcho = ({ path, text }: (typeof all)[number]): boolean =>
    text === UNEXPECTED &&
    specific.some((other) => other.text !== UNEXPECTED && `${other.path}/`.startsWith(`${path}/`))
  const sentences = (specific.length > 0 ? specific.filter((problem) => !isEcho(problem)) : all).map(
    ({ path, text }) => {
      const sentence = text
        .replace(UNEXPECTED, 'Not expected here.')
        .replace(/^Instance/, path ? 'The value' : 'The call')
      return (path ? `${path}: ${sentence}` : sentence).slice(0, MAX_PROBLEM_CHARS)
    },
  )
  return [...new Set(sentences)].slice(0, MAX_PROBLEMS).join(' ')
}

/** What is wrong with the arguments, or `undefined` if nothing is known to be. */
export async function argumentProblem(tool: CatalogTool, args: unknown): Promise<string | undefined> {
  if (!isRecord(tool.inputSchema)) return undefined
  const { CfWorkerJsonSchemaValidator } = await import('@modelcontextprotocol/server/validators/cf-worker')
  try {
    const validate = new CfWorkerJsonSchemaValidator({ shortcircuit: false }).getValidator(lenient(tool.inputSchema))
    const { errorMessage } = validate(args)
    return errorMessage && readable(errorMessage)
  } catch {
    return undefined // The schema is at fault (a dangling `$ref`, a foreign regex), so the tool itself has to judge.
  }
}

/** Whether a tool's own error is about its arguments. -32602 is JSON-RPC's code for that. */
export function blamesArguments(error: string): boolean {
  return /-32602|\binvalid (arg|param|input)|\bvalidation (error|failed)|\bmissing required\b/i.test(
    error.slice(0, 500),
  )
}
