// The query string library qs with its own suite of 2,267 assertions, and two regressions put into its history.
// The first crashes the suite and so hides the second.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { commit, copyCode, linkPackages, replaceIn } from '../repository.js'
import { act, bash, edit, grep, plan, read, type Task } from '../task.js'

const PLAN = ['Reproduce the failure', 'Find and fix the cause', 'Add regression tests', 'Update the changelog, commit']
const LIMIT = { good: 'parts.length > limit', bad: 'parts.length >= limit' }
const LETTERS = { good: 'c >= 0x61 && c <= 0x7A) //', bad: 'c > 0x60 && c < 0x7A) //' }
const LIMIT_TEST = "        st.test('does not throw with exactly parameterLimit parameters', function (sst) {"
const ENCODE_TEST = "test('encode', function (t) {"
const ALL_PASS = { pattern: /# ok\b/, lookFor: '^# (tests|pass|fail|ok)' }

export const fixTests: Task = {
  name: 'Fix failing tests',
  request: 'CI went red on main. Get the tests passing again, add regression tests, update the changelog and commit.',

  async prepare(scratch) {
    const repo = join(scratch, 'repo')
    copyCode(join(await linkPackages(scratch), 'qs'), repo)
    // The published scripts also lint, and ask the registry for an audit.
    const manifest = JSON.parse(readFileSync(join(repo, 'package.json'), 'utf8'))
    manifest.scripts = { test: "tape 'test/**/*.js'" }
    writeFileSync(join(repo, 'package.json'), `${JSON.stringify(manifest, null, 4)}\n`)
    await commit(repo, 'v6.17.2')
    replaceIn(join(repo, 'lib/utils.js'), LETTERS.good, LETTERS.bad)
    await commit(repo, '[Refactor] `utils`: simplify a range check')
    replaceIn(join(repo, 'lib/parse.js'), LIMIT.good, LIMIT.bad)
    await commit(repo, '[Fix] `parse`: enforce `parameterLimit` earlier')
    return {}
  },

  acts: () => [
    bash('git status && git log --oneline -10', /enforce `parameterLimit` earlier/),
    bash('ls -la'),
    read('package.json', undefined, /"test": "tape/),
    plan(PLAN, 0),
    bash(
      'npm test',
      { pattern: /RangeError: Parameter limit exceeded\. Only 2/, lookFor: 'Error' },
      { pattern: /test\/parse\.js:2124/, lookFor: 'test/.*js:' },
    ),
    read('test/parse.js', [2070, 2145], /exactly parameterLimit parameters/),
    grep('parameterLimit', { path: 'lib' }, /Line 215/),
    read('lib/parse.js', [200, 330], /parts\.length >= limit/),
    bash('git show HEAD', /-.*parts\.length > limit/),
    grep('throwOnLimitExceeded', { path: 'README.md' }),
    plan(PLAN, 1),
    edit('lib/parse.js', LIMIT.bad, LIMIT.good),
    bash('node test/parse.js | tail -8', ALL_PASS),
    bash('npm test', { pattern: /not ok \d+[\s\S]*%7A/, lookFor: '^not ok|expected:|actual:' }),
    bash('npm test 2>&1 | grep -A 8 "^not ok" | head -60', /%7A/),
    bash(`node -e "console.log(require('./').stringify({ a: 'x y z' }))"`, /x%20y%20%7A/),
    grep('encode', { path: 'lib' }, /var encode = function/),
    read('lib/utils.js', [455, 592], /c < 0x7A/),
    bash('git log --stat -3', /simplify a range check/),
    bash('git show HEAD~1', /-.*c <= 0x7A/),
    edit('lib/utils.js', LETTERS.bad, LETTERS.good),
    bash(`node -e "console.log(require('./').stringify({ a: 'x y z' }))"`, /x%20y%20z/),
    bash('npm test', ALL_PASS),
    plan(PLAN, 2),
    act('glob', { pattern: 'test/**/*.js' }, /test\/utils\.js/),
    grep('^test\\(', { path: 'test' }, /test\('encode'/),
    read('test/utils.js', [1, 40]),
    grep('utils\\.encode\\(', { path: 'test/utils.js' }),
    edit(
      'test/utils.js',
      ENCODE_TEST,
      `${ENCODE_TEST}
    t.test('leaves the ends of each unreserved range alone', function (st) {
        st.equal(utils.encode('a z A Z 0 9'), 'a%20z%20A%20Z%200%209');
        st.equal(utils.encode('\`{@[/:'), '%60%7B%40%5B%2F%3A');
        st.end();
    });
`,
    ),
    bash('node test/utils.js', ALL_PASS),
    edit(
      'test/parse.js',
      LIMIT_TEST,
      `        st.test('does not throw for one parameter when parameterLimit is 1', function (sst) {
            sst.deepEqual(qs.parse('a=1', { parameterLimit: 1, throwOnLimitExceeded: true }), { a: '1' });
            sst.end();
        });

${LIMIT_TEST}`,
    ),
    bash('node test/parse.js | tail -8', ALL_PASS),
    grep('>= ?(options\\.)?(arrayLimit|limit)', { path: 'lib' }),
    read('lib/parse.js', [112, 160]),
    plan(PLAN, 3),
    read('CHANGELOG.md', [1, 25]),
    edit(
      'CHANGELOG.md',
      '## **6.17.2**',
      `## Unreleased
- [Fix] \`parse\`: do not throw for exactly \`parameterLimit\` parameters
- [Fix] \`utils\`: \`encode\`: leave \`z\` unescaped

## **6.17.2**`,
    ),
    bash('npm test 2>&1 | tail -8', /# pass +2270/),
    bash('git status', /CHANGELOG\.md/),
    bash('git diff', /\+.*parts\.length > limit/, /\+.*c <= 0x7A/, /\+.*ends of each unreserved range/),
    bash('git commit -am "[Fix] restore two boundary checks" && git log --oneline -3', /5 files changed/),
    plan(PLAN, 4),
  ],
}
