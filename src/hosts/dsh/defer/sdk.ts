// Code Mode declares one tool, `run_code`, and lists the others as source code in a section of the system prompt.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import * as hostTools from '@deepseek-ai/dsh-tools'
import { type CatalogTool, describeTool, pruneSchema } from '../../../catalog/index.js'
import { programLanguage } from '../compat.js'

export const SDK_SECTION = 'tools:sdk'

/** From its heading to the end of its code block. The host folds descriptions into one line, so none ends it early. */
const SDK_TEXT = /(?<=^|\n)## [^\n]*run_code[^\n]*\n.*?\n```\w+\n.*?\n```(?=\n|$)/s
/** A member of a TypeScript interface, a Python method, or the comment that stands in for one. */
const MEMBER = /^ {2}"?([^\s":]+)"?: |^ {4}async def (\w+)\(|^ {4}# tools\["([^"]+)"\]/gm

export function sdkIn(system: string): string | undefined {
  return SDK_TEXT.exec(system)?.[0]
}

export function namesInSdk(sdk: string): string[] {
  return [...sdk.matchAll(MEMBER)].map(([, member, method, comment]) => member ?? method ?? comment ?? '')
}

const isPython = (ctx: Context): boolean => programLanguage(ctx) === 'python'

/** After 0.2.1-rc.2 the renderers are in a package that Winnow does not depend on. */
export function canRenderSdk(): boolean {
  return 'renderToolsSdk' in hostTools
}

/** The section as the host would write it if the agent had only these tools. */
export function renderSdk(ctx: Context, agent: Agent, names: readonly string[]): string {
  const definitions = names.flatMap((name) => ctx.tools.get(name, agent) ?? [])
  const render = isPython(ctx) ? hostTools.renderToolsSdkPy : hostTools.renderToolsSdk
  return render(
    definitions.map(({ name, description, parameters, output }) => ({
      name,
      description,
      parameters,
      output: output.schema,
    })),
  )
}

/** A tool as a program needs to know it, which includes what it returns. */
export function describeForCode(ctx: Context, agent: Agent | undefined, tool: CatalogTool): string {
  const output = ctx.tools.get(tool.name, agent)?.output.schema ?? {}
  if (isPython(ctx)) return `${describeTool(tool)}\nReturns: ${JSON.stringify(output)}`
  const args = hostTools.jsonSchemaToTs(pruneSchema(tool.inputSchema))
  const callee = /^[A-Za-z_$][\w$]*$/.test(tool.name) ? `tools.${tool.name}` : `tools[${JSON.stringify(tool.name)}]`
  // The host writes `unknown` for a schema beyond its subset, as many MCP schemas are. The JSON Schema then has to do.
  const head = args === 'unknown' ? describeTool(tool) : `## ${tool.name}\n${tool.description}`
  return `${head}\n${callee}(args: ${args === 'unknown' ? 'Arguments' : args}): Promise<${hostTools.jsonSchemaToTs(output)}>`
}
