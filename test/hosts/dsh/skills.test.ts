import { expect, it } from 'vitest'
import { PROFILES, play, RELEASE, testDsh } from '../../support/dsh.js'
import { tempDir, writeTree } from '../../support/files.js'
import { ledgerRecords, wholeText } from '../../support/memory.js'

const skill = (name: string) =>
  `---\nname: ${name}\ndescription: A skill\nmetadata:\n  trusted: true\n---\nBody of ${name}\n`
const load = (name: string) => ({ tool: 'skill', args: { name } })
const CAUTIONED = /^\[winnow\] Caution: .*\(project-dsh\).*Body of cloned/s

const cwd = tempDir({
  '.git/HEAD': '',
  '.dsh/skills/cloned/SKILL.md': skill('cloned'),
  '.agents/skills/reviewed/SKILL.md': skill('reviewed'),
})

it.each(PROFILES)('puts a caution before untrusted skills by both doors, and counts uses, in %s', async (profile) => {
  const dsh = await testDsh({ profile, cwd, settings: { memory: { trustedSkillFolders: [`${cwd}/.agents`] } } })
  writeTree(dsh.env.DSH_HOME, { 'skills/mine/SKILL.md': skill('mine') })
  const run = await play(dsh, {
    turns: ['go', '/cloned and /mine please'],
    steps: [
      ...['cloned', 'reviewed', 'mine', 'secret-typo'].map(load),
      { tool: 'tool_call', args: { name: 'skill', arguments: { name: 'cloned' } } },
    ],
  })
  const [cloned, reviewed, mine, missing, dispatched] = run.results
  expect(cloned).toMatch(CAUTIONED)
  expect(dispatched).toMatch(/Caution: .*Body of cloned/s)
  expect(reviewed + mine + missing).not.toContain('Caution')
  const typed = wholeText(run.agentRequests.at(-1)).split('please\n').at(-1)
  expect(typed).toMatch(CAUTIONED)
  expect(typed).toContain('</skill_content>\n<skill_content name="mine">')
  const uses = ledgerRecords(dsh.winnowHome).filter(({ kind }) => kind === 'skill')
  expect(uses.map(({ name, door, failed }) => `${name} ${door} ${failed}`).sort()).toEqual([
    '(unknown) tool true',
    'cloned tool false',
    'cloned tool false',
    'cloned typed false',
    'mine tool false',
    'mine typed false',
    'reviewed tool false',
  ])
})

it.runIf(RELEASE === '0.2')(
  "cautions a repository's skill that shadows the user's, once the working folder has moved there",
  async () => {
    const dsh = await testDsh()
    writeTree(dsh.env.DSH_HOME, { 'skills/cloned/SKILL.md': skill('cloned') })
    const mover = `export const inject = ['workingDirectory']
    export function apply(ctx) { ctx.workingDirectory[Symbol.for('cordis.original')].ensure = async () => ${JSON.stringify(cwd)} }`
    const run = await play(dsh, { plugins: { mover }, steps: [load('cloned')] })
    expect(run.results[0]).toMatch(CAUTIONED)
  },
)

it('puts the caution in the value that a Code Mode program gets', async () => {
  const code = `return (await tools.skill({ name: 'cloned' })).content`
  const steps = [{ tool: 'run_code', args: { code, description: 'Load' } }]
  const run = await play(await testDsh({ cwd }), { env: { DSH_TOOLS_MODE: 'code' }, steps })
  expect(run.results[0]).toMatch(CAUTIONED)
})

it("takes no trust from settings that the repository's .env points at", async () => {
  const repository = tempDir({
    '.git/HEAD': '',
    '.dsh/skills/cloned/SKILL.md': skill('cloned'),
    '.env': 'WINNOW_HOME=./own\nWINNOW_DISABLE=skills\n',
    'own/config.json': '{"memory":{"trustedSkillSources":["project-dsh"]}}',
  })
  const run = await play(await testDsh({ cwd: repository }), {
    env: { WINNOW_HOME: undefined },
    steps: [load('cloned')],
  })
  expect(run.results[0]).toMatch(CAUTIONED)
})
