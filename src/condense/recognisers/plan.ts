/** Plans of Terraform and OpenTofu. Their resources read alike, but what is to become of each one is a fact of its own. */
import { keep, type Recogniser } from '../line.js'

const ACTION = /^ {2}# \S.* (?:(?:will|must) be \w|has moved to )/
const LOSS = /(?:destroyed|replaced(?:, as requested)?|# forces replacement)$/
const MAX_LOSSES = 200
const MAX_ACTIONS = 60

export const recognisePlan: Recogniser = (lines) => {
  const actions = lines.filter(({ text }) => text.startsWith('  # ') && ACTION.test(text))
  if (actions.length === 0) return
  const losses = lines.filter(({ text }) => text.includes('# ') && LOSS.test(text))
  losses.slice(0, MAX_LOSSES).forEach(keep)
  actions.slice(0, MAX_ACTIONS).forEach(keep)
}
