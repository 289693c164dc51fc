/** The running commentary of installs and builds: lines that say a step was taken, and nothing of how it went. */
import { severityOf } from '../alarm.js'
import { ends, groupBy } from '../collections.js'
import { cutRoutine, isOpen, keep, type Recogniser } from '../line.js'

const STEPS = [
  // apt and dpkg
  /(?:Get|Hit):\d+ |Selecting previously unselected |Preparing to unpack |Unpacking |Setting up |Processing triggers /,
  // pip
  /Requirement already satisfied: |Collecting |Using cached |Downloading |━+ /,
  // npm, pnpm, cargo, go, Maven and Gradle
  /npm (?:http fetch \w+ [23]\d\d|timing) |Progress: resolved |(?:Compiling|Checking|Downloaded|Fresh) \S+ v\d/,
  /go: downloading |(?:\[INFO\] )?Download(?:ing|ed) from |Progress \(\d+\): |> Task \S+(?: UP-TO-DATE| NO-SOURCE)?$/,
  /\[INFO\] (?:$|-{3}|skip non existing |Changes detected |(?:Compiling|Copying) \d+ |Scanning for |Finished at: )/,
  // webpack, Terraform and OpenTofu
  /(?:\S+ ){1,2}[\d.]+ (?:bytes|[KM]iB) \[built\](?: \[code generated\])?$|modules by path |\+ \d+ modules?$/,
  /\S+: (?:Refreshing state\.\.\.|Reading\.\.\.|Read complete after )/,
  // make, CMake, Ninja and configure
  /make\[\d+\]: (?:Entering|Leaving|Nothing) |\[[ \d%/]+\] (?:Building|Compiling|Linking|Built|Generating) /,
  /checking (?!whether to ).*\.\.\. (?:\(cached\) )?yes$|config\.status: creating /,
]
const STEP = new RegExp(`^ *(?:${STEPS.map(({ source }) => source).join('|')})`)
/** A compiler's command line, as a build echoes it. Its options are full of words such as `error` and `warn`. */
const COMMAND_LINE =
  /^ *(?:libtool: (?:compile|link): (?!warning|error)|Running `(?:\S*\/)?rustc |(?:\S*[/-])?(?:cc|gcc|g\+\+|c\+\+|clang|clang\+\+) (?!.*: ).* -[co] )/

const MIN_STEPS = 12

export function isActivity(text: string): boolean {
  return COMMAND_LINE.test(text) || (STEP.test(text) && severityOf(text) === 'none')
}

export const recogniseActivity: Recogniser = (lines) => {
  const steps = lines.filter((line) => isOpen(line) && isActivity(line.text))
  if (steps.length < MIN_STEPS) return
  // The last step before an error is often the only line to say what was being built.
  const all = new Set(steps)
  let errors = 0
  lines.forEach((line, at) => {
    const next = lines[at + 1]
    if (all.has(line) && next && !all.has(next) && severityOf(next.text) === 'error' && errors++ < 5) keep(line)
  })
  const [commonest] = [...groupBy(steps, ({ text }) => /[a-z]+/i.exec(text)?.[0]).values()].sort(
    (a, b) => b.length - a.length,
  )
  ends(commonest!, 0, 1).forEach(keep)
  steps.forEach(cutRoutine)
}
