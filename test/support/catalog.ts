import { createRuntime } from '../../src/conversation/runtime.js'
import { tempDir } from './files.js'

/** A tool whose parameters are all required strings, given as name and description. */
export function tool(name: string, description: string, parameters: Record<string, string> = {}) {
  const properties = Object.fromEntries(
    Object.entries(parameters).map(([key, text]) => [key, { type: 'string', description: text }]),
  )
  return { name, description, inputSchema: { type: 'object', properties, required: Object.keys(parameters) } }
}

export const TOOLS = [
  tool('mcp__forge__create_issue', 'Create an issue in a repository.', { title: 'One line' }),
  tool('mcp__forge__list_issues', 'List the issues of a repository.'),
  tool('mcp__forge__list_issue_types', 'List the types that issues can have.'),
  tool('mcp__forge__merge_pull_request', 'Merge a pull request.'),
  tool('mcp__forge__search', 'Search code.'),
  tool('mcp__tracker__create_issue', 'File a work item on a board.'),
  tool('mcp__disk__delete_directory', 'Delete a directory with all that it holds.', { path: 'Where it is' }),
  tool('mcp__browser__takeScreenshot', 'Capture the visible page.'),
  tool('mcp__browser__open', 'Go somewhere.', { url: 'The address' }),
  tool('mcp__rail__piao', '查询两个车站之间的火车余票'),
  tool('mcp__jp__tenki', 'あしたのてんきをしらべる'),
  tool('mcp__ru__otpravit', 'Отправляет сообщения пользователям'),
  tool('mcp__kr__mail', '이메일을 보냅니다'),
  tool('mcp__fr__meteo', 'Prévisions météo'),
  tool('geometry.circle_area', 'Calculate how much a circle covers.', { radius: 'In metres' }),
]

export const names = (tools) => tools.map(({ name }) => name)

export function runtimeWith(defer = {}, { home = tempDir(), env = {} } = {}) {
  return createRuntime({ host: 'mcp', hostConfig: { defer }, env: { ...env, WINNOW_HOME: home }, onWarning: () => {} })
}
