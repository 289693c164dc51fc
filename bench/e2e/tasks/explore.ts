// DSH's own published packages, about 3,600 files, as a monorepo that the agent has never seen.
import { join } from 'node:path'
import { ensureFixture } from '../../../test/harness/fixtures.js'
import { commit, copyCode } from '../repository.js'
import { act, bash, grep, plan, read, type Task } from '../task.js'

const PLAN = ['Map the repository', 'Follow shell output', 'Follow compaction', 'Write the summary']
const source = (name: string): string => `packages/dsh-${name}/lib/index.js`
const SOURCES = { path: 'packages', include: 'index.js' }

const SUMMARY = `# What happens to long shell output

1. dsh-subprocess-local keeps the tail of each stream in memory and spills the whole to a file.
2. dsh-bash-local sets that tail to 64,000 bytes (\`maxOutputBytes\`).
3. dsh-tool-bash renders both streams and names the spill file.
4. dsh-spill-policy cuts any result over 50,000 bytes (\`maxInlineBytes\`) to its head and tail.
5. At 80% of the context window, the pruner cuts old results over 8,192 characters.
6. If that is not enough, dsh-compaction-basic summarises all but the newest 16% of the window.
`

export const explore: Task = {
  name: 'Explore a repository',
  request:
    'I am new to this codebase. Trace what happens to very long shell output, from the process to compaction. Write it up in OUTPUT.md with each limit and where it is set.',

  async prepare(scratch) {
    copyCode(join(await ensureFixture('dsh'), 'node_modules/@deepseek-ai'), join(scratch, 'repo/packages'))
    await commit(join(scratch, 'repo'), 'Import 0.1.0-rc.8')
    return {}
  },

  acts: () => [
    plan(PLAN, 0),
    bash('ls -la && git log --oneline -5 && git ls-files | wc -l'),
    bash('ls packages', /dsh-tool-bash\b/, /dsh-spill-policy/, /dsh-compaction-basic/),
    read('packages/dsh/README.md'),
    bash(`grep -m1 '"description"' packages/dsh-{*bash*,*spill*,*compaction*,subprocess*,output*}/package.json`),
    bash(
      'find packages/dsh-tool-bash packages/dsh-bash-local packages/dsh-subprocess-local -type f | xargs wc -l',
      /subprocess-local\/lib\/index\.js/,
    ),
    plan(PLAN, 1),
    grep('truncated', SOURCES, { pattern: /dsh-tool-bash\/lib\/index\.js/, lookFor: 'bash' }),
    read(source('tool-bash'), [1, 130], /function renderResult/),
    read(source('tool-bash'), [219, 448]),
    grep('maxOutputBytes', SOURCES, /default\(64e3\)/),
    read(source('bash-local'), [105, 260], /collect\(this\.config\.maxOutputBytes\)/),
    grep('spillPath', { path: 'packages', include: '*.d.ts' }),
    bash(`grep -n "^function \\|^async function \\|= class" ${source('subprocess-local')}`, /611:.*OutputCollector/),
    read(source('subprocess-local'), [590, 740], /OutputCollector/),
    grep('maxSpillBytes|MAX_SPILL', SOURCES),
    act('glob', { pattern: 'packages/dsh-spill*/**' }, /dsh-spill-policy\/README\.md/),
    read('packages/dsh-spill-policy/README.md'),
    read(source('spill-policy'), undefined, /tools\/post-execute/),
    bash('grep -rn maxInlineBytes packages --include="*.yml"', /maxInlineBytes: 50000/),
    bash('grep -n -B3 -A6 "spill" packages/dsh-base/cordis.patch.yml'),
    read(source('spill-local'), [20, 138]),
    grep('TextRetainer', SOURCES, /dsh-output-retention/),
    bash('cat packages/dsh-output-retention/README.md'),
    bash('grep -rn "tools/post-execute" packages --include="*.js" | cut -c1-200', {
      pattern: /dsh-tools\/lib\/index\.js/,
      lookFor: 'dsh-tools/',
    }),
    plan(PLAN, 2),
    bash('grep -rli compaction packages --include="*.js" --include="*.yml"', /dsh-compaction-tool-result-pruner/),
    read('packages/dsh-compaction-basic/README.md', [1, 90]),
    grep('DEFAULT_(THRESHOLD|RETAIN)_RATIO =', SOURCES, /THRESHOLD_RATIO = 0?\.8/, /RETAIN_RATIO = 0?\.16/),
    read(source('compaction-basic'), [742, 962], /compactIfNeeded/),
    read(source('compaction-basic'), [372, 420], /selectCompactableRange/),
    grep('toolResultPruner', SOURCES),
    read(source('compaction-tool-result-pruner'), undefined, /thresholdChars: 8192/),
    bash('grep -rn -A5 "tool-result-pruner" packages --include="*.yml"', /thresholdChars: 8192/),
    grep('DEFAULT_CONTEXT_WINDOW =', SOURCES, /1e6/),
    bash('grep -rn contextWindow packages --include="*.js" | cut -c1-180', {
      pattern: /dsh-compaction-basic\/lib\/index\.js/,
      lookFor: 'compaction',
    }),
    grep('CHARS_PER_TOKEN', { path: source('token-meter') }, /CHARS_PER_TOKEN = 4/),
    bash('head -40 packages/dsh-token-meter/README.md'),
    plan(PLAN, 3),
    act('write', { file_path: 'OUTPUT.md', content: SUMMARY }),
    bash('git status --short', /OUTPUT\.md/),
    plan(PLAN, 4),
  ],
}
