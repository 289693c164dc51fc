// Pi's grep, find and ls keep their schemas, prompt lines and rendering. Only the work is Winnow's, and Pi's own
// implementation is always the way back.
import { SearchError, type SearchErrorCode, type WorkspaceRegistry } from '../../search/index.js'
import { findTool } from '../../tools/find.js'
import { grepTool } from '../../tools/grep.js'
import { lsTool } from '../../tools/ls.js'
import type { ToolDefinition } from './api.js'
import { belongs, type PiHost, toOutput } from './host.js'

const TOOLS = [
  { name: 'grep', create: grepTool, stock: 'createGrepToolDefinition' },
  { name: 'find', create: findTool, stock: 'createFindToolDefinition' },
  { name: 'ls', create: lsTool, stock: 'createLsToolDefinition' },
] as const

/** Pi would fail in the same way, after downloading ripgrep or fd to find out. */
const CALLERS_FAULTS: SearchErrorCode[] = ['INVALID_PATTERN', 'PATH_NOT_FOUND', 'ABORTED']

function onOurEngine(
  { runtime }: PiHost,
  workspaces: WorkspaceRegistry,
  create: typeof grepTool,
  stock: ToolDefinition,
): ToolDefinition['execute'] {
  return async (id, args, signal, onUpdate, ctx) => {
    try {
      if (runtime.enabled('search')) {
        const call = { signal, conversation: ctx.sessionManager.getSessionId() }
        return toOutput(await workspaces.use(ctx.cwd, (workspace) => create(workspace, { runtime }).run(args, call)))
      }
    } catch (error) {
      if (error instanceof SearchError && CALLERS_FAULTS.includes(error.code)) throw error
      runtime.warn(`${stock.name} fell back to Pi's own`, error)
    }
    return stock.execute(id, args, signal, onUpdate, ctx)
  }
}

export function mountSearch(host: PiHost, workspaces: WorkspaceRegistry): void {
  const { pi, piPackage, runtime, ownTools } = host
  host.on('session_start', "search is left to Pi's own tools", async (_event, ctx) => {
    const builtIn = pi.getAllTools().flatMap(({ name, sourceInfo }) => (sourceInfo.source === 'builtin' ? [name] : []))
    const active = pi.getActiveTools()
    // Without Pi's own `read`, the user has kept the model from these files, or an extension works on another machine.
    const wanted = runtime.enabled('search') && builtIn.includes('read') && active.includes('read')
    const tools = TOOLS.filter(({ name }) => builtIn.includes(name))
    for (const tool of tools) {
      const stock = piPackage[tool.stock](ctx.cwd)
      pi.registerTool({ ...stock, defaultActive: false, execute: onOurEngine(host, workspaces, tool.create, stock) })
    }
    // Opening starts the threads and, in a repository, the index. A search reports any fault.
    if (wanted) workspaces.use(ctx.cwd, async () => {}).catch(() => {})
    const added = tools.map(({ name }) => name).filter((name) => !active.includes(name) && belongs(ctx, name, wanted))
    if (added.length > 0) pi.setActiveTools([...active, ...added])
    for (const name of added) ownTools.add(name)
  })
}
