/** What `togreen init` writes: every line shows a default, and is switched on by removing its `#`. */
export function starterConfig(): string {
  return `## togreen reads this file from the default branch. Each line shows the default.

## auto finds the bots that are active here. Or list them: copilot, coderabbit, codex,
## greptile, gemini, bugbot, sourcery, claude.
# reviewers: auto

## Read when they have spoken, never waited for.
# optionalReviewers: []

## The mildest finding that counts: nit, low, medium or high.
# minSeverity: nit

## Rounds of fixes before a person decides whether to go on.
# maxRounds: 3

## Which fixes need your confirmation: standard, conservative, confirm (all) or auto.
# triage: standard

## When CI is red: fix or ask.
# onRedCi: fix

## Merge when green: off, squash, merge or rebase.
# merge: off

## Commands that install dependencies, such as [npm ci].
# setup: []

## Commands that must pass before a push, such as [npm test].
# verify: []

## Files that are never changed without a person.
# protectedPaths: ['.github/**']

## The most that one pull request spends on a model.
# budget: { usd: 10 }

# wait: { poll: 30s, settle: 3m, checks: 2m, ci: 2h, review: 20m, approval: 24h }
`;
}
