import type { ToolLists } from '../../commands/types.js'
import { runWinnowCommand, WINNOW_COMMAND } from '../../commands/winnow.js'
import type { WorkspaceRegistry } from '../../search/index.js'
import { TESTED } from '../tested.js'
import type { Context, ExtensionApi } from './api.js'
import { type PiHost, tellUser } from './host.js'

function toolLists(pi: ExtensionApi): ToolLists {
  const declared = pi.getActiveTools()
  const waiting = pi.getAllTools().filter(({ name, exposure }) => exposure === 'deferred' && !declared.includes(name))
  return { declared, deferred: waiting.map(({ name }) => name), note: 'Pi defers tools itself.' }
}

export function mountCommands(
  { pi, piPackage, runtime }: PiHost,
  workspaces: WorkspaceRegistry,
  showSavings: (ctx: Context) => Promise<void>,
): void {
  pi.registerCommand(WINNOW_COMMAND.name, {
    description: WINNOW_COMMAND.description,
    async handler(input, ctx) {
      const context = {
        runtime,
        conversation: ctx.sessionManager.getSessionId(),
        hosts: async () => [{ name: 'Pi', version: piPackage.VERSION, tested: TESTED.pi }],
        search: () => workspaces.status(ctx.cwd),
        tools: () => toolLists(pi),
      }
      const { kind, text } = await runWinnowCommand(context, input)
      tellUser(ctx, text, kind === 'error' ? 'error' : 'info')
      await showSavings(ctx)
    },
  })
}
