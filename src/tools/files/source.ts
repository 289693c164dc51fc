import type { Workspace } from '../../search/index.js'
import type { ToolCall } from '../tool.js'

/** A function is asked at each call, so it can open a workspace on first need or follow a working folder. */
export type WorkspaceSource = Workspace | ((call: ToolCall) => Workspace | Promise<Workspace>)
