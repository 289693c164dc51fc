/** What CI services add to the output of the programs that they run. */

const SIGN =
  /^.{0,200}?(?:travis_(?:fold|time):(?:start|end)|##\[(?:group|section|error)\]|section_start:\d+:)|^\[Pipeline\] |^(?:[^\t\n]*\t[^\t\n]*\t)?\ufeff?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z |^Done\. Your build exited with |^.{0,12}The command ".*" (?:failed and )?exited with \d/m
/** Characters at each end of an output in which the signs are looked for. */
const REACH = 8000

/** How GitHub Actions, Azure Pipelines, Travis, GitLab, Jenkins, CircleCI and Buildkite say that a step failed. */
const FAILED_STEP =
  /##\[error\]|" (?:failed and )?exited with [1-9]|No output has been received in the last|The job exceeded the maximum|The log length has exceeded|ERROR: (?:Job failed|script returned exit code)|Exited with code (?:exit status )?[1-9]|The command exited with status [1-9]/

export function endsFailedStep(text: string): boolean {
  return FAILED_STEP.test(text)
}

export function hasCiMarks(output: string): boolean {
  return SIGN.test(output.slice(0, REACH)) || SIGN.test(output.slice(-REACH))
}
