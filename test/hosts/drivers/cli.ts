// An agent that puts the built `winnow run` in front of its commands.
import { run } from '../../harness/process.js'
import { winnow } from '../../support/cli.js'
import { recallId } from '../../support/logs.js'
import { because } from './common.js'

export const failure = /\nExit code 3$/
export const exceptions = {
  ...because('A command does not know who reads its output.', 'cap', 'repeat', 'noRecall'),
  ...because('It adds no message and no tool.', 'pins', 'pinsAfterCompaction', 'tools', 'toolsAfterResume'),
}

export async function start({ cwd, home, stock }) {
  const options = { cwd, env: { WINNOW_HOME: home } }
  async function runCommand(command) {
    const args = ['-c', command]
    const { stdout, exitCode } = await (stock
      ? run('sh', args, { cwd })
      : winnow(['run', '--', 'sh', ...args], options))
    return `${stdout}\nExit code ${exitCode}`
  }
  return {
    run: runCommand,
    read: (file) => runCommand(`cat ${file}`),
    recall: async (result) => (await winnow(['recall', recallId(result)], options)).stdout,
    end() {},
  }
}
