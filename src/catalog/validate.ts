// The MCP SDK's interpreting validator is used: it is bundled already, knows every dialect that servers send, and runs
// no generated code. DSH's own validator refuses a schema with `$ref`, `anyOf` or `minimum`.
import { type CatalogTool, isRecord } from './types.js'

const MAX_PROBLEMS = 8
const MAX_PROBLEM_CHARS = 300

/** Lines that only say that something below them failed. */
const RESTATEMENT =
  /does not match (additional (properties|items) )?schema\.$|did not match schema\.$|subschema had errors\.$/

/** `format` is only advice in JSON Schema, and servers read `uri` or `date-time` more widely than a validator does. */
function withoutFormats(schema: object): object {
  return JSON.parse(
    JSON.stringify(schema, function (this: Record<string, unknown>, key, value) {
      return key === 'format' && typeof value === 'string' && 'type' in this ? undefined : value
    }),
  )
}

function readable(message: string): string {
  const all = message.split(/; (?=#)/)
  const specific = all.filter((problem) => !RESTATEMENT.test(problem))
  return [...new Set(specific.length > 0 ? specific : all)]
    .slice(0, MAX_PROBLEMS)
    .map((problem) =>
      problem
        .replace(/^#\/?/, '')
        .replace(/^: Instance/, 'The call')
        .replace('False boolean schema', 'Not expected here'),
    )
    .map((problem) => problem.slice(0, MAX_PROBLEM_CHARS))
    .join(' ')
}

/** What is wrong with the arguments, or `undefined` if nothing is known to be. */
export async function argumentProblem(tool: CatalogTool, args: unknown): Promise<string | undefined> {
  if (!isRecord(tool.inputSchema)) return undefined
  const { CfWorkerJsonSchemaValidator } = await import('@modelcontextprotocol/server/validators/cf-worker')
  try {
    const validate = new CfWorkerJsonSchemaValidator({ shortcircuit: false }).getValidator(
      withoutFormats(tool.inputSchema),
    )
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
