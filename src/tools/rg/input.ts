import { type FileSystem, openWorkspace, type Workspace } from '../../search/index.js'

/** What ripgrep calls its standard input. */
export const STDIN_NAME = '<stdin>'

/** A workspace whose only file, `STDIN_NAME`, holds `bytes`. */
export function inputWorkspace(bytes: Uint8Array): Promise<Workspace> {
  const fs: FileSystem = {
    readdir: async () => [STDIN_NAME],
    stat: async (path) => ({ isFile: path !== '/', isDirectory: path === '/' }),
    readFileBuffer: async () => bytes,
  }
  return openWorkspace({ root: '/', fs })
}
