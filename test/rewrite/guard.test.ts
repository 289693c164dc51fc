import { describe, expect, it } from 'vitest'
import { guard } from '../../src/rewrite/guard.js'
import { planRewrite, shouldFallBack } from '../../src/rewrite/index.js'
import fuzz from '../fuzz/guard.fuzz.js'

const GIT = 'git -c advice.statusHints=false'
const settings = { exclude: ['git status docs'], rtk: true }
const planned = async (command, options = {}) => (await planRewrite(command, { settings, ...options })).rewrite?.command

describe('the guard', () => {
  it.each([
    ['git status', `${GIT} status`, true],
    ["cd 'a b' && git status -uall 2>&1; ls", `cd 'a b' && ${GIT} status -uall 2>&1; ls`, true],
    ['cat a.json | jq .scripts', 'cat a.json | jq -c .scripts', true],
    ['git log -3 "my file"', "rtk git log -3 'my file'", true],
    ['next build --debug', 'rtk next --debug', false],
    ['CI=1 cargo test $FILTER && git push', 'CI=1 rtk cargo test $FILTER && rtk git push', false],
  ])('passes %s as %s', (original, proposal, readOnly) => {
    expect(guard(original, proposal)).toEqual({ ok: true, readOnly })
  })

  it.each([
    ['other program run', 'npm run lint', 'rtk eslint', /runs "eslint" in place of "npm"/],
    ['other program run', 'python -m pytest', 'rtk pytest', /in place of "python"/],
    ['other program run', './git status', 'rtk git status', /in place of/],
    ['other program run', 'env', 'rtk env', /would not run env/],
    ['other program run', 'cd src', 'rtk cd src', /would not run cd/],
    ['other program run', 'PATH=bin git log', 'PATH=bin rtk git log', /variable PATH/],
    ['argument added', 'eslint --fix', 'rtk eslint --fix .', /adds the argument "\."/],
    ['argument added', 'git log', 'git log --no-merges', /adds the argument "--no-merges"/],
    ['argument added', 'next dev', 'rtk next dev', /adds the argument "build"/],
    ['argument added', 'next build', 'rtk next build', /adds the argument "build"/],
    ['argument added', 'git log', `${GIT} log`, /adds/],
    ['argument lost', 'git push origin main', 'rtk git push origin', /drops the argument "main"/],
    ['other program run', 'find . -name x', 'rtk find . -name x', /find of its own/],
    ['other program run', 'diff a b', 'rtk diff a b', /diff of its own/],
    ['other program run', 'rspec', 'rtk rspec', /bundle exec/],
    ['silent loss', 'git log --oneline', 'rtk git log --oneline', /drops merges/],
    ['silent loss', 'git diff --exit-code', 'rtk git diff --exit-code', /prints nothing/],
    ['silent loss', 'ls -lR', 'rtk ls -lR', /folders' names/],
    ['arguments swapped', 'diff a b', 'rtk diff b a', /changes the argument "a"/],
    ['quoting lost', 'ls "*.ts"', 'rtk ls *.ts', /changes the argument/],
    ['quoting lost', 'ls "$DIR"', 'rtk ls $DIR', /changes the argument/],
    ['quoting lost', "ls '~'", 'rtk ls ~', /changes the argument/],
    ['quoting lost', "make 'P=~/x'", 'rtk make P=~/x', /changes the argument/],
    ['command added', 'git status', 'rtk git status; touch x', /changes the commands/],
    ['joint changed', 'make && ls', 'make; rtk ls', /changes the commands/],
    ['variable lost', 'CI=1 make', 'rtk make', /changes the commands/],
    ['broken consumer', 'grep x f | wc -l', 'rtk grep x f | wc -l', /pipe consumes/],
    ['broken consumer', 'git diff > a.patch', 'rtk git diff > a.patch', /redirect >a.patch/],
    ['broken consumer', 'echo $(git status)', 'echo $(rtk git status)', /substitution/],
    ['broken consumer', 'echo "`git status`"', 'echo "`rtk git status`"', /substitution/],
    ['broken consumer', 'diff <(ls) f', 'diff <(rtk ls) f', /substitution/],
    ['broken consumer', '{ ls; } > f', '{ rtk ls; } > f', /group/],
    ['broken consumer', 'exec > f; ls', 'exec > f; rtk ls', /builtin exec/],
    ['machine format', 'git status --porcelain', 'rtk git status --porcelain', /machine format/],
    ['machine format', 'git log --format=%H', 'rtk git log --format=%H', /machine format/],
    ['edit anchors', 'cat a.ts', 'rtk read a.ts', /in place of "cat"/],
    ['shell function', 'git() { :; }; git status', 'git() { :; }; rtk git status', /shell function, git/],
    ['shell function', '. ./env.sh; git status', '. ./env.sh; rtk git status', /builtin \./],
    ['side effect', 'git commit -m x && git status', `git commit -m x && ${GIT} status`, /could not be run again/],
    ['unparsed', 'git status "', 'rtk git status "', /does not parse/],
    ['unparsed', 'git status', 'Usage: rtk <COMMAND>', /does not parse/],
    ['unparsed', '$GIT status', 'rtk $GIT status', /run time/],
  ])('refuses, for %s, %s as %s', (_fault, original, proposal, reason) => {
    expect(guard(original, proposal)).toEqual({ ok: false, reason: expect.stringMatching(reason) })
  })

  it.each([{ needsApproval: true }, { env: { 'BASH_FUNC_git%%': '() { :; }' } }, { env: { BASH_ENV: 'rc' } }])(
    'refuses under %j',
    (context) => expect(guard('git status', `${GIT} status`, context).ok).toBe(false),
  )

  it.skipIf(process.platform === 'win32')('agrees with bash on generated cases', () => {
    for (let seed = 0; seed < 400; seed++) fuzz(seed)
  })
})

describe('the plan', () => {
  it('adds flags in place, whatever surrounds them', async () => {
    expect(await planned('echo "日本 😀"\ngit -C a status # why')).toBe(`echo "日本 😀"\n${GIT} -C a status # why`)
    expect(await planned('git status | wc -l; git status')).toBe(`git status | wc -l; ${GIT} status`)
  })

  it.each([
    'git status --porcelain',
    'git status -s',
    'git status $FLAGS',
    'git status | head',
    'git status 2>/dev/null',
    'git diff --output=x; git status',
    'git branch new; git status',
    'jq . package.json',
    'jq -r .name package.json',
    'WINNOW_DISABLE=rewrite git status',
    'git status docs',
    'next build',
    '',
  ])('leaves %j as written', async (command) => expect(await planned(command)).toBeUndefined())

  it("turns to the table when rtk's proposal is refused", async () => {
    expect(await planned('git status', { askRtk: async () => 'rtk git status' })).toBe('rtk git status')
    expect(await planned('git status', { askRtk: async () => 'rtk git' })).toBe(`${GIT} status`)
  })

  it('falls back only where that repeats no side effect', () => {
    const rewrite = { source: 'rtk', command: 'rtk grep x f', readOnly: true }
    const failed = { exitCode: 2, stdout: '', stderr: 'broken' }
    expect(shouldFallBack(rewrite, failed)).toBe(true)
    expect(shouldFallBack({ ...rewrite, readOnly: false }, failed)).toBe(false)
    expect(shouldFallBack(rewrite, { exitCode: 1, stdout: '', stderr: '' })).toBe(false)
    expect(shouldFallBack(rewrite, { exitCode: 0, stdout: '', stderr: 'unknown option: -c' })).toBe(true)
  })
})
