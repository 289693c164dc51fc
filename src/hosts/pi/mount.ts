import { createWorkspaceRegistry } from '../../search/index.js'
import type { ExtensionApi, PiPackage } from './api.js'
import { mountCommands } from './commands.js'
import { mountCondense } from './condense.js'
import { createHost } from './host.js'
import { mountPins } from './pins.js'
import { mountSavings } from './savings.js'
import { mountSearch } from './search.js'

export function mount(pi: ExtensionApi, piPackage: PiPackage): void {
  const host = createHost(pi, piPackage)
  const workspaces = createWorkspaceRegistry({
    options: () => ({ ...host.runtime.settings().search, allowOutsideRoot: true }),
  })
  host.on('session_shutdown', 'search did not shut down', () => workspaces.close())
  mountSearch(host, workspaces)
  mountCondense(host)
  mountPins(host)
  mountCommands(host, workspaces, mountSavings(host))
}
