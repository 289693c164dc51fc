// DSH has no `find` or `ls`, so these two are opt-in: each costs schema bytes in every request.
import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import type { Feature } from '../../../base/features.js'
import { findTool } from '../../../tools/find.js'
import { lsTool } from '../../../tools/ls.js'
import { isLocal, workingDirectory } from '../compat.js'
import type { DshHost } from '../host.js'
import { toDefinition } from '../own-tools.js'

export const needs = ['tools']

/** Pi's parameters, in far fewer words. */
const TOOLS = [
  {
    create: findTool,
    description: 'Find files and folders by glob, skipping ignored ones. Results are relative to path.',
  },
  { create: lsTool, description: 'List a folder, with dotfiles.' },
]

function define(
  { ctx, runtime, workspaces }: DshHost,
  { create, description }: (typeof TOOLS)[number],
): ToolDefinition {
  // This one is only read for its schema: each call has a tool of its own, on its agent's working folder.
  const declared = create(() => Promise.reject())
  const types = Object.entries(declared.inputSchema.properties).map(([name, { type }]) => [name, { type }])
  const inputSchema = { ...declared.inputSchema, properties: Object.fromEntries(types) }
  return {
    ...toDefinition({ ...declared, description, inputSchema }),
    isConcurrencySafe: () => true,
    async execute(args, exec) {
      if (!isLocal(ctx, exec.agent))
        throw new Error('The files are not on this machine. Use glob or the shell instead.')
      const root = await workingDirectory(ctx, exec.agent, exec.signal)
      return workspaces.use(root, (workspace) => toDefinition(create(workspace, { runtime })).execute(args, exec))
    },
  }
}

export function mount(host: DshHost): void {
  const { ctx, runtime, ownTools } = host
  for (const tool of TOOLS) {
    const definition = define(host, tool)
    ownTools.add(ctx, definition, (agent) => runtime.enabled(definition.name as Feature) && isLocal(ctx, agent))
  }
}
