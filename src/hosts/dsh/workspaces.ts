import type { Context } from '@deepseek-ai/cordis'
import type { Runtime } from '../../conversation/runtime.js'
import type { WorkspaceRegistry } from '../../search/index.js'

export type Workspaces = Pick<WorkspaceRegistry, 'use' | 'status'>

/** The workspaces that all conversations share. The engine loads on first use, so a failure there costs one call. */
export function sharedWorkspaces(ctx: Context, runtime: Runtime): Workspaces {
  let registry: WorkspaceRegistry | undefined
  ctx.effect(() => () => registry?.close())
  return {
    async use(root, task) {
      const { createWorkspaceRegistry } = await import('../../search/index.js')
      // The host's own tools search any path that the model names.
      registry ??= createWorkspaceRegistry({
        options: () => ({ ...runtime.settings().search, allowOutsideRoot: true }),
      })
      return registry.use(root, task)
    },
    status: (root) => registry?.status(root),
  }
}
