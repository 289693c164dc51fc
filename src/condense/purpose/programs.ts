/** What one program is run for, as far as its name and arguments tell. */
import type { Stage } from './pipelines.js'

const anyOf = (...parts: string[]): RegExp => new RegExp(`^(?:${parts.join('|')})(?: |$)`, 'i')

/** Programs that print next to nothing, so that the output beside them is still all one command's. */
const QUIET = anyOf(
  String.raw`cd|pushd|popd|echo|printf|pwd|true|false|:|test|\[|export|unset|set|source|\.|wc|sleep|wait|exit|read|kill`,
  'mkdir|rm|cp|mv|touch|chmod|ln|which|date|trap|Set-Location|sed -i\\S*|git (?:add|stash|checkout|switch|restore)$',
  'git (?:add|checkout|switch|restore|stash (?:pop|push|apply|-\\S+))|nvm use|conda activate',
)

/** Programs that pick from or reshape their input. Whoever adds one has said what they want to see. */
const FILTER = anyOf(
  'head|tail|nl|sed|g?awk|[ef]?grep|rg|cut|tr|sort|uniq|wc|column|fold|expand|tac|jq|yq|paste|json.tool',
  'findstr|Select-(?:Object|String)|select|sls|Where-Object|Sort-Object|Format-\\w+',
)
const PASS_THROUGH = anyOf('tee|cat|less|more|ts|Out-(?:String|Host)|Tee-Object|xcpretty|xcbeautify')

const TASK = String.raw`(?:\S*[:_-])?(?:test|spec|e2e|build|compile|lint|check|typecheck|verify|ci|dev|serve|start|watch|cover|bundle|fmt|format)\S*`

/** Builds, test runs, linters, installs and servers. */
const NOISY = anyOf(
  // Build tools and compilers
  'cmake|meson|bazel(?:isk)? (?:build|test)|scons|configure|autoreconf|msbuild|xcodebuild',
  String.raw`(?:\S+-)?(?:cc|gcc|g\+\+|c\+\+|clang|clang\+\+)(?:-\d+)?|rustc|javac|javadoc|kotlinc|scalac|swiftc|tsc|tsgo|vue-tsc|ghc`,
  'webpack|vite|rollup|esbuild|parcel|tsup|(?:next|nuxt|astro|ng|gatsby) (?:build|dev|lint|test|serve)',
  'sphinx-build|mkdocs (?:build|serve)|latexmk|(?:pdf|xe|lua)latex|compileall|build|setup.py',
  String.raw`cargo (?:\+\S+ )?(?:build|check|test|clippy|nextest|install|fetch|update|doc|[bct])`,
  'go (?:build|test|vet|install|get|generate|mod (?:download|tidy|vendor))',
  '(?:dotnet|swift|zig|mix|stack|cabal|flutter|dart|deno|lein|rake|rails) (?:build|test|restore|publish|compile|analyze|check|lint|spec|server)',
  // Test runners
  'pytest|py.test|unittest|tox|nox|jest|vitest|mocha|ava|tape?|jasmine|karma|c8|nyc|playwright test|cypress run',
  String.raw`rspec|phpunit|pest|ctest|prove|bats|busted|gotestsum|ginkgo|(?:node|tsx) (?:-\S+ )*--test`,
  String.raw`(?:(?:python[\d.]*|bash|sh) )?(?:\S*/)?(?:(?:run[_-]?)?tests?\.sh|run[_-]?tests?(?:\.py)?|build\.sh|manage\.py test)`,
  // Linters and type checkers
  'eslint|biome|oxlint|stylelint|prettier|markdownlint\\S*|ruff|flake8|pylint|mypy|pyright|black|isort|pre-commit|rubocop',
  'golangci-lint|staticcheck|shellcheck|yamllint|hadolint|cppcheck|clang-tidy|phpstan|phpcs|perlcritic|codespell|swiftlint',
  // Package managers, and the scripts that they run
  String.raw`(?:npm|pnpm|yarn|bun|mise|just|task|composer) (?:-\S+ (?:[^-\s]\S* )?|workspace \S+ )*(?:run(?:-script)? )?(?:${TASK}|install|i|add|update|upgrade|rebuild|t|tsc|vitest|jest|eslint)`,
  'yarn$|(?:pip[\\d.]*|uv(?: pip)?|poetry|pipenv|conda|mamba|micromamba|gem|bundle|brew|pod) (?:install|sync|add|update|upgrade|wheel|create|lock)',
  String.raw`(?:apt|apt-get|dnf|yum|apk|zypper) (?:-\S+ )*(?:install|update|upgrade|dist-upgrade|add|remove|build-dep)`,
  // Transfers, deployments and servers
  'git (?:clone|fetch|push|submodule update)|wget(?!.* -q?O ?-)|(?:docker|podman)(?: buildx|[ -]compose)? (?:build|pull|push|up)',
  'ansible-playbook|(?:terraform|tofu) init|uvicorn|gunicorn|flask run|http.server|nodemon|gh run (?:watch|view .*--log(?:-failed)?)',
)

/** Programs that run whatever task they are given, which may be a build or a report. */
const TASK_RUNNER = anyOf(
  'g?make|ninja|mvnw?|gradlew?|sbt|ant|rake|turbo|nx|lerna|just|task|(?:npm|pnpm|yarn|bun|mise) run',
)
const BUILD_TASK = new RegExp(`^(?:${TASK}|all|install|package|assemble|clean|dist|release|docs?)$`, 'i')
const REPORT_TASK = /(?:^|[:_-])(?:help|list|ls|print|show|dump|report|stats|status|info)(?:[:_-]|$)/i
/** Options, their numbers and variables. */
const NOT_A_TASK = /^-|^\d+$|=/

/** Options that turn a build or a test run into a question. */
const QUESTION = anyOf(
  String.raw`.* --(?:dry-?run|just-print|simulate|assume-no|help\S*|version|list\S*|collect-only|co|fixtures|markers)(?:=\S*)?`,
  String.raw`.* (?:--(?:show-?config|print-config|explain|diff)(?:=\S*)?|dependency:(?:tree|list)|help:\S+)`,
  '.* --(?:(?:output|message)-format|reporter)[= ](?:json|sarif|xml|csv)',
  String.raw`g?make (?:.* )?-[a-z]*[np]|ninja (?:.* )?-[nt]|(?:git (?:push|fetch)|ctest) (?:.* )?-n|apt\S* (?:.* )?-s|tox -[al]`,
  String.raw`gradlew? .*(?:dependencies|tasks)|go test .*-(?:bench|list)\S*|ansible-playbook .*--check|cmake -L\w*`,
  'ruff (?:rule|config|linter)|vitest list|meson introspect',
)
/** A compiler or a formatter that is asked to print the code itself. */
const PRINTS_CODE =
  /^\S*(?:cc|\+\+|clang)\S* (?:.* )?(?:-E|-MM?|-o -)(?: |$)|^prettier (?!.*(?<= )(?:-[cwl]\b|--check|--write|--list))/
/** A limit that the caller set, or a script that they wrote into the command. Either shows just what they asked for. */
const TAILORED =
  / --(?:limit|tail|last|top|max-(?:count|results|items|rows))[= ]\d|^(?:python[\d.]*|node|ruby|perl) (?:-[ceEp] |-$)/
/** A format that was chosen for a program to read: by its name, or as a template. `--format stylish` is not one. */
const MACHINE_FORMAT =
  / --(?:porcelain|numstat|pretty=t?format:|(?:pretty|format)[= ].*(?:%|\{\{)|format[= ](?:json|sarif|xml|[ct]sv))/

/** Programs that print a log which something else wrote. */
const LOG_READER = anyOf(
  String.raw`journalctl|dmesg|(?:docker|podman|kubectl|oc|pm2|heroku|fly|vercel)(?:[ -]compose)? (?:-\S+ \S+ )*logs|glab ci trace`,
)

/** Programs that look something up. Their output is an answer even if it reads like a build's. */
const LOOKUP = anyOf(
  'git|[ef]?grep|rg|ag|ack|find|fd|ls|dir|tree|du|df|ps|diff|jq|yq|nm|objdump|readelf|Get-ChildItem|Select-String',
  'psql|mysql|sqlite3|duckdb|(?:kubectl|oc) (?:get|describe)|(?:terraform|tofu) (?:plan|show)|(?:npm|pnpm) (?:ls|list|view)',
  'gh|glab|curl|https?|aws|az|gcloud|redis-cli|mongosh|helm (?:get|template|list|diff)|(?:docker|podman) (?:ps|images|inspect)',
)

const READER = /^(?:cat|bat|batcat|head|tail|nl|less|more|sed|awk|type|get-content|gc)$/i

/** Words that are matched. The rest of a long command is its operands. */
const MAX_WORDS = 40

export type Role =
  'quiet' | 'filter' | 'pass-through' | 'noisy' | 'task' | 'log-reader' | 'machine' | 'lookup' | 'tailored' | 'unknown'

/** `piped` tells `grep` as a filter of another program from `grep` as a search. */
export function roleOf(stage: Stage, piped: boolean): Role {
  const text = stage
    .slice(0, MAX_WORDS)
    .map((word) => word.slice(0, 100))
    .join(' ')
  if (piped && !stage.includes('{}')) {
    if (PASS_THROUGH.test(text)) return 'pass-through'
    if (FILTER.test(text)) return 'filter'
  }
  if (QUIET.test(text)) return 'quiet'
  if (MACHINE_FORMAT.test(text)) return 'machine'
  if (QUESTION.test(text) || PRINTS_CODE.test(text)) return 'lookup'
  if (LOOKUP.test(text) && !NOISY.test(text)) return 'lookup'
  if (LOG_READER.test(text)) return 'log-reader'
  if (TAILORED.test(text)) return 'tailored'
  if (TASK_RUNNER.test(text)) {
    const tasks = stage.slice(1, MAX_WORDS).filter((word) => !NOT_A_TASK.test(word))
    if (tasks.some((task) => REPORT_TASK.test(task))) return 'task'
    const builds = tasks.length === 0 || tasks.some((task) => BUILD_TASK.test(task.slice(0, 100)))
    return builds || NOISY.test(text) ? 'noisy' : 'task'
  }
  return NOISY.test(text) ? 'noisy' : 'unknown'
}

/** The files whose text `stage` prints. `{}` stands for those that `find` or `xargs` supplies. */
export function filesReadBy([program = '', ...args]: Stage): string[] {
  const operands = args.filter((arg) => !/^(?:-|\+?\d+$)/.test(arg))
  if (program === 'git') {
    if (operands.includes('blame') || operands.includes('cat-file')) return operands.slice(-1)
    return operands.includes('show') ? operands.filter((arg) => arg.includes(':')) : []
  }
  if (!READER.test(program) || (program === 'sed' && args.some((arg) => arg.startsWith('-i')))) return []
  return program === 'sed' || program === 'awk' ? operands.slice(1) : operands
}
