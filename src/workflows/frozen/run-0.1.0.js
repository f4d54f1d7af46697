// GENERATED. Never edit, format or lint this file.
//
// It is the run's workflow of release 0.1.0, which replays the histories that this release began. esbuild bundled it
// from src/workflows/drive.ts at commit bf80ed9. One line differs: behind the patch `engine-2-hand-over`, the loop
// continues as new at its next pass, and the present engine takes over. It is wrapped in a function, so that other
// workflows do not evaluate it.
import * as temporal from "@temporalio/workflow";

export function loadFrozenRun() {
// src/workflows/drive.ts
const {
  allHandlersFinished,
  CancellationScope: CancellationScope3,
  condition: condition2,
  continueAsNew,
  isCancellation,
  patched
} = temporal;

// src/core/hash.ts
var LANES = [
  { seed: 2166136261, factor: 16777619 },
  { seed: 2654435769, factor: 1540483477 }
];
function keyOf(...parts) {
  const text = JSON.stringify(parts);
  return LANES.map(({ seed, factor }) => {
    let state = seed;
    for (let index = 0; index < text.length; index++) {
      state = Math.imul(state ^ text.charCodeAt(index), factor);
      state ^= state >>> 15;
    }
    return ((state >>> 0) % 36 ** 4).toString(36).padStart(4, "0");
  }).join("");
}

// src/core/words.ts
function shortSha(sha) {
  return sha.slice(0, 7);
}
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
function shorten(text, length) {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
function oneLine(text, length) {
  return shorten(text.replace(/\s+/g, " ").trim(), length);
}
function listed(items, most = 5) {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1) ?? ""}`;
}
function clockTime(epochMs) {
  return `${new Date(epochMs).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}
function unique(items) {
  return [...new Set(items)];
}

// src/core/finding.ts
function isSettled(disposition) {
  return disposition !== void 0 && disposition !== "left_open";
}
var TIERS = ["auto", "confirm", "human"];
function placeOf({ path, line }) {
  if (path === null) return "the pull request";
  return line === null ? path : `${path}:${line}`;
}

// src/core/record/dispositions.ts
function outcomeKey(id, outcome, heard) {
  return keyOf(id, outcome.disposition, outcome.commit, outcome.undone ? "undone" : null, heard);
}
function recordedFor(record, id) {
  const written = record.replied[id] ?? record.reported[id] ?? null;
  if (written && isSettled(written.disposition)) return written;
  const commit = record.commits.findLast(({ fixed, partial }) => fixed.includes(id) || partial.includes(id));
  if (!commit || written?.commit !== void 0 && commit.round <= written.round) return written;
  const outcome = {
    disposition: commit.fixed.includes(id) ? "fixed" : "left_open",
    commit: commit.sha
  };
  const heard = written?.heard;
  return { ...outcome, id, key: outcomeKey(id, outcome, heard), round: commit.round, heard };
}

// src/core/run/ledger.ts
var KEPT_NOTES = 10;
function emptyRound() {
  return { commits: [], counts: false, costUsd: 0, remarks: [] };
}
function emptyLedger() {
  return {
    startedAt: null,
    rounds: 0,
    trivialRounds: 0,
    overrides: [],
    spentUsd: 0,
    consentedUsd: 0,
    entries: {},
    slices: [],
    stack: null,
    round: emptyRound(),
    head: null,
    pushed: [],
    lastPush: null,
    lagSince: null,
    undoneFiles: [],
    said: [],
    base: null,
    branchUpdates: 0,
    hasSeenCi: false,
    agentLimit: null,
    resumes: 0,
    setbacks: {},
    hold: null,
    isCancelled: false,
    acknowledgements: [],
    hasHoldLabel: false,
    notified: null,
    notes: []
  };
}
function newHead(sha, since, needsAudit) {
  return {
    sha,
    since,
    needsAudit,
    reviews: {},
    isForgiven: false,
    ci: { signature: "", since },
    diagnoses: {},
    reruns: {},
    update: null,
    merge: null,
    dequeueSeen: 0
  };
}
function capOf(ledger, settings2) {
  return Math.max(settings2.maxRounds, ...ledger.overrides.map(({ to }) => to));
}
function roundOf(ledger) {
  return ledger.round.counts ? ledger.rounds : ledger.rounds + 1;
}
function budgetLeft(ledger, settings2) {
  return settings2.budget.usd - (ledger.spentUsd - ledger.consentedUsd);
}
function addNote(ledger, note) {
  ledger.notes = [...ledger.notes.filter((earlier) => earlier !== note), note].slice(-KEPT_NOTES);
}
function addRemark({ round }, remark) {
  round.remarks = [...round.remarks.filter((earlier) => earlier !== remark), remark].slice(-KEPT_NOTES);
}

// src/core/run/entries.ts
function entriesOf(ledger, stage) {
  const all = Object.values(ledger.entries);
  return stage ? all.filter((entry) => entry.stage === stage) : all;
}
function addEntry(ledger, kind, finding) {
  const entry = { kind, finding, stage: firstStage(kind), revision: 0, failures: 0 };
  ledger.entries[finding.id] = entry;
  return entry;
}
function isOpen(entry) {
  return !isSettled(entry.outcome?.disposition);
}
function tierOf(entry) {
  return entry.score?.tier ?? entry.chosenTier ?? entry.recordedTier ?? null;
}
function sliceOf(ledger, id) {
  return ledger.slices.find(({ changes }) => changes.some((change) => change.id === id));
}
function moveTo(entry, stage) {
  entry.stage = stage;
  entry.failures = 0;
  entry.revision += 1;
  delete entry.outcome;
}
function decide(ledger, entry, verdict) {
  dropSliceOf(ledger, entry);
  moveTo(entry, "decided");
  const key = outcomeKey(entry.finding.id, verdict, entry.heard);
  entry.outcome = { ...verdict, key, round: roundOf(ledger), head: ledger.head?.sha ?? null };
  if (!isOpen(entry)) {
    delete entry.text;
    delete entry.follows;
  }
}
function leaveOpen(ledger, entry, note) {
  decide(ledger, entry, { disposition: "left_open", note });
}
function reopen(ledger, entry) {
  dropSliceOf(ledger, entry);
  moveTo(entry, firstStage(entry.kind));
  delete entry.follows;
  delete entry.assessment;
  delete entry.score;
}
function dropSlice(ledger, slice) {
  ledger.slices = ledger.slices.filter((other) => other !== slice);
  ledger.stack = null;
  for (const { id } of slice.changes) {
    const entry = ledger.entries[id];
    if (entry?.stage === "prepared") moveTo(entry, "accepted");
  }
}
function dropSliceOf(ledger, entry) {
  const slice = entry.stage === "prepared" ? sliceOf(ledger, entry.finding.id) : void 0;
  if (slice) dropSlice(ledger, slice);
}
function firstStage(kind) {
  return kind === "review" ? "collected" : "accepted";
}

// src/core/run/duplicates.ts
var NEARBY_LINES = 10;
function markDuplicate(ledger, entry, of) {
  const leader = (of.follows === void 0 ? of : ledger.entries[of.follows]) ?? of;
  if (leader === entry || !isPrecedent(leader)) return false;
  if (leader.outcome && !isOpen(leader)) {
    const { disposition, issue, note } = leader.outcome;
    decide(ledger, entry, { disposition, issue, note, see: leader.finding.url });
    return true;
  }
  moveTo(entry, "following");
  entry.follows = leader.finding.id;
  return true;
}
function isPrecedent(entry) {
  const disposition = entry.outcome?.disposition;
  return entry.kind === "review" && (isOpen(entry) || disposition === "rejected" || disposition === "deferred");
}
function mergeDuplicates(ledger) {
  const leaders = /* @__PURE__ */ new Map();
  const all = entriesOf(ledger).filter(isPrecedent);
  const isFresh = (entry) => entry.stage === "collected" && entry.guidance === void 0;
  for (const entry of [...all.filter((one) => !isFresh(one)), ...all.filter(isFresh)]) {
    const marks = [entry.finding.fingerprint, entry.finding.remedy].filter((mark) => mark !== null);
    const twin = marks.flatMap((mark) => leaders.get(mark) ?? []).find((other) => isSamePoint(entry.finding, other));
    const mayMerge = isFresh(entry) && entry.finding.bot !== null && entry.chosenTier === void 0;
    if (mayMerge && twin && markDuplicate(ledger, entry, twin)) continue;
    for (const mark of marks) leaders.set(mark, [...leaders.get(mark) ?? [], entry]);
  }
}
function isSamePoint(one, leader) {
  const distance = Math.abs((one.line ?? 0) - (leader.finding.line ?? 0));
  if (one.commit === leader.finding.commit) return distance === 0;
  return !isOpen(leader) || distance <= NEARBY_LINES;
}
function followersOf(ledger, id) {
  return entriesOf(ledger).filter((entry) => entry.follows === id);
}
function syncFollowers(ledger) {
  for (const entry of entriesOf(ledger)) {
    if (entry.follows === void 0) continue;
    const leader = ledger.entries[entry.follows];
    const outcome = leader?.outcome;
    if (!leader || outcome?.disposition === "resolved_by_reviewer") {
      reopen(ledger, entry);
    } else if (leader.follows !== void 0 && leader.follows !== entry.finding.id) {
      entry.follows = leader.follows;
    } else if (!outcome) {
      if (entry.stage !== "following") moveTo(entry, "following");
    } else if (entry.outcome?.disposition !== outcome.disposition) {
      entry.score = leader.score;
      decide(ledger, entry, outcome);
    }
  }
}

// src/core/run/judgement.ts
var DISPOSITION_OF = {
  valid_but_already_fixed: "answered",
  stale_or_outdated: "resolved_with_evidence",
  duplicate: "rejected",
  non_actionable_preference: "rejected",
  false_premise: "rejected",
  conflicts_with_spec: "rejected",
  needs_human_decision: "left_open"
};
function judge(ledger, entry, assessment, score) {
  const { classification, reason, duplicateOf, requirement } = assessment;
  entry.assessment = assessment;
  entry.score = withPersonsWord(entry, score);
  if (classification === "valid_fix_required") return route(ledger, entry);
  if (classification === "duplicate" && duplicateOf !== void 0) {
    const original = Object.hasOwn(ledger.entries, duplicateOf) ? ledger.entries[duplicateOf] : void 0;
    if (original && markDuplicate(ledger, entry, original)) return;
    const isCircular = original === entry || original?.follows === entry.finding.id;
    if (isCircular) return leaveOpen(ledger, entry, "The agent named no original that this repeats.");
  }
  if (reason.trim() === "") return leaveOpen(ledger, entry, "The agent gave no reason for declining it.");
  if (classification === "conflicts_with_spec" && !requirement) {
    return leaveOpen(ledger, entry, `It may conflict with a requirement that is not written down. ${reason}`);
  }
  const note = requirement ? `${reason} The requirement: "${requirement}"` : reason;
  decide(ledger, entry, { disposition: DISPOSITION_OF[classification], note });
}
function route(ledger, entry) {
  if (entry.score?.tier !== "human") return moveTo(entry, "accepted");
  if (entry.assessment?.approach) return moveTo(entry, "deferring");
  leaveOpen(ledger, entry, entry.assessment?.reason ?? "It is too unclear to fix.");
}
function withPersonsWord({ chosenTier, guidance }, score) {
  const overridden = (tier, why) => tier === score.tier ? score : { ...score, tier, overrides: [...score.overrides, why] };
  if (chosenTier) return overridden(chosenTier, "a person chose its tier");
  return guidance !== void 0 && score.tier === "human" ? overridden("confirm", "a person gave guidance") : score;
}

// src/core/triage/paths.ts
var FIXTURE = /(?:^|\/)(?:_{0,2}(?:fixtures?|snapshots|mocks)_{0,2}|test[-_]?data|goldens?|cassettes)\/|\.(?:snap|snapshot|golden|ambr)$/i;
var TEST = [
  /(?:^|\/)(?:tests?|spec|__tests__|e2e|cypress)\//i,
  /(?:^|\/)[^/]+\.(?:Unit|Integration)?Tests?\//,
  /(?:^|\/)src\/[a-z]+Test\//,
  /[._-](?:test|spec|cy)\.(?!ya?ml$|json$|md$)\w+$/,
  /(?:^|\/)(?:test_[^/]+\.(?:py|rb)|conftest\.py|tests?\.(?:py|rs|[cm]?[jt]s))$/,
  /(?:Tests?|Spec|[a-z]IT)\.(?:java|kt|scala|cs|swift|php)$/
];
var PROSE = [
  /\.(?:md|mdx|mdc|markdown|rst|adoc|asciidoc)$/i,
  /(?:^|\/)(?:README|LICEN[CS]E|CHANGELOG|CONTRIBUTING|NOTICE|AUTHORS|llms)(?:\.txt)?$/i,
  /(?:^|\/)docs?\/(?:.*\/)?(?!requirements)[^/]+\.txt$/i,
  /(?:^|\/)\.(?:cursor|windsurf|cline)rules$/
];
var CI = [
  /^\.github\/(?:workflows|actions)\//,
  /^\.(?:ci|circleci|buildkite|woodpecker|teamcity)\//,
  /(?:^|\/)(?:\.gitlab-ci|\.travis|\.drone|\.?appveyor|azure-pipelines|bitbucket-pipelines|cloudbuild|\.?codecov)\.ya?ml$/,
  /(?:^|\/)Jenkinsfile$/,
  // These decide which tests run.
  /(?:^|\/)(?:(?:jest|vitest|playwright|cypress)\.config\.\w+|\.mocharc\.\w+|pytest\.ini|tox\.ini|\.rspec)$/
];
function isTestPath(path) {
  return isFixturePath(path) || TEST.some((pattern) => pattern.test(path));
}
function isFixturePath(path) {
  return FIXTURE.test(path);
}
function isProsePath(path) {
  return !isFixturePath(path) && PROSE.some((pattern) => pattern.test(path));
}
function isCiPath(path) {
  return CI.some((pattern) => pattern.test(path));
}
function stemOf(path) {
  const name = path.slice(path.lastIndexOf("/") + 1).replace(/^\./, "");
  return name.replace(/\..*/s, "").replace(/^test_|[_-](?:test|spec)$|(?<=[a-z0-9])(?:Tests?|Spec|IT)$/, "");
}

// src/core/run/pushed.ts
function notePushed(ledger, commits, verify) {
  const pushed = commits.flatMap(({ key, sha }) => {
    const slice = ledger.slices.find((candidate) => candidate.key === key);
    return slice ? [{ slice, sha }] : [];
  });
  const tip = pushed.at(-1)?.sha;
  if (tip === void 0) return;
  ledger.slices = ledger.slices.filter((slice) => !pushed.some((done) => done.slice === slice));
  ledger.stack = null;
  const fixes = pushed.filter(({ slice }) => slice.kind !== "conflict");
  if (fixes.length > 0 && !ledger.round.counts) {
    const entries = fixes.flatMap(({ slice }) => slice.changes.flatMap(({ id }) => ledger.entries[id] ?? []));
    ledger.rounds += 1;
    ledger.round.counts = true;
    ledger.trivialRounds = entries.every(isTrivial) ? ledger.trivialRounds + 1 : 0;
  }
  for (const { slice, sha } of pushed) {
    ledger.round.commits.push({ sha, subject: slice.subject });
    for (const { id, outcome, summary } of slice.changes) {
      const entry = ledger.entries[id];
      if (!entry) continue;
      const disposition = outcome === "fixed" ? "fixed" : "left_open";
      decide(ledger, entry, { disposition, note: summary, commit: sha, checkedBy: verify });
      if (entry.outcome) entry.outcome.head = tip;
    }
  }
  syncFollowers(ledger);
}
function isTrivial({ kind, finding, assessment }) {
  if (kind !== "review" || assessment?.nature === "bug" || assessment?.nature === "security") return false;
  if (finding.severity !== null) return finding.severity === "nit" || finding.severity === "low";
  return /\b(nit|nitpick|typo|spelling|whitespace)\b/i.test(finding.title) || isProsePath(finding.path ?? "");
}

// src/core/run/absorb-work.ts
var AGENT_ATTEMPTS = 2;
function spend(ledger, costUsd) {
  ledger.spentUsd += costUsd;
  ledger.round.costUsd += costUsd;
}
function absorbAssessments({ ledger }, given, result) {
  const entries = stillCurrent(ledger, given.subjects);
  if (!isDone(ledger, entries, result)) return;
  for (const entry of entries) {
    const found = result.findings.find(({ id }) => id === entry.finding.id);
    if (found) judge(ledger, entry, found.assessment, found.score);
    else leaveOpen(ledger, entry, "The agent said nothing about it.");
  }
}
function absorbFix(moment, given, result) {
  const { ledger } = moment;
  if (result.kind === "stack_lost") {
    ledger.stack = null;
    return;
  }
  const entries = stillCurrent(ledger, given.subjects);
  if (!isDone(ledger, entries, result) || entries.length < given.subjects.length) return;
  if (result.leftOut.length > 0) {
    addRemark(ledger, `Edits that no finding asked for were left out: ${listed(result.leftOut)}.`);
  }
  const changed = entries.filter(({ finding }) => result.slice?.changes.some(({ id }) => id === finding.id));
  for (const entry of entries.filter((one) => !changed.includes(one))) {
    leaveOpen(ledger, entry, result.unfixed[entry.finding.id] ?? "The agent did not fix it.");
  }
  if (result.slice) keepSlice(moment, changed, result.slice, result.scores);
}
function keepSlice({ ledger, now }, entries, slice, scores) {
  const rescored = entries.map((entry) => {
    const score = scores[entry.finding.id];
    return { entry, score: score && withPersonsWord(entry, score) };
  });
  const isAuto = rescored.every(({ score }) => score?.tier === "auto");
  if (!isAuto && entries.length > 1) {
    for (const entry of entries) entry.isAlone = true;
    return;
  }
  for (const { entry, score } of rescored) entry.score = score;
  const [first] = entries;
  if (first?.score?.tier === "human") return route(ledger, first);
  for (const entry of entries) moveTo(entry, "prepared");
  ledger.slices.push({ ...slice, approval: isAuto ? "needless" : "awaited", preparedAt: now });
  if (isAuto && slice.kind !== "conflict") ledger.stack = slice.tree;
}
function absorbPush({ ledger, settings: settings2 }, given, result) {
  if (result.kind === "verified") {
    for (const slice of ledger.slices) slice.tree = result.trees[slice.key] ?? slice.tree;
  } else if (result.kind === "pushed") {
    notePushed(ledger, result.commits, settings2.verify);
    ledger.lastPush = { from: given.head, to: result.commits.at(-1)?.sha ?? given.head, at: result.at };
  } else {
    const slice = ledger.slices.find(({ key }) => key === result.key);
    if (!slice) return;
    const entries = slice.changes.flatMap(({ id }) => ledger.entries[id] ?? []);
    dropSlice(ledger, slice);
    for (const entry of entries) {
      if (result.kind === "broken") leaveOpen(ledger, entry, result.reason);
      else if (result.isEmpty) reopen(ledger, entry);
      else
        addRemark(ledger, `A prepared fix no longer applied to ${shortSha(given.head)} and was made anew.`);
    }
  }
}
function absorbAudit({ ledger }, _given, { undone }) {
  if (ledger.head) ledger.head.needsAudit = false;
  ledger.undoneFiles = unique([...ledger.undoneFiles, ...undone.flatMap(({ files }) => files)]);
  for (const entry of entriesOf(ledger, "decided")) {
    const { commit, undone: isKnown } = entry.outcome ?? {};
    if (entry.kind !== "review" || commit === void 0 || isKnown) continue;
    if (!undone.some(({ sha }) => sha === commit)) continue;
    const note = `A person took back the fix in ${shortSha(commit)}, so togreen does not make it again.`;
    decide(ledger, entry, { disposition: "left_open", note, commit, undone: true, isFinal: true });
  }
}
function absorbDeferral({ ledger }, { subject }, result) {
  for (const entry of stillCurrent(ledger, [subject])) {
    if ("refused" in result) leaveOpen(ledger, entry, `Its issue could not be filed: ${result.refused}`);
    else
      decide(ledger, entry, {
        disposition: "deferred",
        note: entry.assessment?.approach ?? "",
        issue: result.number
      });
  }
}
function stillCurrent(ledger, subjects) {
  return subjects.flatMap(({ finding, revision }) => {
    const entry = ledger.entries[finding.id];
    return entry?.revision === revision ? [entry] : [];
  });
}
function isDone(ledger, entries, result) {
  spend(ledger, result.costUsd);
  if (result.kind === "done") return true;
  if (result.kind === "limited") {
    ledger.agentLimit = { until: result.retryAt, reason: result.reason };
    addRemark(ledger, `The agent was at its usage limit until ${clockTime(result.retryAt)}.`);
    return false;
  }
  for (const entry of entries) {
    entry.failures += 1;
    if (result.kind === "refused" || entry.failures >= AGENT_ATTEMPTS)
      leaveOpen(ledger, entry, result.reason);
  }
  return false;
}

// src/core/run/absorb.ts
var ABSORB = {
  audit: absorbAudit,
  assess: absorbAssessments,
  fix: absorbFix,
  push: absorbPush,
  defer: absorbDeferral,
  answer({ ledger }, { answers }, { answered }) {
    for (const { id, thread } of answered) {
      const entry = ledger.entries[id];
      if (!entry) continue;
      entry.repliedKey = answers.find((answer) => answer.id === id)?.reply?.key ?? entry.repliedKey;
      entry.thread = thread ?? entry.thread;
    }
  },
  requestReview({ ledger }, { bot }, { at, failure }, { isRetry, answers, after }) {
    if (!ledger.head) return;
    const { asks = 0, retries = 0 } = ledger.head.reviews[bot] ?? {};
    ledger.head.reviews[bot] = {
      since: at,
      asks: asks + 1,
      retries: retries + Number(isRetry),
      answered: answers,
      requestFailed: failure
    };
    if (after !== void 0) addRemark(ledger, `${after} It was asked again; this is not counted.`);
  },
  comment({ ledger }, { key }, _result, memo) {
    ledger.said.push(key);
    ledger.acknowledgements = ledger.acknowledgements.filter((posting) => posting.key !== key);
    if (!memo) return;
    for (const [id, outcomeKey2] of Object.entries(memo.reported)) {
      const entry = ledger.entries[id];
      if (entry) entry.reportedKey = outcomeKey2;
    }
    ledger.round = emptyRound();
  },
  showDiff({ ledger }, { key }) {
    ledger.said.push(key);
  },
  review({ ledger, now }, { key }, result) {
    if (ledger.head) ledger.head.reviewedAt = now;
    spend(ledger, result.costUsd);
    if (result.kind === "done") ledger.said.push(key);
    else ledger.agentLimit = { until: result.retryAt, reason: result.reason };
  },
  label({ ledger, settings: settings2 }, { remove }, _result, { key }) {
    ledger.said.push(key);
    if (remove.includes(settings2.labels.human)) ledger.hasHoldLabel = false;
  },
  diagnose({ ledger }, _given, diagnoses) {
    if (ledger.head) Object.assign(ledger.head.diagnoses, diagnoses);
  },
  rerun({ ledger, now }, { id, attempt: attempt2 }, { refused }) {
    if (!ledger.head) return;
    ledger.head.reruns[id] = { attempt: attempt2, refused };
    ledger.head.ci.since = now;
    if (refused === void 0) addRemark(ledger, "CI failed outside the code and was rerun once.");
  },
  updateBranch({ ledger }, _given, update) {
    ledger.branchUpdates += 1;
    if (ledger.head) ledger.head.update = update;
  },
  askPeople({ ledger }, { keys }, { refused }) {
    ledger.said.push(...keys);
    if (refused !== void 0) addNote(ledger, `People could not be asked to review again: ${refused}`);
  },
  sweep({ ledger }, { key }, { costUsd }) {
    ledger.said.push(key);
    spend(ledger, costUsd);
  },
  merge({ ledger, now }, _given, result) {
    const refused = result.kind === "refused" && !result.passing ? result.reason : void 0;
    if (ledger.head) ledger.head.merge = { at: now, refused };
  },
  deleteBranch({ ledger }, { branch }, { reason }) {
    ledger.said.push(keyOf("deleted", branch));
    if (reason !== void 0) addNote(ledger, `The branch was kept: ${reason}`);
  },
  setStatus({ ledger }, { sha, state }) {
    if (ledger.head?.sha === sha) ledger.head.status = state;
  }
};
function begin({ ledger, settings: settings2, now }, step) {
  if (step.action === "label" && step.given.add === settings2.labels.human) ledger.hasHoldLabel = true;
  if (step.action === "setStatus" && ledger.head?.sha === step.given.sha) ledger.head.status = "unsure";
  if (step.action === "comment" && step.memo) ledger.round.report = { ...step.given, ...step.memo };
  if (step.action === "merge" && ledger.head) ledger.head.merge = { at: now };
  if (step.action === "push") ledger.round.answers = { head: step.given.head, ci: step.memo.ci };
}
function absorb(moment, step, result) {
  const { action, given, memo } = step;
  ABSORB[action](moment, given, result, memo);
  syncFollowers(moment.ledger);
}

// src/core/run/repairs.ts
function realFailures(head, { ci }) {
  return ci.others.filter(({ key, state }) => state === "failed" && head.diagnoses[key]?.kind === "real");
}
function isDeclined(ledger, kind) {
  return entriesOf(ledger).some(
    (entry) => entry.kind === kind && entry.outcome?.head === ledger.head?.sha && entry.outcome?.commit === void 0 && !isOpen(entry)
  );
}
function trackRepairs(ledger, head, snapshot, settings2) {
  const { pull } = snapshot;
  const failures = realFailures(head, snapshot);
  const names2 = failures.map(({ name }) => name);
  const ci = repair(
    `ci-${keyOf(head.sha, ...names2)}`,
    `CI fails: ${listed(names2)}`,
    failures[0]?.url ?? pull.url
  );
  const added = track(ledger, "ci", failures.length > 0 ? ci : null);
  if (added && settings2.onRedCi === "ask")
    leaveOpen(ledger, added, "onRedCi is ask, so it goes to a person.");
  if (pull.mergeable === "unknown") return;
  const conflict = repair(`base-${keyOf(head.sha)}`, `The branch conflicts with ${pull.base}`, pull.url);
  track(ledger, "conflict", pull.mergeable === "conflicting" ? conflict : null);
}
function track(ledger, kind, present) {
  if (isDeclined(ledger, kind)) return null;
  const gone = entriesOf(ledger).filter(
    (entry) => entry.kind === kind && entry.finding.id !== present?.id && (entry.outcome?.commit === void 0 || isOpen(entry))
  );
  for (const entry of gone) {
    dropSliceOf(ledger, entry);
    Reflect.deleteProperty(ledger.entries, entry.finding.id);
  }
  if (!present) return null;
  const known = ledger.entries[present.id];
  if (!known) return addEntry(ledger, kind, present);
  if (known.outcome?.disposition === "fixed") {
    const note = "A person took back the fix, so togreen does not make it again.";
    decide(ledger, known, {
      disposition: "left_open",
      note,
      commit: known.outcome.commit,
      undone: true,
      isFinal: true
    });
  }
  return null;
}
function repair(id, title, url) {
  const nowhere = { path: null, line: null, threadId: null, severity: null, remedy: null, commit: null };
  return { ...nowhere, id, title, url, bot: null, author: "togreen", hidden: true, fingerprint: id };
}

// src/core/run/room.ts
var MOST_BYTES = { assess: 13e5, fix: 16e5 };
var MOST_PATCH_CHARACTERS = 7e5;
function hasRoomTo(work, ledger) {
  const patches = ledger.slices.reduce((size, { patch: patch2 }) => size + patch2.length, 0);
  if (work === "fix" && patches > MOST_PATCH_CHARACTERS) return false;
  return bytesAtMost(JSON.stringify(ledger)) < MOST_BYTES[work];
}
function bytesAtMost(text) {
  return text.length + 2 * text.replace(/[ -~]+/g, "").length;
}

// src/core/ci/verdict.ts
var LONGEST_QUIET = 1e4;
function judgeCi(ci, circumstances, wait2) {
  const { now, since, hasSeenCi, hasConflict, reruns } = circumstances;
  const isBeingRerun = ({ run, state }) => {
    const rerun = run && reruns[run.id];
    return state === "failed" && !!rerun && rerun.refused === void 0 && run.attempt <= rerun.attempt;
  };
  const failed = ci.others.filter((check) => check.state === "failed" && !isBeingRerun(check));
  const unfinished = ci.others.filter(
    (check) => ["pending", "missing"].includes(check.state) || isBeingRerun(check)
  );
  const unapproved = ci.others.filter(({ state }) => state === "awaiting_approval");
  const quiet = Math.min(LONGEST_QUIET, wait2.poll, wait2.checks);
  const verdict = (state, detail) => ({ state, detail, failed });
  const after = (patience, detail, then) => now < since + patience ? { ...verdict("pending", detail), until: since + patience } : then;
  const isSilent = ci.passed === 0 && ci.others.every(({ state }) => state === "missing");
  const neverStarts = unfinished.length > 0 && unfinished.every(({ state }) => state === "missing");
  if (hasConflict && (isSilent || neverStarts))
    return verdict("stalled", "a conflict keeps CI from starting");
  if (unfinished.length > 0 && isSilent && ci.outlook === "filtered_out") {
    const never = `${names(unfinished)} is required, but no workflow applies to these files`;
    return after(quiet, names(unfinished), verdict("stalled", never));
  }
  const running = unapproved.length > 0 ? unfinished.filter(({ state }) => state !== "missing") : unfinished;
  if (running.length > 0) {
    return after(wait2.ci, names(running), verdict("stalled", `${names(running)} did not finish in time`));
  }
  if (unapproved.length > 0) return verdict("stalled", `${names(unapproved)} waits for a person's approval`);
  if (failed.length > 0) return verdict("failed", `${names(failed)} failed`);
  if (ci.isUnreadable) {
    return verdict("stalled", "the token may not read the checks; use a classic token or a GitHub App");
  }
  if (ci.passed > 0)
    return after(quiet, "late checks", verdict("passed", `${counted(ci.passed, "check")} passed`));
  const first = "the first check";
  if (ci.outlook === "filtered_out") {
    return after(hasSeenCi ? wait2.checks : quiet, first, verdict("none", "no workflow applies"));
  }
  return ci.outlook === "expected" || hasSeenCi ? after(wait2.ci, first, verdict("stalled", "no check has reported, though the repository has CI")) : after(wait2.checks, first, verdict("none", "no checks configured"));
}
function isCiGreen({ state }) {
  return state === "passed" || state === "none";
}
function names(checks) {
  return listed(checks.map(({ name }) => name));
}

// src/core/gate/verdict.ts
var GATE = "review gate";
var MOST_REWORKS = 3;
function verdictKey(sha, earlier, attempt2 = 0) {
  return keyOf("verdict", sha, earlier.filter((verdict) => verdict.sha === sha).length, attempt2);
}
function reworkObstacle(earlier, isCapped) {
  if (earlier.filter(({ verdict }) => verdict === "rework").length >= MOST_REWORKS) {
    return `It has been reworked ${MOST_REWORKS} times, and there are still issues.`;
  }
  return isCapped ? "There are issues, and the round cap or the budget is reached." : null;
}
function hasLabel(present, label) {
  return present.some((name) => name.toLowerCase() === label.toLowerCase());
}
function labelChange(present, wanted, labels, isHoldOurs) {
  const has = (label) => hasLabel(present, label);
  const isHeld = has(labels.human) && (!isHoldOurs || has(labels.approved) || has(labels.rework));
  const kept = isHeld ? labels.human : wanted && labels[wanted];
  const unwanted = kept === null ? [labels.approved] : [labels.approved, labels.rework, labels.human];
  const change = {
    add: kept !== null && !has(kept) ? kept : null,
    remove: unwanted.filter((label) => label !== kept && has(label))
  };
  return change.add === null && change.remove.length === 0 ? null : change;
}

// src/core/run/review-standing.ts
var MOST_ASKS = 6;
function standingOf(reviewer, head, now, wait2) {
  const watch = head.reviews[reviewer.bot] ?? { since: head.since, asks: 0, retries: 0 };
  return { reviewer, ...judge2(reviewer, watch, head.isForgiven, now, watch.since + wait2.review) };
}
function judge2(reviewer, watch, isForgiven, now, deadline) {
  const { progress, name } = reviewer;
  const evidence = progress.evidence[0] ?? "";
  const awaited = (until = deadline) => now < deadline ? { kind: "wait", until: Math.min(until, deadline) } : onceMore(watch, `${name} did not review in time.`);
  const requested = () => watch.requestFailed === void 0 ? awaited() : { kind: "stuck", cause: `${name} could not be asked to review. ${watch.requestFailed}` };
  switch (progress.state) {
    case "landed":
      return { kind: "landed" };
    case "running":
      return awaited(progress.until);
    case "inconclusive":
      return now < deadline ? { kind: "wait", until: deadline } : { kind: "stuck", cause: `It cannot be told whether ${name} has reviewed. ${evidence}` };
    case "not_started":
      if (watch.asks > 0) return requested();
      return reviewer.reviewsUnasked && now < deadline && !isForgiven ? { kind: "wait", until: deadline } : { kind: "ask", isRetry: false };
    default:
  }
  const answers = progress.occurrence;
  if (watch.answered === answers) return requested();
  const cause = `${name} has not reviewed. ${evidence}`;
  if (progress.state !== "unavailable" || progress.obstacle === "error")
    return onceMore(watch, cause, answers);
  if (progress.obstacle === "skipped" && watch.asks === 0) return { kind: "ask", isRetry: false, answers };
  if (progress.obstacle === "skipped") return onceMore(watch, cause, answers);
  if (progress.obstacle === "rate_limit" && watch.asks < MOST_ASKS) {
    const until = progress.retryAt ?? deadline;
    return now < until ? { kind: "wait", until, why: `rate limited until ${clockTime(until)}` } : { kind: "ask", isRetry: false, answers, after: `${name} was rate limited.` };
  }
  return isForgiven && watch.asks === 0 ? { kind: "ask", isRetry: false, answers } : { kind: "stuck", cause, topic: progress.obstacle };
}
function onceMore(watch, cause, answers = watch.answered) {
  return watch.retries === 0 ? { kind: "ask", isRetry: true, answers, after: cause } : { kind: "stuck", cause };
}

// src/core/run/situation.ts
function situationOf(snapshot, ledger, head, settings2) {
  const now = snapshot.readAt;
  const circumstances = {
    now,
    since: head.ci.since,
    hasSeenCi: ledger.hasSeenCi,
    hasConflict: snapshot.pull.mergeable === "conflicting",
    reruns: head.reruns
  };
  const isSpent = ledger.spentUsd > ledger.consentedUsd && budgetLeft(ledger, settings2) <= 0;
  return {
    snapshot,
    ledger,
    settings: settings2,
    head,
    now,
    entries: entriesOf(ledger),
    reviews: snapshot.reviewers.map((reviewer) => standingOf(reviewer, head, now, settings2.wait)),
    ci: judgeCi(snapshot.ci, circumstances, settings2.wait),
    limit: ledger.rounds >= capOf(ledger, settings2) ? "cap" : isSpent ? "budget" : null,
    isLagging: ledger.lagSince !== null
  };
}
function isReviewInFlight({ reviews }) {
  return reviews.some(({ kind }) => kind === "wait");
}
function hasHeardAll(situation) {
  return !isReviewInFlight(situation) && situation.ci.state !== "pending";
}
function heldUntil({ ledger, settings: settings2, now }) {
  const deadlines = ledger.slices.filter(({ approval }) => approval === "awaited").map(({ preparedAt }) => preparedAt + settings2.wait.approval).filter((deadline) => deadline > now);
  return deadlines.length > 0 ? Math.max(...deadlines) : null;
}
function owesResolution(entry, { threads }) {
  const isBotThread = entry.finding.threadId !== null && entry.finding.bot !== null;
  return threads === "evidenced" && isBotThread && !isOpen(entry) && entry.thread === void 0;
}
function awaitsCi({ outcome }, { settings: settings2, ci, isLagging: isLagging2 }) {
  return outcome?.disposition === "fixed" && settings2.verify.length === 0 && (isLagging2 || !isCiGreen(ci));
}
function reopenedThreads({ snapshot, ledger }) {
  return snapshot.findings.flatMap(({ id, isOpen: isThreadOpen }) => {
    const entry = ledger.entries[id];
    return isThreadOpen && entry?.thread === "resolved" && !isOpen(entry) ? [entry] : [];
  });
}
function hasNoVerdict({ settings: settings2, reviews }) {
  return settings2.reviewers === "auto" && reviews.length === 0;
}
function gateVerdict({ head: { verdict, voidVerdict } }) {
  return verdict?.key === voidVerdict ? void 0 : verdict;
}
function isStoppedByLimit(situation) {
  const { limit, reviews, entries, ci, settings: settings2 } = situation;
  const isGateUnpaid = limit === "budget" && settings2.gate && !gateVerdict(situation);
  const isInTheWay = reviews.some(({ kind }) => kind === "ask") || entries.some(isOpen) || ci.state === "failed";
  return limit !== null && hasHeardAll(situation) && (isInTheWay || isGateUnpaid);
}
function isGreen(situation) {
  return isReadyForGate(situation) && (!situation.settings.gate || gateVerdict(situation)?.verdict === "approved");
}
function isReadyForGate(situation) {
  const { snapshot, reviews, ci, entries, isLagging: isLagging2 } = situation;
  return !isLagging2 && snapshot.pull.mergeable === "yes" && isCiGreen(ci) && !hasNoVerdict(situation) && reviews.every(({ kind }) => kind === "landed") && entries.every((entry) => !isOpen(entry)) && reopenedThreads(situation).length === 0;
}
function isOverruledByPerson({ entries, head }) {
  const issues = entries.filter(({ finding }) => finding.author === GATE && finding.commit === head.sha);
  return issues.length > 0 && issues.every(({ outcome }) => outcome?.isFinal);
}

// src/core/run/concerns.ts
var MOST_BRANCH_UPDATES = 5;
var MOST_FINDINGS_NAMED = 20;
function concernsOf(situation) {
  return [aboutReviewers, aboutCi, aboutBase, aboutRoom, aboutFindings, aboutGate].flatMap(
    (about) => about(situation)
  );
}
function aboutReviewers(situation) {
  const { reviews, head, snapshot } = situation;
  if (hasNoVerdict(situation)) {
    const text = "No review bot is active in this repository, so there is no verdict. Cancel the run, and drive again with `--reviewers copilot` or another bot, or with `--reviewers none` to go on without.";
    return [{ text }];
  }
  return reviews.flatMap((review) => {
    if (review.kind !== "stuck") return [];
    const next = `Ask for the review at ${snapshot.pull.url}, or run \`togreen resume\` to have it asked again.`;
    return {
      text: `${review.cause} ${next}`,
      key: keyOf("stuck", review.reviewer.bot, review.topic ?? head.sha)
    };
  });
}
function aboutCi(situation) {
  const { ci, head, snapshot } = situation;
  if (ci.state === "pending") return [];
  const isStalled = ci.state === "stalled" && snapshot.pull.mergeable !== "conflicting";
  const texts = [
    ...isStalled ? [`CI has no verdict on ${shortSha(head.sha)}: ${ci.detail}.`] : [],
    ...ci.failed.flatMap((check) => failureText(check, situation) ?? [])
  ];
  return texts.length > 0 ? [{ text: texts.join(" "), key: keyOf("ci", head.sha, ...texts) }] : [];
}
function failureText(check, situation) {
  const { head, snapshot, ledger } = situation;
  const diagnosis = head.diagnoses[check.key];
  switch (diagnosis?.kind) {
    case "base_too":
      return `${check.name} fails on ${snapshot.pull.base} too, so it is not fixed here.`;
    case "unreadable":
      return `${check.name} failed, and its log cannot be read: ${diagnosis.cause}`;
    case "infrastructure": {
      const refusal = check.run && head.reruns[check.run.id]?.refused;
      if (refusal) return `${check.name} could not be rerun: ${refusal}`;
      const isRerunComing = rerunnable(situation).some(({ run }) => run?.id === check.run?.id);
      return isRerunComing ? null : `${check.name} was cancelled or failed outside the code. Rerun it.`;
    }
    case "real":
      return isDeclined(ledger, "ci") ? `${check.name} still fails.` : null;
    case void 0:
      return null;
  }
}
function rerunnable({ ci, head, settings: settings2 }) {
  if (!settings2.rerunCi) return [];
  return ci.failed.filter(
    ({ key, run }) => head.diagnoses[key]?.kind === "infrastructure" && run?.attempt === 1 && !head.reruns[run.id]
  );
}
function aboutBase({ snapshot: { pull }, head, ledger, now, settings: settings2 }) {
  const isOverdue = (since) => now >= since + settings2.wait.checks;
  if (pull.mergeable === "unknown" && isOverdue(head.unknownSince ?? now)) {
    return [
      { text: `GitHub has not said whether the branch merges into ${pull.base}. Look at ${pull.url}.` }
    ];
  }
  if (pull.mergeable === "conflicting" && isDeclined(ledger, "conflict")) {
    return [{ text: `The branch still conflicts with ${pull.base}.` }];
  }
  if (pull.mergeState !== "behind") return [];
  const cause = head.update?.refused ?? (head.update && isOverdue(head.update.at) ? "GitHub accepted the update and did not make it." : null) ?? (ledger.branchUpdates >= MOST_BRANCH_UPDATES ? `${pull.base} moves faster than it can be reviewed.` : null);
  const text = `The branch must be up to date with ${pull.base}, and could not be updated: ${cause ?? ""}`;
  return cause === null ? [] : [{ text, key: keyOf("behind", head.sha) }];
}
function aboutRoom({ entries, ledger }) {
  const untouched = entries.filter(({ stage }) => stage === "collected" || stage === "accepted");
  if (untouched.length === 0 || hasRoomTo("assess", ledger)) return [];
  const text = `This run can hold no more, with ${counted(untouched.length, "finding")} still to do. After \`togreen cancel\`, \`togreen drive\` goes on from what the pull request records.`;
  return [{ text }];
}
function aboutFindings(situation) {
  const { entries, ledger } = situation;
  const texts = entries.flatMap(({ finding, outcome, follows, kind }) => {
    const what = `${finding.id} (${kind === "review" ? placeOf(finding) : finding.title})`;
    if (sliceOf(ledger, finding.id)?.approval === "awaited") return `The fix for ${what} waits for approval.`;
    const isLeftOpen = outcome?.disposition === "left_open" && follows === void 0;
    return isLeftOpen ? `${what} is left open: ${oneLine(outcome.note, 300)}` : [];
  });
  const rest = texts.splice(MOST_FINDINGS_NAMED);
  const reopened = reopenedThreads(situation).map(({ finding }) => finding.id);
  return [
    ...texts,
    ...rest.length > 0 ? [`${counted(rest.length, "more finding")} wait for a person.`] : [],
    ...reopened.length > 0 ? [`Someone reopened the thread of ${listed(reopened)}. Say there what is missing, or resolve it.`] : []
  ].map((text) => ({ text }));
}
function aboutGate(situation) {
  const verdict = situation.settings.gate ? gateVerdict(situation) : void 0;
  const again = "Push a change, or run `togreen resume` to have it reviewed again.";
  if (verdict?.verdict === "human")
    return [{ text: `The review gate asks for a person. ${verdict.reason ?? ""} ${again}` }];
  if (verdict?.verdict !== "rework" || !isReadyForGate(situation) || isOverruledByPerson(situation))
    return [];
  const text = `The review gate asked for changes, and the round made none. If you agree, settle each of its findings with \`togreen done\`. ${again}`;
  return [{ text, key: keyOf("deadlock", verdict.key) }];
}

// src/core/record/marker.ts
var MARKER_START = "<!-- togreen:v1 ";
var MARKER_END = " -->";
function withMarker(text, marker) {
  const json = JSON.stringify(marker).replace(
    /[<>@#]|-(?=-)/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`
  );
  return { key: marker.key, body: `${text}

${MARKER_START}${json}${MARKER_END}` };
}

// src/core/triage/tiers.ts
var BASE_SCORE = 50;
function sumOf(signals) {
  return signals.reduce((sum, { points }) => sum + points, BASE_SCORE);
}
function arithmeticOf({ score, signals }) {
  const terms = signals.map(({ name, points }) => `${points < 0 ? "−" : "+"} ${Math.abs(points)} ${name}`);
  const sum = sumOf(signals);
  const result = sum === score ? `${score}` : `${String(sum).replace("-", "−")}, clamped to ${score}`;
  return [BASE_SCORE, ...terms, "=", result].join(" ");
}

// src/core/redact.ts
var REDACTED = "[redacted]";
var SHORTEST_SECRET = 6;
var TOKENS = [
  // Installation tokens are `ghs_APPID_JWT`, of no fixed length.
  /ghs_\d+_[\w-]{8,}(?:\.[\w-]+){0,2}/,
  /gh[pousr]_\w{16,}(?:[\w-]*\.[\w-]{8,}\.[\w-]+)?/,
  /github_pat_\w{20,}/,
  /glpat-[\w-]{20,}/,
  /npm_[A-Za-z0-9]{30,}/,
  /pypi-AgE[\w-]{20,}/,
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b/,
  /(?:xox[a-z]|xapp)-[\w-]{10,}/,
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/[\w/]{10,}/,
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}/,
  /(?:sk-|xai-|gsk_|hf_|[sr]k_live_)[A-Za-z0-9]{20,}/,
  /AIza[\w-]{30,}/,
  /ya29\.[\w-]{20,}/
];
var TOKEN_START = String.raw`(?:(?<![A-Za-z0-9])|(?<=\\[nrt]|%[0-9A-F]{2}|\dm))`;
var TOKEN = new RegExp(`${TOKEN_START}(?:${TOKENS.map(({ source }) => source).join("|")})`, "g");
var JWT = /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g;
var KEY_LABEL = "[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----";
var KEY_BEGIN = new RegExp(`-----BEGIN ${KEY_LABEL}`);
var KEY_END = new RegExp(`-----END ${KEY_LABEL}`);
var KEY_BODY = /^(?:(?:\s|\\[nr]){0,40}[A-Za-z0-9+/=]{16,4096}){0,200}/;
var URL_PASSWORD = /(:\/\/[^\s/:@]{0,256}:)(?![$<{*])[^\s/]{1,2048}(?=@)/g;
var URL_TOKEN = /(:\/\/)[\w-]{20,2048}(?=@)/g;
var URL_PARAMETER = /([?&](?:access_token|token|api_?key|client_secret|password|sig|x-amz-signature)=)[\w%.~+/=-]{8,}/gi;
var HEADER = /\b((?:authorization|x-api-key|private-token)["']?[ \t]{0,8}[:=][ \t]{0,8}["']?((?:bearer|basic|token) {1,8})?)([\w.~+/=-]{6,})/gi;
var SECRET_NAME = /(?:secret|token|passw(?:or)?d|passphrase|credentials?|(?:api|access|private|secret|signing|encryption)[_-]?key(?:_base)?|_auth|_pass|_pat)$/i;
var ASSIGNED = /(?<![\w-])([\w-]+)["']?([ \t]{0,8}[:=][ \t]{0,8})/g;
var VALUE = /^(?:"([^"\n]*)"|'([^'\n]*)'|["']?([^\s"'`]+))/;
var MAX_VALUE_LENGTH = 8192;
var PLACEHOLDER = /^(?:[$<{[(*=>%]|(?:true|false|null|none|undefined|string)\b|\d{1,5}\W?$)/i;
var EXPRESSION = /^[A-Za-z_][\w.]*[([]|^(?:process|os|env|secrets|config|this|self)\./;
var CAMEL_CASE = /^[a-z]+\d{0,3}(?:[A-Z.][a-z]{2,}\d{0,3})+[;,)]*$/;
function redact(text, knownSecrets = []) {
  const unknown = knownSecrets.filter((secret) => secret.length >= SHORTEST_SECRET).sort((a, b) => b.length - a.length).reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  return withoutAssignments(
    withoutPrivateKeys(unknown).replace(TOKEN, REDACTED).replace(JWT, REDACTED).replace(URL_PASSWORD, `$1${REDACTED}`).replace(URL_TOKEN, `$1${REDACTED}`).replace(URL_PARAMETER, `$1${REDACTED}`).replace(
      HEADER,
      (whole, name, scheme, value) => scheme !== void 0 || looksRandom(value) ? name + REDACTED : whole
    )
  );
}
function withoutPrivateKeys(text) {
  return text.split(KEY_BEGIN).map((part, index) => {
    if (index === 0) return part;
    const end = KEY_END.exec(part);
    return REDACTED + (end ? part.slice(end.index + end[0].length) : part.replace(KEY_BODY, ""));
  }).join("");
}
function withoutAssignments(text) {
  let kept = "";
  let position = 0;
  for (const { 0: whole, 1: name = "", 2: operator = "", index } of text.matchAll(ASSIGNED)) {
    if (index < position || !SECRET_NAME.test(name)) continue;
    const start = index + whole.length;
    const [written = "", double, single, bare] = VALUE.exec(text.slice(start, start + MAX_VALUE_LENGTH)) ?? [];
    const value = double ?? single ?? bare ?? "";
    const isSecret = isSecretValue(name, operator, value, bare === void 0);
    if (!isSecret && written.length < 100) continue;
    const at = written.lastIndexOf(value);
    kept += text.slice(position, start);
    kept += isSecret ? written.slice(0, at) + REDACTED + written.slice(at + value.length) : written;
    position = start + written.length;
  }
  return kept + text.slice(position);
}
function isSecretValue(name, operator, value, quoted) {
  if (value === "" || PLACEHOLDER.test(value) || !quoted && EXPRESSION.test(value)) return false;
  const isVariable = name === name.toUpperCase();
  if (operator === "=" && (isVariable || /^[_-]/.test(name))) return true;
  return quoted && (isVariable || /passw/i.test(name)) && !value.includes(" ") || looksRandom(value);
}
function looksRandom(value) {
  if (CAMEL_CASE.test(value)) return false;
  return value.length >= 7 && /\d/.test(value) && /[A-Za-z]/.test(value) && !/[\s(<]/.test(value);
}

// src/core/texts/quote.ts
var BREAK = "​";
var TRIGGERS = [
  /@(?=\w)/g,
  /#(?=\d)/g,
  /&(?=(?:commat|num|#x[\da-f]+);)/gi,
  /\bGH(?=-\d)/gi,
  /\b(?:clo|fi|resol)(?=(?:se[sd]?|x(?:e[sd])?|ve[sd]?):?\s+https?:)/gi,
  /<(?=!--)/g,
  /!(?=\[)/g,
  /\[(?=(?:skip|no|ci|actions)[\s-]+(?:ci|skip|actions)\])/gi,
  /^[ \t]*\/(?=\w)/gm
];
function defuse(text) {
  return TRIGGERS.reduce((result, trigger) => result.replace(trigger, `$&${BREAK}`), redact(text));
}
function quotePlain(text, length) {
  return oneLine(defuse(text), length);
}
function quoteLine(text, length = 300) {
  return quotePlain(text, length).replace(/(`[^`]*`)|</g, (_match, code) => code ?? "&lt;");
}
function quoteCode(text) {
  return `\`${quotePlain(text, 160).replaceAll("`", "'")}\``;
}

// src/core/texts/reply.ts
var NOTE_LENGTH = 1500;
function replyTo(entry, outcome, settings2) {
  const paragraphs = [outcomeSentence(outcome, NOTE_LENGTH), ...details(entry, outcome, settings2)];
  return withMarker(paragraphs.join("\n\n"), { kind: "reply", ...recordedOf(entry, outcome) });
}
function recordedOf(entry, { key, disposition, round, commit, issue, undone }) {
  const { finding, heard } = entry;
  return {
    id: finding.id,
    key,
    disposition,
    round,
    tier: tierOf(entry) ?? void 0,
    commit,
    issue,
    undone,
    heard
  };
}
function outcomeSentence(outcome, length) {
  const { disposition, commit, issue, see, undone } = outcome;
  const note = quoteLine(outcome.note, length);
  const earlier = see === void 0 ? "" : ` This was raised before: ${see}`;
  switch (disposition) {
    case "fixed":
      return `Fixed in ${shortSha(commit ?? "")}: ${note}`;
    case "deferred":
      return `Filed as #${issue ?? ""}.${earlier}`;
    case "answered":
      return `Already dealt with: ${note}`;
    case "resolved_with_evidence":
      return `No longer applies: ${note}`;
    case "rejected":
      return `Declined: ${note}${earlier}`;
    case "resolved_by_reviewer":
      return "Its thread was closed by someone else.";
    case "left_open":
      return commit !== void 0 && !undone ? `Partly fixed in ${shortSha(commit)}, and left open: ${note}` : `Left open for a person: ${note}`;
  }
}
function details({ score, assessment, finding }, outcome, { verify }) {
  if (outcome.disposition === "fixed") {
    const commands = outcome.checkedBy ?? verify;
    return [commands.length > 0 ? `Checked by ${listed(commands.map(quoteCode))}.` : "CI checks this fix."];
  }
  if (outcome.disposition !== "left_open") return [];
  const questions = (assessment?.questions ?? []).slice(0, 5).map((question) => `- ${quoteLine(question)}`);
  const isBlocking = score?.tier === "human" && outcome.commit === void 0;
  const unclear = questions.length > 0 ? `Unclear:
${questions.join("\n")}` : "Unclear: which concrete change is wanted.";
  return [
    ...isBlocking ? [`Score: ${arithmeticOf(score)}.`] : [],
    ...isBlocking || questions.length > 0 ? [unclear] : [],
    `A reply here from someone with write access is taken as guidance. Its id is \`${finding.id}\`.`
  ];
}

// src/core/texts/round-report.ts
var MOST_LINES = 30;
function roundReport(situation, told) {
  const { ledger } = situation;
  const { round } = ledger;
  const having = (...dispositions) => told.filter(({ outcome }) => outcome && dispositions.includes(outcome.disposition)).map(findingLine);
  const awaited = situation.entries.filter(({ finding }) => sliceOf(ledger, finding.id)?.approval === "awaited").map((entry) => `${findingName(entry)}: its fix waits for approval, as \`${entry.finding.id}\`.`);
  const text = [
    heading(situation),
    [
      "| | |",
      "| --- | --- |",
      ...facts(situation, told).map(([name, value]) => `| ${name} | ${value.replaceAll("|", "\\|")} |`)
    ].join("\n"),
    section(
      "Commits",
      round.commits.slice(0, MOST_LINES).map(({ sha, subject }) => `${shortSha(sha)} ${quoteLine(subject)}`)
    ),
    section("Fixed", having("fixed")),
    section("Filed as issues", having("deferred")),
    section("Declined", having("rejected")),
    section("Needed no change", having("answered", "resolved_with_evidence", "resolved_by_reviewer")),
    section("Waits for a person", [...having("left_open"), ...awaited.slice(0, MOST_LINES)]),
    section("Notes", notes(situation))
  ];
  const findings = told.flatMap(reportedOf);
  const commits = round.commits.map(({ sha }) => sha);
  const key = keyOf("report", ledger.rounds, ...commits, ...told.map(({ outcome }) => outcome?.key));
  const { rounds, trivialRounds } = ledger;
  const { costUsd } = round;
  const marker = { kind: "report", key, rounds, trivialRounds, costUsd, commits, findings };
  return withMarker(text.filter(Boolean).join("\n\n"), marker);
}
function overrideRemark({ overrides }) {
  return overrides.map(({ from, round }) => ` (cap=${from} overridden by user on round ${round})`).join("");
}
function section(title, lines) {
  return lines.length === 0 ? "" : `**${title}**
${lines.map((line) => `- ${line}`).join("\n")}`;
}
function findingName({ kind, finding }) {
  if (kind !== "review") return quoteLine(finding.title, 100);
  const place = `[${quoteCode(placeOf(finding))}](${finding.url})`;
  return finding.hidden ? `${place} "${quoteLine(finding.title, 80)}" (no thread)` : place;
}
function findingLine(entry) {
  return `${findingName(entry)}: ${entry.outcome ? shorten(outcomeSentence(entry.outcome, 240), 400) : ""}`;
}
function heading({ ledger, settings: settings2 }) {
  const cap = capOf(ledger, settings2);
  const title = ledger.round.counts ? `round ${roundOf(ledger)}/${cap}` : `no fix pushed, ${ledger.rounds}/${cap} rounds used`;
  return `### togreen: ${title}${overrideRemark(ledger)}`;
}
function facts(situation, told) {
  const { ledger, settings: settings2, ci, head } = situation;
  const { answers, costUsd } = ledger.round;
  const findings = told.filter(({ kind }) => kind === "review");
  const tiers = TIERS.map((tier) => `${findings.filter((entry) => tierOf(entry) === tier).length} ${tier}`);
  const threads = findings.filter(({ finding }) => finding.threadId !== null);
  const resolved = threads.filter(({ thread }) => thread === "resolved");
  const refused = threads.filter(({ thread }) => typeof thread === "object");
  const before = answers && answers.head !== head.sha ? `${answers.ci} on ${shortSha(answers.head)}; ` : "";
  const now = ci.state === "pending" ? "pending" : ci.detail;
  const unproven = threads.filter((entry) => owesResolution(entry, settings2) && !isOpen(entry)).length;
  const left = threads.length - resolved.length - refused.length;
  return [
    ["CI", quoteLine(`${before}${now} on ${shortSha(head.sha)}`, 600)],
    ["Findings", `${findings.length} (${tiers.join(", ")})`],
    [
      "Threads",
      `${resolved.length} resolved, ${refused.length} could not be resolved, ${left} left open` + (unproven > 0 ? ` (${unproven} until CI passes)` : "")
    ],
    ["Review requested", reviewRequested(situation)],
    ...costUsd > 0 ? [["Cost", `$${costUsd.toFixed(2)}`]] : []
  ];
}
function reviewRequested({ ledger, reviews, head, limit }) {
  if (ledger.round.commits.length === 0) return "no (nothing was pushed)";
  if (reviews.length === 0) return "no (no reviewer is configured)";
  if (limit) return limit === "cap" ? "no (cap reached)" : "no (budget spent)";
  const watches = reviews.map(({ reviewer }) => head.reviews[reviewer.bot]);
  if (watches.some((watch) => watch?.requestFailed !== void 0)) return "manual";
  const unasked = reviews.filter((_review, index) => !watches[index]?.asks).map(({ reviewer }) => reviewer.name);
  return unasked.length > 0 ? `yes (${listed(unasked)} started without a request)` : "yes";
}
function notes({ ledger, settings: settings2, entries }) {
  const refusals2 = entries.flatMap(
    ({ thread, outcome, reportedKey }) => typeof thread === "object" && outcome?.key !== reportedKey ? [`A thread could not be resolved: ${thread.refused}`] : []
  );
  const isTrivia = ledger.round.counts && ledger.trivialRounds >= settings2.nitRounds;
  return [
    ...ledger.round.remarks,
    ...new Set(refusals2),
    ...isTrivia ? [`The last ${counted(ledger.trivialRounds, "round")} fixed only trivia.`] : []
  ].map((note) => quoteLine(note, 400));
}
function reportedOf(entry) {
  const { kind, finding, outcome } = entry;
  if (kind !== "review" || !outcome) return [];
  const { bot, path, line, fingerprint } = finding;
  return [{ ...recordedOf(entry, outcome), bot, path: path && shorten(path, 200), line, fingerprint }];
}

// src/core/run/step.ts
var FINISHED = ["green", "merged", "closed", "cancelled"];
var CANCELLED = { kind: "finish", state: "cancelled", summary: "cancelled" };
function act(action, summary, given, ...[memo]) {
  return { kind: "act", action, summary, given, memo: memo ?? null };
}
function wait(summary, until = null) {
  return { kind: "wait", state: "waiting", summary, until, needs: [] };
}
function handOver(needs, until = null) {
  return { kind: "wait", state: "needs_human", summary: "waiting for a person", until, needs };
}
var LOCAL = ["audit", "diagnose", "assess", "fix"];
function isLocal(step) {
  return step.kind === "act" && LOCAL.includes(step.action);
}

// src/core/facts.ts
function numberOf({ url }) {
  return Number(url.slice(url.lastIndexOf("/") + 1));
}

// src/core/record/commit-body.ts
var WRAPPED_LINE = /\S.{0,69}(?= |$)|\S+/g;
function commitItem(finding, summary) {
  return [`- ${finding}`, ...summary.match(WRAPPED_LINE) ?? []].join("\n  ");
}

// src/core/record/trailer.ts
function trailerLine({ key, round, fixed, partial, pull }) {
  return `Togreen: v1 key=${key} round=${round} fixed=${fixed.join(",")} partial=${partial.join(",")} pull=${pull}`;
}

// src/core/texts/commit.ts
var SUMMARY_LENGTH = 300;
function commitMessage(ledger, slice, round, pull) {
  const changes = slice.changes.flatMap(
    (change) => [ledger.entries[change.id] ?? [], followersOf(ledger, change.id)].flat().map(({ finding }) => ({ ...change, id: finding.id, finding }))
  );
  const fixed = changes.filter(({ outcome }) => outcome === "fixed");
  const partial = changes.filter(({ outcome }) => outcome === "partial");
  const items = [...fixed, ...partial].map(({ finding, outcome, summary }) => {
    const title = quotePlain(finding.title, 80);
    const quoted = `${quotePlain(placeOf(finding), 200)}: "${title}"${outcome === "partial" ? " (in part)" : ""}`;
    return commitItem(slice.kind === "review" ? quoted : title, quotePlain(summary, SUMMARY_LENGTH));
  });
  const trailer = trailerLine({
    key: slice.key,
    round,
    fixed: fixed.map(({ id }) => id),
    partial: partial.map(({ id }) => id),
    pull
  });
  return `${slice.subject}

${items.join("\n")}

${trailer}
`;
}

// src/core/triage/slices.ts
var MAX_FINDINGS = 10;
var MAX_SCOPE_LENGTH = 20;
var INTENTS = [
  ["docs", /\b(?:jsdoc|docstring|javadoc|doc comment|documentation|(?:the|this|stale|outdated) comment)\b/i],
  [
    "style",
    /\b(?:typos?|spelling|misspel\w+|whitespace|indentation|formatting|semicolon|wording|nit(?:pick)?)\b/i
  ],
  [
    "refactor",
    /\b(?:refactor\w*|renam\w+|naming|extract|simplif\w+|unused|dead code|redundant|magic number)\b/i
  ]
];
var LAYOUT = /^(?:src|source|lib|libs|app|apps|packages|crates|pkg|internal|cmd|main|java|kotlin|tests?|spec|__tests__|docs?)$/i;
function planSlices(findings) {
  const slices = [];
  const open = /* @__PURE__ */ new Map();
  for (const finding of findings.filter(({ tier }) => tier === "auto")) {
    const key = JSON.stringify([finding.path, intentOf(finding) === "fix"]);
    const slice = open.get(key);
    if (slice && slice.ids.length < MAX_FINDINGS) {
      slice.ids.push(finding.id);
      if (slice.type !== typeOf(finding)) slice.type = "chore";
    } else {
      const fresh = sliceOf2(finding);
      open.set(key, fresh);
      slices.push(fresh);
    }
  }
  return [...slices, ...findings.filter(({ tier }) => tier === "confirm").map(sliceOf2)];
}
function sliceOf2(finding) {
  return { ids: [finding.id], type: typeOf(finding), scope: finding.path ? scopeOf(finding.path) : null };
}
function intentOf({ nature, path, title }) {
  if (nature === "bug" || nature === "security") return "fix";
  if (path !== null && isProsePath(path)) return "docs";
  return INTENTS.find(([, words]) => words.test(title))?.[0] ?? "fix";
}
function typeOf(finding) {
  const path = finding.path ?? "";
  if (isProsePath(path)) return "docs";
  if (isTestPath(path)) return "test";
  return isCiPath(path) && finding.nature !== "security" ? "chore" : intentOf(finding);
}
function scopeOf(path) {
  if (isCiPath(path)) return "ci";
  const folders = path.split("/").slice(0, -1);
  const topics = folders.filter((folder) => !LAYOUT.test(folder));
  const topic = /\.(?:java|kt|scala)$/.test(path) ? topics.at(-1) : topics[0];
  const words = (topic ?? stemOf(path)).toLowerCase().match(/[a-z0-9]+/g);
  return words?.join("-").slice(0, MAX_SCOPE_LENGTH).replace(/-$/, "") ?? null;
}

// src/core/run/rules/fixing.ts
var FINDINGS_PER_CALL = 10;
var MOST_PRECEDENTS = 100;
function auditFixes({ head, ledger, snapshot, isLagging: isLagging2 }) {
  if (!head.needsAudit || isLagging2) return null;
  const commits = unique([...ledger.pushed, ...snapshot.record.commits.map(({ sha }) => sha)]);
  if (commits.length === 0) return null;
  return act("audit", "checking that earlier fixes are still there", { head: head.sha, commits });
}
function assessFindings(situation) {
  const { entries, head } = situation;
  const due = entries.filter((entry) => needsAssessment(entry, head.sha));
  return hasHeardAll(situation) ? assess(situation, due) : null;
}
function assessLeftovers(situation) {
  const { entries, ledger, head, isLagging: isLagging2 } = situation;
  if (ledger.round.commits.at(-1)?.sha !== head.sha || isLagging2) return null;
  const due = entries.filter(
    ({ kind, stage, finding }) => kind === "review" && stage === "collected" && finding.commit !== null && finding.commit !== head.sha
  );
  return assess(situation, due);
}
function assess(situation, candidates) {
  const { entries, head, ledger, settings: settings2 } = situation;
  const due = candidates.slice(0, FINDINGS_PER_CALL);
  if (due.length === 0 || !mayUseAgent(situation) || !hasRoomTo("assess", ledger)) return null;
  const paths = new Set(due.map(({ finding }) => finding.path));
  const others = entries.filter((entry) => paths.has(entry.finding.path) && isPrecedent(entry) && !due.includes(entry)).slice(-MOST_PRECEDENTS).map(({ finding: { id, path, line, title } }) => ({ id, path, line, title }));
  return act("assess", `assessing ${counted(due.length, "finding")}`, {
    head: head.sha,
    budgetLeftUsd: budgetLeft(ledger, settings2),
    subjects: due.map(subjectOf),
    others
  });
}
function needsAssessment({ kind, stage, outcome, follows }, head) {
  if (stage === "collected") return true;
  const mayHaveChanged = outcome?.disposition === "left_open" && !outcome.isFinal && outcome.head !== head;
  return kind === "review" && follows === void 0 && mayHaveChanged;
}
function resolveConflict(situation) {
  const { base, baseTip } = situation.snapshot.pull;
  const entry = accepted(situation, "conflict")[0];
  if (!entry || baseTip === null || !mayUseAgent(situation)) return null;
  return fix(situation, `merging ${base} into the branch`, [entry], "chore", {
    kind: "conflict",
    base,
    tip: baseTip
  });
}
function fixFindings(situation) {
  const { ledger, head, snapshot } = situation;
  if (!mayUseAgent(situation) || !hasHeardAll(situation)) return null;
  if (ledger.slices.some(({ kind, approval }) => kind === "conflict" && approval !== "awaited")) return null;
  const [redCi] = accepted(situation, "ci");
  if (redCi) {
    const checks = realFailures(head, snapshot);
    const summary2 = `fixing ${listed(checks.map(({ name }) => name))}`;
    return fix(situation, summary2, [redCi], "fix(ci)", { kind: "ci", checks });
  }
  const due = accepted(situation, "review");
  const [plan] = planSlices(
    due.map((entry) => ({
      ...entry.finding,
      tier: tierOf(entry) ?? "confirm",
      nature: entry.assessment?.nature
    }))
  );
  if (!plan) return null;
  const planned = due.filter(({ finding }) => plan.ids.includes(finding.id));
  const slice = planned.some(({ isAlone }) => isAlone) ? planned.slice(0, 1) : planned;
  const summary = `fixing ${listed(
    slice.map(({ finding }) => placeOf(finding)),
    3
  )}`;
  const prefix = plan.scope === null ? plan.type : `${plan.type}(${plan.scope})`;
  return fix(situation, summary, slice, prefix, { kind: "review" });
}
function pushSlices(situation) {
  const { ledger, head, snapshot, limit } = situation;
  const ready = ledger.slices.filter(({ approval }) => approval !== "awaited");
  if (ready.length === 0 || limit === "cap" || !hasHeardAll(situation) || heldUntil(situation) !== null)
    return null;
  const rank = ({ kind }) => Number(kind !== "conflict");
  const round = ledger.rounds + (ready.some(({ kind }) => kind !== "conflict") ? 1 : 0);
  const commits = ready.toSorted((one, other) => rank(one) - rank(other)).map((slice) => ({ slice, message: commitMessage(ledger, slice, round, numberOf(snapshot.pull)) }));
  const given = { head: head.sha, branch: snapshot.pull.branch, commits };
  return act("push", `pushing ${counted(commits.length, "commit")}`, given, { ci: situation.ci.detail });
}
function subjectOf(entry) {
  const { finding, revision, text, guidance, assessment, score } = entry;
  return { finding, revision, text, guidance, assessment, score };
}
function mayUseAgent({ limit, ledger, now }) {
  return limit === null && now >= (ledger.agentLimit?.until ?? 0);
}
function accepted({ entries }, kind) {
  return entries.filter((entry) => entry.stage === "accepted" && entry.kind === kind);
}
function fix(situation, summary, entries, prefix, goal) {
  const { ledger, head, settings: settings2 } = situation;
  if (!hasRoomTo("fix", ledger)) return null;
  const below = ledger.slices.filter(({ kind, approval }) => approval !== "awaited" && kind !== "conflict");
  const stack = ledger.stack === null ? { slices: below } : { tree: ledger.stack };
  return act("fix", summary, {
    head: head.sha,
    budgetLeftUsd: budgetLeft(ledger, settings2),
    subjects: entries.map(subjectOf),
    prefix,
    onto: goal.kind === "conflict" ? { slices: [] } : stack,
    goal,
    undoneFiles: ledger.undoneFiles
  });
}

// src/core/run/rules/answering.ts
var ANSWERS_PER_STEP = 100;
var FINDINGS_PER_REPORT = 60;
var LONGEST_REPORT = 65536;
function repeatReport({ ledger }) {
  if (!ledger.round.report) return null;
  const { reported, ...posting } = ledger.round.report;
  return act("comment", `reporting round ${roundOf(ledger)}`, posting, { reported });
}
function closePushedRound(situation) {
  return hasPushed(situation) ? nextAnswer(situation) : null;
}
function answerThreads(situation) {
  return isReviewInFlight(situation) ? null : nextAnswer(situation);
}
function reportPushedRound(situation) {
  const { entries, settings: settings2, ci } = situation;
  const isResolvingAhead = ci.state === "pending" && entries.some((entry) => owesResolution(entry, settings2));
  return hasPushed(situation) && !isResolvingAhead ? report(situation) : null;
}
function reportRound(situation) {
  const { ledger, entries, limit } = situation;
  const isHeld = heldUntil(situation) !== null && limit === null;
  const hasNews = entries.some(isUnreported) || ledger.round.counts;
  return hasNews && !isHeld ? report(situation) : null;
}
function askPeopleAgain({ entries, snapshot, ledger }) {
  const theirs = entries.filter(({ kind, finding }) => kind === "review" && finding.bot === null);
  const asks = unique(theirs.map(({ finding }) => finding.author)).flatMap((login) => {
    const own = theirs.filter(({ finding }) => finding.author === login);
    const key = keyOf("ask", login, ...own.map(({ finding }) => finding.id));
    const isWaiting = own.some(
      ({ finding, thread }) => finding.threadId === null ? snapshot.objectors.some((objector) => objector.login === login) : thread !== "resolved"
    );
    const isDue = isWaiting && !own.some(isOpen) && login !== snapshot.pull.author.login;
    return isDue && !ledger.said.includes(key) ? [{ login, key }] : [];
  });
  if (asks.length === 0) return null;
  const logins = asks.map(({ login }) => login);
  return act("askPeople", `asking ${listed(logins)} to review again`, {
    logins,
    keys: asks.map(({ key }) => key)
  });
}
function hasPushed({ ledger }) {
  return ledger.round.commits.length > 0 || ledger.round.counts;
}
function nextAnswer(situation) {
  const deferral = situation.entries.find(({ stage }) => stage === "deferring");
  if (deferral) {
    const given = {
      head: situation.head.sha,
      subject: subjectOf(deferral),
      key: keyOf("issue", situation.snapshot.pull.url, deferral.finding.id)
    };
    return act("defer", `filing an issue for ${placeOf(deferral.finding)}`, given);
  }
  const answers = situation.entries.flatMap((entry) => answerFor(entry, situation) ?? []).slice(0, ANSWERS_PER_STEP);
  return answers.length > 0 ? act("answer", `answering ${counted(answers.length, "thread")}`, { answers }) : null;
}
function answerFor(entry, situation) {
  const { finding, outcome, repliedKey } = entry;
  if (finding.threadId === null || !outcome || outcome.disposition === "resolved_by_reviewer") return null;
  const reply = repliedKey === outcome.key ? null : replyTo(entry, outcome, situation.settings);
  const resolve = owesResolution(entry, situation.settings) && !awaitsCi(entry, situation);
  return reply || resolve ? { id: finding.id, threadId: finding.threadId, reply, resolve } : null;
}
function isUnreported({ outcome, reportedKey }) {
  return outcome !== void 0 && outcome.key !== reportedKey;
}
function report(situation, most = FINDINGS_PER_REPORT) {
  const told = situation.entries.filter(isUnreported).slice(0, most);
  const posting = roundReport(situation, told);
  if (posting.body.length > LONGEST_REPORT && most > 1) return report(situation, Math.ceil(most / 2));
  const reported = Object.fromEntries(told.map(({ finding, outcome }) => [finding.id, outcome?.key ?? ""]));
  return act("comment", `reporting round ${roundOf(situation.ledger)}`, posting, { reported });
}

// src/core/texts/readiness.ts
var TAKEN_UP = ["fixed", "deferred"];
function readinessReport(situation, ending) {
  const { head, ledger, settings: settings2, ci, snapshot } = situation;
  const findings = situation.entries.filter(({ kind }) => kind === "review");
  const title = ending === "green" ? `green at ${shortSha(head.sha)}` : stopSentence(situation, ending);
  const blockers = snapshot.blockers.filter(({ isBinding }) => isBinding);
  const state = [
    `Rounds: ${ledger.rounds} of ${capOf(ledger, settings2)}${overrideRemark(ledger)}`,
    `CI: ${quoteLine(ci.detail)}`,
    `Reviews: ${reviewsSentence(situation)}`,
    `Findings: ${findings.length}, of which ${findings.filter(isOpen).length} unsettled. ${codeAndProse(findings)}`,
    ...ledger.spentUsd > 0 ? [`Cost: $${ledger.spentUsd.toFixed(2)}`] : []
  ];
  return [
    `### togreen readiness report: ${title}`,
    state.map((line) => `- ${line}`).join("\n"),
    section("By round", byRound(situation)),
    ending === "green" ? section(
      "Before it can merge",
      blockers.map(({ detail }) => quoteLine(detail, 500))
    ) : "",
    ending === "green" && settings2.merge === "off" ? "Merging is off, so the pull request is yours from here." : ""
  ].filter(Boolean).join("\n\n");
}
function stopSentence({ ledger, settings: settings2, reviews, head }, limit) {
  const why = limit === "cap" ? `stopped at the cap of ${counted(capOf(ledger, settings2), "round")}` : `stopped, since the budget of $${settings2.budget.usd} is spent`;
  return reviews.some(({ kind }) => kind !== "landed") ? `${why}; ${shortSha(head.sha)} is unreviewed` : why;
}
function reviewsSentence({ reviews }) {
  if (reviews.length === 0) return "no reviewer is configured, so no bot has reviewed this";
  return listed(
    reviews.map(
      ({ kind, reviewer }) => `${reviewer.name} has ${kind === "landed" ? "" : "not "}reviewed this commit`
    ),
    10
  );
}
function codeAndProse(findings) {
  const paths = findings.flatMap(({ finding }) => finding.path ?? []);
  const prose = paths.filter(isProsePath).length;
  const code = paths.length - prose;
  const silent = [...code === 0 ? ["code"] : [], ...prose === 0 ? ["prose"] : []];
  const split = `${code} on code, ${prose} on prose (docs, agent instructions).`;
  return silent.length > 0 ? `${split} The ${silent.join(" and the ")} drew no comment.` : split;
}
function byRound({ entries, ledger }) {
  const rounds = unique(entries.flatMap(({ outcome }) => outcome?.round ?? [])).sort(
    (one, other) => one - other
  );
  return rounds.slice(-20).map((round) => {
    const decided = entries.filter(({ outcome }) => outcome?.round === round);
    const names2 = (verb, test) => {
      const found = decided.filter(({ outcome }) => outcome && test(outcome.disposition));
      return found.length > 0 ? [`${verb} ${listed(found.map(findingName), 4)}`] : [];
    };
    const parts = [
      ...names2("took up", (disposition) => TAKEN_UP.includes(disposition)),
      ...names2("turned down", (disposition) => disposition === "rejected"),
      ...names2("left open", (disposition) => disposition === "left_open"),
      ...names2("needed no change for", (other) => ![...TAKEN_UP, "rejected", "left_open"].includes(other))
    ];
    return `${round > ledger.rounds ? "Without a push" : `Round ${round}`}: ${parts.join("; ")}.`;
  });
}

// src/core/texts/sweep.ts
function sweepText({ snapshot, entries, head, ci }) {
  const findings = entries.filter(({ kind }) => kind === "review");
  const names2 = (found) => listed(found.map(findingName), 10) || "none";
  const open = findings.filter(isOpen);
  const [blocker] = snapshot.blockers;
  return section("Sweep", [
    `Stated intent: ${quoteLine(snapshot.pull.title)}`,
    `Open: ${names2(open)}`,
    `Stale, as they were raised on an older commit: ${names2(open.filter(({ finding }) => finding.commit !== head.sha))}`,
    `Duplicates: ${names2(findings.filter(({ follows, outcome }) => follows !== void 0 || outcome?.see !== void 0))}`,
    `Flagged again after a fix, so fixes may be undoing each other: ${names2(flaggedAgain(findings))}`,
    `Head: ${shortSha(head.sha)}, where ${quoteLine(ci.detail)}`,
    `Next blocker: ${blocker ? quoteLine(blocker.detail, 500) : "none on GitHub"}`
  ]);
}
var NEARBY_LINES2 = 2;
function flaggedAgain(findings) {
  const fixed = findings.filter(({ outcome }) => outcome?.disposition === "fixed");
  return findings.filter(
    ({ finding, outcome }) => fixed.some(
      (earlier) => (earlier.outcome?.round ?? 0) < (outcome?.round ?? Infinity) && earlier.finding.path === finding.path && Math.abs((earlier.finding.line ?? NaN) - (finding.line ?? NaN)) <= NEARBY_LINES2
    )
  );
}

// src/core/run/left-branch.ts
function greenKey(sha) {
  return keyOf("green", sha);
}
function isBranchLeft({ state, head, branchTip }, { said }, { merge: merge2, deleteBranch }) {
  return state === "merged" && branchTip === head && merge2 !== "off" && deleteBranch && said.includes(greenKey(head));
}

// src/core/blocker-kinds.ts
var PASSING_BLOCKERS = [
  "checks_pending",
  "head_lagging",
  "merge_queue",
  "mergeability_unknown"
];

// src/core/run/rules/merging.ts
var LONGEST_STALE_BLOCK = 3e4;
var AGAIN = "Run `togreen resume` to have it merged anyway.";
function awaitMergeQueue({ snapshot: { pull }, settings: settings2 }) {
  return pull.queueState !== null && settings2.merge !== "off" ? wait("waiting for the merge queue") : null;
}
function merge(situation) {
  const { snapshot, settings: settings2, head, now } = situation;
  if (settings2.merge === "off") return null;
  const blockers = snapshot.blockers.filter(({ isBinding }) => isBinding);
  const settledAt = (head.blockedSince ?? -Infinity) + Math.min(settings2.wait.checks, LONGEST_STALE_BLOCK);
  if (now < settledAt && blockers.length > 0) return wait("green, and waiting to be mergeable", settledAt);
  const needs = [
    ...refusals(situation),
    ...blockers.filter(({ kind }) => !PASSING_BLOCKERS.includes(kind)).map(({ detail, next }) => `${detail} ${next}`)
  ];
  if (needs.length > 0) return { ...handOver(needs), summary: "green, and waiting to be mergeable" };
  if (blockers.length > 0) {
    const deadline = head.ci.since + settings2.wait.ci;
    return now < deadline ? wait("green, and waiting to be mergeable", deadline) : handOver(blockers.map(({ detail }) => detail));
  }
  const again = (head.merge?.at ?? -Infinity) + settings2.wait.poll;
  if (now < again) return wait("waiting for GitHub to merge", again);
  return act("merge", `merging ${shortSha(head.sha)}`, { sha: head.sha, method: settings2.merge });
}
function refusals({ snapshot: { pull }, ledger, head, settings: settings2 }) {
  const holding = [settings2.labels.rework, settings2.labels.human].map((label) => label.toLowerCase());
  const { dequeued } = pull;
  const wasEjected = dequeued !== null && dequeued.at >= pull.pushedAt && dequeued.at > head.dequeueSeen;
  return [
    pull.isFork && "It comes from a fork, which togreen does not merge.",
    pull.base !== ledger.base && `Its base changed from ${ledger.base ?? ""} to ${pull.base}. ${AGAIN}`,
    ...pull.labels.map((label) => holding.includes(label.toLowerCase()) && `It has the label ${label}.`),
    wasEjected && `It was taken out of the merge queue (${dequeued.reason}). Run \`togreen resume\` to queue it again.`,
    head.merge?.refused !== void 0 && `GitHub refused the merge: ${head.merge.refused} Run \`togreen resume\` to try again.`
  ].filter((refusal) => refusal !== false);
}

// src/core/run/rules/ending.ts
function endOutside({ pull }, ledger, settings2) {
  if (pull.state === "closed")
    return { kind: "finish", state: "closed", summary: "it was closed, so togreen stopped" };
  const { head } = ledger;
  const isOurMerge = head?.sha === pull.head && head.merge !== null && head.merge.refused === void 0;
  if (!isOurMerge)
    return { kind: "finish", state: "merged", summary: "someone else merged it, so togreen stopped" };
  if (settings2.deleteBranch && pull.branchTip !== null && !ledger.said.includes(keyOf("deleted", pull.branch))) {
    return act("deleteBranch", "deleting the branch", {
      branch: pull.branch,
      base: pull.base,
      tip: pull.head
    });
  }
  return { kind: "finish", state: "merged", summary: `merged ${shortSha(pull.head)} into ${pull.base}` };
}
function endGreen(situation) {
  const { settings: settings2, snapshot, head, ledger } = situation;
  if (!isGreen(situation)) return null;
  if (settings2.status && (head.status ?? snapshot.ownStatus) !== "success") {
    const description = "CI passes, every reviewer has reviewed this commit, and each finding is settled.";
    return act("setStatus", "marking the commit as green", { sha: head.sha, state: "success", description });
  }
  const key = greenKey(head.sha);
  if (!ledger.said.includes(key)) {
    const report3 = withMarker(readinessReport(situation, "green"), { kind: "note", key });
    return act("comment", "posting the readiness report", report3, null);
  }
  if (settings2.merge !== "off") return merge(situation);
  return { kind: "finish", state: "green", summary: `green at ${shortSha(head.sha)}` };
}
function stopAtLimit(situation) {
  const { limit, ledger, settings: settings2, head } = situation;
  if (limit === null || !isStoppedByLimit(situation)) return null;
  const cap = capOf(ledger, settings2);
  const key = keyOf("limit", limit, cap, ledger.rounds);
  if (!ledger.said.includes(key)) {
    const before = `${readinessReport(situation, limit)}

${sweepText(situation)}`;
    const after = `To go on: \`togreen cap ${situation.snapshot.pull.url} ${cap + 1}\``;
    const given = { head: head.sha, budgetLeftUsd: budgetLeft(ledger, settings2), before, after, key };
    return act("sweep", "making the sweep", given);
  }
  const summary = stopSentence(situation, limit);
  const needs = [
    `To go on, raise the cap to ${cap + 1} or more.`,
    ...concernsOf(situation).map(({ text }) => text)
  ];
  return { ...handOver(needs), state: "capped", summary };
}

// src/core/run/rules/gating.ts
var LEAST_PATIENCE = 6e4;
var REVIEW_UNSEEN = "The gate's review cannot be found. It may have been edited, or this worker may lack TOGREEN_REVIEWER_TOKEN. `togreen resume` has it made again.";
function runGate(situation) {
  const { settings: settings2, snapshot, ledger, head, limit, now } = situation;
  if (!settings2.gate || limit === "budget" || !isReadyForGate(situation)) return null;
  const isOverruled = gateVerdict(situation)?.verdict === "rework" && isOverruledByPerson(situation);
  if (gateVerdict(situation) && !isOverruled) return null;
  const { verdicts } = snapshot.record;
  const key = verdictKey(head.sha, verdicts, ledger.resumes);
  if (ledger.said.includes(key)) {
    return now < (head.reviewedAt ?? 0) + Math.max(settings2.wait.checks, LEAST_PATIENCE) ? wait("waiting for GitHub to show the gate's review", now + settings2.wait.poll) : handOver([REVIEW_UNSEEN]);
  }
  if (ledger.agentLimit && now < ledger.agentLimit.until) {
    return wait("waiting for the agent's usage limit to end", ledger.agentLimit.until);
  }
  return act("review", `reviewing ${shortSha(head.sha)} at the gate`, {
    head: head.sha,
    budgetLeftUsd: budgetLeft(ledger, settings2),
    key,
    obstacle: reworkObstacle(verdicts, limit !== null),
    ruling: isOverruled ? { verdict: "approved", reason: "A person has settled each issue of the last review." } : null
  });
}
function labelVerdict(situation) {
  const { settings: settings2, snapshot, ledger, head } = situation;
  if (!settings2.gate) return null;
  const wanted = wantedLabel(situation);
  const key = keyOf("label", head.sha, wanted, gateVerdict(situation)?.key);
  const change = labelChange(snapshot.pull.labels, wanted, settings2.labels, ledger.hasHoldLabel);
  if (!change || ledger.said.includes(key)) return null;
  return act("label", change.add ? `labelling it ${change.add}` : "taking the approval away", change, {
    key
  });
}
function wantedLabel(situation) {
  const verdict = gateVerdict(situation)?.verdict ?? null;
  if (verdict === "approved") return verdict;
  const isDeadlocked = verdict === "rework" && isReadyForGate(situation) && !isOverruledByPerson(situation);
  return isDeadlocked || isStoppedByLimit(situation) ? "human" : verdict;
}

// src/core/run/rules/inbox.ts
function heedPeople({ acknowledgements: [next], isCancelled }) {
  if (next) return act("comment", "acknowledging a command", next, null);
  return isCancelled ? CANCELLED : null;
}
function standStill({ hold }) {
  return hold ? wait("held") : null;
}
function showDiffs({ ledger }) {
  for (const { approval, changes, digest, patch: patch2 } of ledger.slices) {
    const [change] = changes;
    const entry = change && ledger.entries[change.id];
    const key = keyOf("diff", change?.id, digest);
    if (approval !== "awaited" || !entry || ledger.said.includes(key)) continue;
    const { score, kind } = entry;
    const why = [
      score && kind === "review" ? `Score: ${arithmeticOf(score)}` : [],
      score?.overrides ?? []
    ].flat();
    const introduction = [
      `**togreen asks for approval** of a fix for ${findingName(entry)}: ${quoteLine(change.summary, 1e3)}`,
      quoteLine(why.join("; "), 1e3)
    ].join("\n\n");
    return act("showDiff", "showing a diff on the pull request", {
      key,
      id: change.id,
      digest,
      patch: patch2,
      introduction
    });
  }
  return null;
}

// src/core/run/rules/prompting.ts
function requestReviews({ reviews, limit, head, ledger, now, settings: settings2 }) {
  const due = reviews.find((review) => review.kind === "ask");
  const isHeadAboutToMove = head.update !== null && head.update.refused === void 0 && now < head.update.at + settings2.wait.checks;
  if (!due || limit || isHeadAboutToMove) return null;
  const { bot, name, request } = due.reviewer;
  const key = keyOf("request", bot, head.sha, head.reviews[bot]?.asks ?? 0, due.answers, ledger.resumes);
  const how = request.via === "reviewer" ? { login: request.login, again: due.isRetry && due.reviewer.progress.state === "running" } : withMarker(request.body, { kind: "note", key });
  const { isRetry, answers, after } = due;
  const summary = `asking ${name} to review ${shortSha(head.sha)}`;
  return act("requestReview", summary, { bot, how }, { isRetry, answers, after });
}
function diagnoseCi({ ci, head }) {
  const checks = ci.failed.filter(({ key }) => !head.diagnoses[key]);
  if (ci.state === "pending" || checks.length === 0) return null;
  const summary = `reading why ${listed(checks.map(({ name }) => name))} failed`;
  return act("diagnose", summary, { head: head.sha, checks });
}
function rerunCi(situation) {
  const [check] = situation.ci.state === "pending" ? [] : rerunnable(situation);
  return check?.run ? act("rerun", `rerunning ${check.name}`, check.run) : null;
}
function updateBranch(situation) {
  const { snapshot, head, ledger, limit, entries, settings: settings2 } = situation;
  if (snapshot.pull.mergeState !== "behind" || head.update || limit) return null;
  if (ledger.branchUpdates >= MOST_BRANCH_UPDATES || isReviewInFlight(situation)) return null;
  if (entries.some((entry) => isOpen(entry) && entry.stage !== "decided")) return null;
  const awaitsApproval = snapshot.blockers.some(({ kind }) => kind === "approval_required");
  if (settings2.merge !== "off" && awaitsApproval && isGreen(situation)) return null;
  return act("updateBranch", `updating the branch from ${snapshot.pull.base}`, { head: head.sha });
}

// src/core/texts/auto-merge.ts
function autoMergeWarning({ autoMergeBy }) {
  if (autoMergeBy === null) return [];
  return [
    `${autoMergeBy} has enabled auto-merge, so GitHub may merge this as soon as its required checks pass, before the review bots have finished.`
  ];
}

// src/core/run/rules/telling.ts
function withdrawStatus(snapshot, { head }, settings2, situation) {
  const sha = situation?.head.sha ?? snapshot.pull.head;
  const shown = (head?.sha === sha ? head.status : void 0) ?? snapshot.ownStatus;
  const mayBeGreen = settings2.status && shown !== null && shown !== "pending";
  return mayBeGreen && !(situation && isGreen(situation)) ? markPending(sha) : null;
}
function publishStatus(situation) {
  const { settings: settings2, snapshot, head } = situation;
  const isUnmarked = (head.status ?? snapshot.ownStatus) === null;
  return settings2.status && isUnmarked && !isGreen(situation) ? markPending(head.sha) : null;
}
function markPending(sha) {
  const description = "Reviews, CI or findings are still open on this commit.";
  return act("setStatus", "marking the commit as pending", { sha, state: "pending", description });
}
function sayOnce(situation) {
  const { ledger, snapshot } = situation;
  const overrides = ledger.overrides.map((override) => {
    const text = `**togreen:** the round cap is now ${override.to} (cap=${override.from} overridden by user on round ${override.round}).`;
    return withMarker(text, { kind: "cap", key: keyOf("cap", override.to), ...override });
  });
  const concerns = concernsOf(situation).flatMap(
    ({ text, key }) => key === void 0 ? [] : withMarker(`**togreen needs a person.** ${quoteLine(text, 3e3)}`, { kind: "note", key })
  );
  const warnings = autoMergeWarning(snapshot.pull).map(
    (text) => withMarker(`**togreen:** ${text}`, { kind: "note", key: keyOf("auto-merge") })
  );
  const posting = [...overrides, ...warnings, ...concerns].find(({ key }) => !ledger.said.includes(key));
  return posting ? act("comment", "commenting on the pull request", posting, null) : null;
}

// src/core/run/rules/waiting.ts
function awaitHead({ ledger, snapshot, settings: settings2, now }) {
  if (ledger.lagSince === null) return null;
  const { head, branchTip } = snapshot.pull;
  const tip = shortSha((branchTip === head ? ledger.lastPush?.to : branchTip) ?? head);
  const deadline = ledger.lagSince + settings2.wait.ci;
  return now < deadline ? wait(`waiting for GitHub to show ${tip}`, Math.min(deadline, now + settings2.wait.poll)) : handOver([
    `The branch is at ${tip}, but the pull request still shows ${shortSha(head)}. Close and reopen it.`
  ]);
}
function awaitAgent({ ledger, now, limit, entries }) {
  const { agentLimit } = ledger;
  const hasWork = entries.some(({ stage }) => stage === "collected" || stage === "accepted");
  if (!agentLimit || now >= agentLimit.until || limit || !hasWork) return null;
  return wait(
    `waiting until ${clockTime(agentLimit.until)} for the agent's usage limit to end`,
    agentLimit.until
  );
}
function awaitAnswers({ reviews, ci, head, snapshot, settings: settings2, now }) {
  const awaited = [
    ...reviews.flatMap((review) => {
      if (review.kind !== "wait") return [];
      const { reviewer, why, until } = review;
      return { what: why ? `${reviewer.name} (${why})` : reviewer.name, until };
    }),
    ...ci.until === void 0 ? [] : [{ what: `CI (${ci.detail})`, until: ci.until }],
    ...snapshot.pull.mergeable === "unknown" ? [{ what: "GitHub's merge test", until: (head.unknownSince ?? now) + settings2.wait.checks }] : [],
    ...head.update && head.update.refused === void 0 ? [{ what: "the update of the branch", until: head.update.at + settings2.wait.checks }] : []
  ].filter(({ until }) => until > now);
  if (awaited.length === 0) return null;
  const summary = `waiting for ${listed(awaited.map(({ what }) => what))} on ${shortSha(head.sha)}`;
  return wait(summary, Math.min(...awaited.map(({ until }) => until)));
}

// src/core/run/next.ts
var RULES = [
  publishStatus,
  repeatReport,
  auditFixes,
  assessLeftovers,
  closePushedRound,
  awaitHead,
  awaitMergeQueue,
  sayOnce,
  labelVerdict,
  // Get a verdict on this head from everyone.
  resolveConflict,
  updateBranch,
  requestReviews,
  reportPushedRound,
  diagnoseCi,
  rerunCi,
  // The round.
  assessFindings,
  fixFindings,
  awaitAgent,
  pushSlices,
  answerThreads,
  showDiffs,
  awaitAnswers,
  reportRound,
  askPeopleAgain,
  // Green is tested first, also at the cap.
  runGate,
  endGreen,
  stopAtLimit
];
var AT_A_LOSS = "It is not green, and togreen has nothing left to try. `togreen why` lists what blocks it.";
function nextStep(snapshot, ledger, settings2) {
  if (snapshot.pull.state !== "open") return endOutside(snapshot, ledger, settings2);
  const { head } = ledger;
  const isWhole = snapshot.truncated.length === 0 && head !== null;
  const situation = isWhole ? situationOf(snapshot, ledger, head, settings2) : null;
  return heedPeople(ledger) ?? withdrawStatus(snapshot, ledger, settings2, situation) ?? standStill(ledger) ?? (situation ? followRules(situation) : giveUpReading(snapshot));
}
function giveUpReading({ truncated }) {
  return handOver([
    `The list of ${listed(truncated)} is too long to read, so there is no verdict. Split the pull request.`
  ]);
}
function followRules(situation) {
  for (const rule of RULES) {
    const step = rule(situation);
    if (step) return step;
  }
  const needs = concernsOf(situation).map(({ text }) => text);
  return handOver(needs.length > 0 ? needs : [AT_A_LOSS], heldUntil(situation));
}

// src/core/errors.ts
var TogreenError = class extends Error {
  name = "TogreenError";
};
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

// src/core/run/decisions.ts
function applyDecision(ledger, decision) {
  if (decision.verb === "approve") return approve(ledger, decision.findings);
  const entries = decision.findings.map((id) => entryNamed(ledger, id));
  const settled = entries.filter((entry) => !isOpen(entry)).map(({ finding }) => finding.id);
  if (decision.verb === "reject" && settled.length > 0) {
    throw new TogreenError(`${listed(settled)} is settled already. \`togreen retry\` takes it up again.`);
  }
  for (const entry of entries) steer(ledger, entry, decision);
  syncFollowers(ledger);
  return entries.map(({ finding }) => finding.id);
}
function steer(ledger, entry, decision) {
  delete entry.follows;
  switch (decision.verb) {
    case "reject": {
      const note = decision.reason ?? "A person looked at it and declined it.";
      return decide(ledger, entry, { disposition: "rejected", note, isFinal: true });
    }
    case "done": {
      const note = decision.reason ?? "A person dealt with it by hand.";
      if (isOpen(entry)) decide(ledger, entry, { disposition: "answered", note, isFinal: true });
      else if (entry.outcome) entry.outcome.isFinal = true;
      delete entry.thread;
      return;
    }
    case "retry":
    case "retier":
      entry.guidance = decision.guidance ?? entry.guidance;
      if (decision.verb === "retier") entry.chosenTier = decision.tier;
      return fixAnew(ledger, entry);
  }
}
function fixAnew(ledger, entry) {
  if (!entry.score) {
    reopen(ledger, entry);
    entry.chosenTier ??= "confirm";
    return;
  }
  dropSliceOf(ledger, entry);
  if (entry.score.tier === "human") entry.chosenTier ??= "confirm";
  entry.score = withPersonsWord(entry, entry.score);
  if (entry.kind === "review") route(ledger, entry);
  else moveTo(entry, "accepted");
}
function approve(ledger, names2) {
  const awaited = ledger.slices.filter(({ approval }) => approval === "awaited");
  const slices = names2 === "all" ? awaited : names2.map((name) => sliceNamed(ledger, name));
  if (slices.length === 0)
    throw new TogreenError("No diff waits for approval. `togreen status` shows what does wait.");
  for (const slice of slices) if (slice.approval === "awaited") slice.approval = "given";
  ledger.stack = null;
  return slices.flatMap(({ changes }) => changes.map(({ id }) => id));
}
function sliceNamed(ledger, name) {
  const [id = "", digest] = name.split("@");
  const entry = entryNamed(ledger, id);
  const slice = sliceOf(ledger, entry.follows ?? entry.finding.id);
  if (!slice)
    throw new TogreenError(
      `${id} has no diff that waits for approval. \`togreen status\` shows where it stands.`
    );
  if (digest !== void 0 && digest !== slice.digest) {
    throw new TogreenError(
      `The fix for ${id} has changed since it was shown. \`togreen status\` shows the new diff.`
    );
  }
  return slice;
}
function entryNamed(ledger, id) {
  const entry = Object.hasOwn(ledger.entries, id) ? ledger.entries[id] : void 0;
  if (entry) return entry;
  const open = entriesOf(ledger).filter(isOpen).map(({ finding }) => finding.id);
  throw new TogreenError(
    `This run has no finding "${id}". ${open.length > 0 ? `Open are ${listed(open, 10)}.` : "None is open."}`
  );
}
function raiseCap(ledger, settings2, to) {
  const from = capOf(ledger, settings2);
  if (to === from) return;
  if (to < from)
    throw new TogreenError(`The cap is ${from} and can only be raised. \`togreen pause\` holds the run.`);
  ledger.overrides.push({ from, to, round: ledger.rounds });
  ledger.consentedUsd = ledger.spentUsd;
  if (ledger.head?.verdict?.verdict === "human") ledger.head.voidVerdict = ledger.head.verdict.key;
}
function resume(ledger, pull) {
  const wasHeld = ledger.hold !== null;
  ledger.hold = null;
  ledger.agentLimit = null;
  ledger.setbacks = {};
  ledger.notified = null;
  const { head } = ledger;
  if (wasHeld || !head) return;
  ledger.resumes += 1;
  if (head.verdict?.verdict !== "approved") head.voidVerdict = head.verdict?.key;
  ledger.branchUpdates = 0;
  ledger.base = pull?.base ?? ledger.base;
  const dequeueSeen = pull?.dequeued?.at ?? head.dequeueSeen;
  const diagnoses = Object.fromEntries(
    Object.entries(head.diagnoses).filter(([, { kind }]) => kind === "real")
  );
  const merge2 = head.merge?.refused === void 0 ? head.merge : null;
  ledger.head = { ...head, reviews: {}, isForgiven: true, diagnoses, update: null, merge: merge2, dequeueSeen };
}

// src/core/run/payloads.ts
var HIGHEST_CAP = 1e3;
var LONGEST_TEXT = 4e3;
function fieldsOf(payload) {
  return typeof payload === "object" && payload !== null ? { ...payload } : {};
}
function asCap(payload) {
  const { maxRounds } = fieldsOf(payload);
  if (typeof maxRounds === "number" && Number.isInteger(maxRounds) && maxRounds >= 1 && maxRounds <= HIGHEST_CAP) {
    return maxRounds;
  }
  throw new TogreenError(
    `The cap must be a whole number from 1 to ${HIGHEST_CAP}, as in { "maxRounds": 5 }.`
  );
}
function asDecision(payload) {
  const { verb, findings, reason, guidance, tier } = fieldsOf(payload);
  if (verb === "approve" && findings === "all") return { verb, findings };
  if (!isNames(findings))
    throw new TogreenError("Name at least one finding. `togreen status` lists their ids.");
  if (verb === "approve") return { verb, findings };
  if (verb === "reject" || verb === "done") return { verb, findings, reason: asText(reason) };
  if (verb === "retry") return { verb, findings, guidance: asText(guidance) };
  if (verb !== "retier")
    throw new TogreenError("A decision is one of approve, reject, done, retry and retier.");
  const known = TIERS.find((name) => name === tier);
  if (!known) throw new TogreenError(`A tier is one of ${TIERS.join(", ")}.`);
  return { verb, findings, tier: known, guidance: asText(guidance) };
}
function isNames(value) {
  return Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "string");
}
function asText(value) {
  return typeof value === "string" && value.trim() !== "" ? shorten(value, LONGEST_TEXT) : void 0;
}

// src/core/inbox/obey.ts
var USAGE = "The commands are `approve`, `reject`, `done` and `retry` with a finding, `retier` with a finding and a tier, `cap` with a number, `pause`, `resume` and `cancel`.";
var CLOCK_SLACK = 6e4;
function obeyCommands(ledger, snapshot, settings2) {
  for (const command of snapshot.commands) {
    const { key, by, url, words } = command;
    if (ledger.said.includes(key) || ledger.acknowledgements.some((posting) => posting.key === key)) continue;
    let outcome;
    try {
      outcome = obey(ledger, command, snapshot, settings2);
    } catch (error) {
      if (!(error instanceof TogreenError)) throw error;
      outcome = `Nothing was done. ${error.message}`;
    }
    const text = `**togreen:** [${quoteCode(words.slice(0, 3).join(" ") || "help")} by ${quoteLine(by)}](${url}). ${quoteLine(outcome, 1e3)}`;
    ledger.acknowledgements.push(withMarker(text, { kind: "note", key, by }));
  }
}
function obey(ledger, command, snapshot, settings2) {
  const [word = "", ...rest] = command.words;
  const verb = word.toLowerCase();
  if ((verb === "pause" || verb === "cancel") && command.at < (ledger.startedAt ?? 0) - CLOCK_SLACK) {
    throw new TogreenError("It was given before this run began.");
  }
  switch (verb) {
    case "pause":
      ledger.hold = { by: "person" };
      return "Paused.";
    case "resume":
      resume(ledger, snapshot.pull);
      return "Resumed.";
    case "cancel":
      ledger.isCancelled = true;
      return "Cancelled.";
    case "cap":
      raiseCap(ledger, settings2, asCap({ maxRounds: Number(rest[0]) }));
      return `The cap is ${rest[0] ?? ""}.`;
    case "approve":
      return `Approved ${listed(applyDecision(ledger, { verb, findings: shownDiffs(ledger, command, rest) }), 20)}.`;
    case "reject":
    case "done":
    case "retry":
    case "retier": {
      const { findings, others } = splitFindings(ledger, command, rest);
      const [tier, text] = verb === "retier" ? [others[0], others.slice(1).join(" ")] : [void 0, others.join(" ")];
      const reason = text || `${command.by} ${verb === "done" ? "dealt with it by hand" : "declined it"}.`;
      const touched = applyDecision(ledger, asDecision({ verb, findings, tier, reason, guidance: text }));
      return `Taken for ${listed(touched, 20)}.`;
    }
    default:
      throw new TogreenError(USAGE);
  }
}
function splitFindings(ledger, { threadId }, words) {
  const names2 = words.map((word) => word.replaceAll("`", ""));
  const count = names2.findIndex((name) => !Object.hasOwn(ledger.entries, name.split("@")[0] ?? ""));
  const named = count === -1 ? names2 : names2.slice(0, count);
  if (named.length > 0) return { findings: named, others: words.slice(named.length) };
  const own = entriesOf(ledger).find(({ finding }) => threadId !== null && finding.threadId === threadId);
  return own ? { findings: [own.finding.id], others: words } : { findings: names2.slice(0, 1), others: [] };
}
function shownDiffs(ledger, command, words) {
  const isAll = /^(--)?all$/i.test(words[0] ?? "");
  const waiting = Object.keys(command.shown).filter((id) => sliceOf(ledger, id)?.approval === "awaited");
  return (isAll ? waiting : splitFindings(ledger, command, words).findings).map((name) => {
    if (name.includes("@")) return name;
    const leader = (Object.hasOwn(ledger.entries, name) ? ledger.entries[name]?.follows : void 0) ?? name;
    if (Object.hasOwn(command.shown, leader)) return `${name}@${command.shown[leader] ?? ""}`;
    throw new TogreenError(`No diff for ${name} was shown here before this command.`);
  });
}

// src/core/settings.ts
var SEVERITIES = ["nit", "low", "medium", "high"];
var SECOND = 1e3;
var MINUTE = 60 * SECOND;
var HOUR = 60 * MINUTE;
var DEFAULT_SETTINGS = {
  reviewers: "auto",
  optionalReviewers: [],
  minSeverity: "nit",
  maxRounds: 3,
  nitRounds: 2,
  triage: "standard",
  threads: "evidenced",
  onRedCi: "fix",
  rerunCi: true,
  merge: "off",
  deleteBranch: true,
  gate: false,
  labels: {
    approved: "agent-approved",
    rework: "needs-rework",
    human: "needs-human",
    queue: "agent-roadmap",
    fix: "agent:fix"
  },
  status: false,
  setup: [],
  verify: [],
  protectedPaths: [".github/**"],
  budget: { usd: 10 },
  wait: {
    poll: 30 * SECOND,
    settle: 3 * MINUTE,
    checks: 2 * MINUTE,
    ci: 2 * HOUR,
    review: 20 * MINUTE,
    approval: 24 * HOUR,
    agent: 20 * MINUTE,
    verify: 30 * MINUTE,
    write: SECOND
  },
  agent: "auto",
  sandbox: "auto",
  passEnv: [],
  allowAuthors: []
};

// src/core/run/recover.ts
function recover(ledger, snapshot) {
  const { record } = snapshot;
  ledger.rounds = record.reportedRounds;
  ledger.trivialRounds = record.trivialRounds;
  ledger.spentUsd = record.spentUsd;
  ledger.consentedUsd = record.consentedUsd;
  ledger.hasHoldLabel = record.verdicts.at(-1)?.verdict === "human";
  ledger.overrides = [...record.overrides, ...ledger.overrides];
  for (const sighting of snapshot.findings) {
    const recorded = recordedFor(record, sighting.id);
    if (!recorded) continue;
    const entry = restore(ledger, snapshot, refOf(sighting), recorded);
    entry.text = sighting.text;
    entry.guidance = sighting.guidance?.text;
    const wasClosedByReviewer = recorded.disposition === "left_open" && !recorded.undone;
    if (sighting.threadId !== null && !sighting.isOpen && !wasClosedByReviewer) entry.thread = "resolved";
  }
  for (const reported of Object.values(record.reported)) {
    if (Object.hasOwn(ledger.entries, reported.id)) continue;
    restore(ledger, snapshot, vanished(reported, snapshot.pull.url), reported);
  }
  const undone = Object.values(ledger.entries).filter(({ outcome }) => outcome?.undone);
  ledger.undoneFiles = unique(undone.flatMap(({ finding }) => finding.path ?? []));
}
function catchUpOnRounds(ledger, record) {
  if (record.rounds <= ledger.rounds) return;
  const unknown = record.commits.filter(({ round }) => round > ledger.rounds);
  ledger.round.commits.push(...unknown.map(({ sha, subject }) => ({ sha, subject })));
  ledger.round.counts = true;
  ledger.rounds = record.rounds;
}
function refOf(sighting) {
  const { isOpen: _isOpen, isOwed: _isOwed, text: _text, guidance: _guidance, ...finding } = sighting;
  return finding;
}
function restore(ledger, { record }, finding, recorded) {
  const { key, disposition, round, commit, issue, undone, heard, tier } = recorded;
  const fix2 = record.commits.find(({ sha }) => sha === commit);
  const note = fix2?.summaries[finding.id] ?? fix2?.subject ?? "As answered on the pull request.";
  const isGone = finding.hidden && finding.commit === null && disposition === "left_open";
  const entry = addEntry(ledger, "review", finding);
  entry.stage = "decided";
  entry.heard = heard;
  entry.recordedTier = tier;
  entry.repliedKey = record.replied[finding.id]?.key;
  entry.reportedKey = record.reported[finding.id]?.key;
  entry.outcome = {
    key,
    disposition,
    round,
    commit,
    issue,
    undone,
    note: undone ? "A person took the fix back." : note,
    isFinal: undone === true || isGone || finding.warning !== void 0,
    // No head is known, so one that was left open is assessed again.
    head: null
  };
  return entry;
}
function vanished({ id, bot, path, line, fingerprint }, url) {
  const unknown = { threadId: null, severity: null, remedy: null, commit: null };
  const title = "A finding that is no longer on the pull request";
  return {
    ...unknown,
    id,
    bot,
    author: bot ?? "a reviewer",
    path,
    line,
    fingerprint,
    title,
    url,
    hidden: true
  };
}

// src/core/run/reconcile.ts
var LONGEST_STALE_READ = 6e4;
function reconcile(ledger, snapshot, settings2) {
  const { pull, readAt, record } = snapshot;
  if (snapshot.truncated.length > 0) return;
  ledger.base ??= pull.base;
  ledger.said = unique([...ledger.said, ...record.said]);
  ledger.lagSince = isLagging(ledger, snapshot, settings2) ? ledger.lagSince ?? readAt : null;
  const isNewRun = ledger.startedAt === null;
  if (isNewRun) {
    ledger.head = ledger.lagSince === null ? null : newHead(pull.head, readAt, true);
    if (ledger.head) return;
    recover(ledger, snapshot);
    for (const owed of snapshot.findings.filter(({ isOwed }) => isOwed)) trackOpen(ledger, owed, settings2);
    ledger.startedAt = readAt;
  }
  ledger.hasHoldLabel &&= hasLabel(pull.labels, settings2.labels.human);
  notePushed(ledger, record.commits, settings2.verify);
  catchUpOnRounds(ledger, record);
  ledger.pushed = unique([...ledger.pushed, ...record.pushed, ...ledger.round.commits.map(({ sha }) => sha)]);
  if (ledger.head === null || ledger.head.sha !== pull.head && ledger.lagSince === null) {
    ledger.head = moveHead(ledger, snapshot);
  }
  if (isNewRun && isBranchLeft(pull, record, settings2)) ledger.head.merge = { at: readAt };
  if (ledger.lagSince === null && ledger.lastPush?.from === pull.head) {
    ledger.head.needsAudit = true;
    ledger.lastPush = null;
  }
  trackFindings(ledger, snapshot, settings2);
  if (ledger.lagSince === null) {
    trackReviews(ledger.head, snapshot);
    trackCi(ledger, ledger.head, snapshot);
    trackRepairs(ledger, ledger.head, snapshot, settings2);
    trackMergeBox(ledger.head, snapshot);
    ledger.head.verdict = record.verdicts.findLast(({ sha }) => sha === pull.head);
  }
  obeyCommands(ledger, snapshot, settings2);
}
function isLagging({ lastPush }, { pull, readAt }, { wait: wait2 }) {
  if (pull.branchTip !== null && pull.branchTip !== pull.head) return true;
  const grace = Math.min(LONGEST_STALE_READ, wait2.checks);
  return lastPush?.from === pull.head && readAt - lastPush.at < grace;
}
function moveHead(ledger, { pull, readAt }) {
  const isOurs = ledger.lastPush?.to === pull.head || ledger.round.commits.at(-1)?.sha === pull.head;
  ledger.stack = null;
  ledger.notified = null;
  ledger.slices = ledger.slices.filter(({ kind }) => kind === "review");
  const kept = entriesOf(ledger).filter((entry) => entry.kind === "review" || entry.outcome?.commit);
  ledger.entries = Object.fromEntries(kept.map((entry) => [entry.finding.id, entry]));
  if (!isOurs) for (const entry of kept.filter(isOvertaken)) reopen(ledger, entry);
  return newHead(pull.head, readAt, !isOurs || ledger.head === null);
}
function isOvertaken({ outcome, repliedKey, reportedKey }) {
  const restsOnCode = outcome?.disposition === "answered" || outcome?.disposition === "resolved_with_evidence";
  return restsOnCode && !outcome.isFinal && repliedKey !== outcome.key && reportedKey !== outcome.key;
}
function trackFindings(ledger, snapshot, settings2) {
  const open = snapshot.findings.filter((sighting) => sighting.isOpen);
  for (const sighting of open) trackOpen(ledger, sighting, settings2);
  const openIds = new Set(open.map(({ id }) => id));
  for (const entry of entriesOf(ledger)) {
    const isClosed = entry.finding.threadId !== null && !openIds.has(entry.finding.id);
    if (!isClosed || entry.thread === "resolved") continue;
    if (isOpen(entry)) {
      decide(ledger, entry, { disposition: "resolved_by_reviewer", note: "Its thread was closed." });
    }
    entry.thread = "resolved";
  }
  mergeDuplicates(ledger);
  syncFollowers(ledger);
}
function trackOpen(ledger, sighting, { minSeverity }) {
  const known = ledger.entries[sighting.id];
  const entry = known ?? addEntry(ledger, "review", refOf(sighting));
  entry.finding = refOf(sighting);
  if (isOpen(entry)) entry.text = sighting.text;
  const { guidance, warning, severity } = sighting;
  const hasNewWord = guidance !== void 0 && guidance.heard !== entry.heard;
  if (hasNewWord) {
    entry.heard = guidance.heard;
    entry.guidance = guidance.text;
  }
  if (known && (hasNewWord || entry.outcome?.disposition === "resolved_by_reviewer")) {
    reopen(ledger, entry);
    delete entry.thread;
  }
  if (known || hasNewWord) return;
  if (warning !== void 0) {
    const note = `togreen could not read this part of the review: ${warning}`;
    decide(ledger, entry, { disposition: "left_open", note, isFinal: true });
  } else if (severity !== null && SEVERITIES.indexOf(severity) < SEVERITIES.indexOf(minSeverity)) {
    const note = `Its reviewer rates it ${severity}, below this repository's minSeverity of ${minSeverity}.`;
    decide(ledger, entry, { disposition: "rejected", note });
  }
}
function trackReviews(head, { reviewers, readAt }) {
  for (const { bot, progress } of reviewers) {
    const { state } = progress;
    const watch = head.reviews[bot] ?? { since: readAt, asks: 0, retries: 0 };
    const hasStarted = state === "running" && watch.state !== void 0 && watch.state !== "running";
    head.reviews[bot] = watch.state === "landed" && state !== "landed" ? { since: readAt, asks: watch.asks, retries: 0, state } : { ...watch, since: hasStarted ? readAt : watch.since, state };
  }
}
function trackCi(ledger, head, { ci, readAt }) {
  const signature = keyOf(ci.passed, ...ci.others.map(({ key, state }) => key + state));
  if (head.ci.signature !== signature) head.ci = { signature, since: readAt };
  ledger.hasSeenCi ||= ci.passed + ci.others.length > 0;
}
function trackMergeBox(head, { pull, blockers, readAt }) {
  head.unknownSince = pull.mergeable === "unknown" ? head.unknownSince ?? readAt : void 0;
  head.blockedSince = blockers.some(({ kind }) => kind === "ruleset") ? head.blockedSince ?? readAt : void 0;
}

// src/core/run/setbacks.ts
var WHILE_PARKED = 15 * 6e4;
var FIRST_BACKOFF = 1e3;
var LONGEST_BACKOFF = 5 * 6e4;
function afterSetback(ledger, setback, now, { poll }) {
  const { action, kind, message, retryAt } = setback;
  const earlier = ledger.setbacks[action];
  const count = (earlier?.count ?? 0) + 1;
  if (kind === "structural" && earlier?.kind === "structural") {
    ledger.hold ??= { by: "error", cause: message };
    return handOver([message], now + WHILE_PARKED);
  }
  ledger.setbacks[action] = { kind, count };
  const backoff = Math.min(Math.min(FIRST_BACKOFF, poll) * 2 ** (count - 1), LONGEST_BACKOFF);
  if (kind === "obstructed") return handOver([message], retryAt ?? now + backoff);
  const until = Math.max(retryAt ?? 0, now + backoff);
  return wait(`trying again${retryAt === null ? "" : ` at ${clockTime(until)}`}: ${message}`, until);
}
function afterSuccess(ledger, action) {
  ledger.setbacks[action] = void 0;
}
function pauseFor({ until }, now, watchedMs, { poll }) {
  const untilDeadline = Math.max((until ?? Infinity) - now, Math.min(poll, 250));
  return Math.ceil(Math.min(Math.max(poll, watchedMs), untilDeadline));
}

// src/workflows/history.ts
const { workflowInfo } = temporal;
var MOST_EVENTS = 1e3;
function isHistoryLong(mostEvents = MOST_EVENTS) {
  const { historyLength, continueAsNewSuggested } = workflowInfo();
  return historyLength >= mostEvents || continueAsNewSuggested;
}

// src/workflows/listen.ts
const { ApplicationFailure, setHandler } = temporal;

// src/workflows/messages.ts
var nudge = { type: "signal", name: "nudge" };
var pause = { type: "signal", name: "pause" };
var resume2 = { type: "signal", name: "resume" };
var cancel = { type: "signal", name: "cancel" };
var overrideCap = { type: "signal", name: "overrideCap" };
var status = { type: "query", name: "status" };
var settings = { type: "query", name: "settings" };
var patch = { type: "query", name: "patch" };
var decide2 = { type: "update", name: "decide" };
var raiseCap2 = { type: "update", name: "raiseCap" };
function memoOf({ state, summary, round, maxRounds, head, url, branch, base }) {
  return { state, summary, round, maxRounds, head, url, branch, base };
}
var STEERING = [
  "Signals that steer this run:",
  "- `nudge`: read GitHub now",
  "- `pause`, `resume`, `cancel`",
  '- `overrideCap`, with `{ "maxRounds": 5 }`',
  "",
  "`togreen status` shows the diffs that wait for approval."
].join("\n");

// src/workflows/listen.ts
function listen(run, cancel2) {
  const { ledger, settings: settings2 } = run;
  const steer2 = (change) => {
    try {
      const result = change();
      run.wake();
      return result;
    } catch (error) {
      throw error instanceof TogreenError ? ApplicationFailure.nonRetryable(error.message, "refused") : error;
    }
  };
  setHandler(status, () => run.status());
  setHandler(settings, () => settings2);
  setHandler(
    patch,
    (digest) => ledger.slices.find((slice) => slice.digest === digest)?.patch ?? null
  );
  setHandler(cancel, cancel2);
  setHandler(nudge, (how) => how?.quiet ? run.stir() : run.wake());
  setHandler(pause, () => steer2(() => void (ledger.hold = { by: "person" })));
  setHandler(resume2, () => steer2(() => resume(ledger, run.snapshot?.pull ?? null)));
  setHandler(overrideCap, (payload) => {
    try {
      steer2(() => raiseCap(ledger, settings2, asCap(payload)));
    } catch (error) {
      addNote(ledger, `An overrideCap signal was ignored. ${messageOf(error)}`);
    }
  });
  setHandler(raiseCap2, (maxRounds) => {
    steer2(() => raiseCap(ledger, settings2, asCap({ maxRounds })));
    return null;
  });
  setHandler(
    decide2,
    (payload) => steer2(() => {
      const decision = asDecision(payload);
      refuseDuringPush(run, decision);
      return applyDecision(ledger, decision);
    })
  );
}
function refuseDuringPush({ step }, decision) {
  if (step?.action !== "push" || decision.verb === "approve") return;
  const leaving = step.given.commits.flatMap(({ slice }) => slice.changes.map(({ id }) => id));
  const tooLate = decision.findings.filter((id) => leaving.includes(id));
  if (tooLate.length === 0) return;
  throw new TogreenError(
    `The fix for ${listed(tooLate)} is being pushed right now. Look at \`togreen status\` in a moment.`
  );
}

// src/workflows/perform.ts
const {
  ActivityCancellationType,
  ActivityFailure,
  ApplicationFailure: ApplicationFailure2,
  CancellationScope,
  CancelledFailure,
  scheduleActivity
} = temporal;
var ActionFailed = class extends Error {
  constructor(setback) {
    super(setback.message);
    this.setback = setback;
  }
  setback;
};
function perform({ ref, settings: settings2, ledger }, action, given, summary) {
  return attempt(ledger, action, [{ ref, settings: settings2 }, given], summary);
}
async function attempt(ledger, action, args, summary) {
  try {
    const result = await scheduleActivity(action, args, {
      summary: shorten(summary, 120),
      retry: { maximumAttempts: 1 },
      // The heartbeat finds a dead worker. Agents, commands and requests have time limits of their own.
      heartbeatTimeout: "10s",
      startToCloseTimeout: "1 day",
      cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED
    });
    afterSuccess(ledger, action);
    return result;
  } catch (error) {
    if (CancellationScope.current().consideredCancelled) throw new CancelledFailure("The run was cancelled.");
    if (!(error instanceof ActivityFailure)) throw error;
    throw new ActionFailed(setbackOf(action, error));
  }
}
function setbackOf(action, { cause }) {
  const kind = ["passing", "obstructed", "structural"].find(
    (type) => cause instanceof ApplicationFailure2 && cause.type === type
  );
  if (!kind)
    return { action, kind: "passing", message: "The worker stopped during the last step.", retryAt: null };
  const { message, details: details2 } = cause;
  return { action, kind, message, retryAt: typeof details2?.[0] === "number" ? details2[0] : null };
}

// src/workflows/run.ts
const { condition, setCurrentDetails, upsertMemo: upsertMemo2 } = temporal;

// src/core/run/status.ts
function statusOf(ledger, snapshot, settings2, activity) {
  const slices = new Map(
    ledger.slices.flatMap((slice) => slice.changes.map(({ id }) => [id, slice]))
  );
  const shown = FINISHED.includes(activity.state) ? activity : heldActivity(ledger) ?? activity;
  const cap = capOf(ledger, settings2);
  const headline = FINISHED.includes(shown.state) ? `After ${counted(ledger.rounds, "round")}: ${shown.summary}` : `Round ${Math.min(roundOf(ledger), cap)}/${cap}: ${shown.summary}`;
  return {
    ...shown,
    headline,
    head: snapshot?.pull.head ?? ledger.head?.sha ?? null,
    round: ledger.rounds,
    maxRounds: cap,
    findings: entriesOf(ledger).filter((entry) => entry.kind === "review" || isOpen(entry)).map((entry) => findingStatus(entry, slices.get(entry.finding.id))),
    url: snapshot?.pull.url ?? null,
    branch: snapshot?.pull.branch ?? null,
    base: snapshot?.pull.base ?? null,
    reviewers: snapshot?.reviewers.map(({ bot }) => bot) ?? [],
    pushed: ledger.lastPush?.to ?? null,
    costUsd: ledger.spentUsd,
    notes: [...ledger.notes, ...snapshot ? autoMergeWarning(snapshot.pull) : []]
  };
}
function heldActivity({ hold }) {
  if (hold === null) return null;
  if (hold.by === "person")
    return { state: "paused", summary: "paused", needs: ["`togreen resume` goes on."] };
  const needs = [
    hold.cause.includes("togreen resume") ? hold.cause : `${hold.cause} Then run \`togreen resume\`.`
  ];
  return { state: "needs_human", summary: "parked after an error", needs };
}
function standingOfFinding({
  disposition,
  commit,
  issue,
  awaitingApproval,
  tier
}) {
  if (awaitingApproval) return "awaits approval";
  if (disposition === "fixed" && commit !== null) return `fixed in ${shortSha(commit)}`;
  if (disposition === "deferred" && issue !== null) return `filed as #${issue}`;
  return disposition?.replaceAll("_", " ") ?? (tier === null ? "to assess" : "in hand");
}
function findingStatus(entry, slice) {
  const { kind, finding, outcome, score } = entry;
  const { id, bot, path, line, title, url, hidden } = finding;
  const note = outcome?.note ?? slice?.changes.find((change) => change.id === id)?.summary;
  const awaitingApproval = slice?.approval === "awaited";
  return {
    ...{ id, kind, bot, path, line, title, url, hidden },
    tier: tierOf(entry),
    score: score ?? null,
    disposition: outcome?.disposition ?? null,
    note: note === void 0 ? null : oneLine(note, 300),
    commit: outcome?.commit ?? null,
    issue: outcome?.issue ?? null,
    awaitingApproval,
    digest: awaitingApproval ? slice.digest : null
  };
}

// src/core/texts/dashboard.ts
var MOST_ROWS = 25;
function dashboard(status2) {
  const { url, head, needs, notes: notes2, findings, costUsd, state } = status2;
  const isOpen2 = ({ disposition }) => Number(disposition === null || disposition === "left_open");
  const rows = findings.toSorted((one, other) => isOpen2(other) - isOpen2(one)).slice(0, MOST_ROWS).map(row);
  const facts2 = [
    `State: **${state}**`,
    head && `head \`${shortSha(head)}\``,
    costUsd > 0 && `$${costUsd.toFixed(2)}`,
    url
  ];
  return [
    `### ${quoteLine(status2.headline)}`,
    facts2.filter(Boolean).join(" · "),
    [...needs, ...notes2].map((line) => `- ${quoteLine(line)}`).join("\n"),
    rows.length > 0 && ["| Finding | Tier | Standing |", "| :-- | :-- | :-- |", ...rows].join("\n"),
    findings.length > rows.length && `\`togreen status\` shows all ${counted(findings.length, "finding")}.`
  ].filter(Boolean).join("\n\n");
}
function row(finding) {
  const { title, tier } = finding;
  const cells = [
    `${quoteCode(placeOf(finding))} ${quoteLine(title, 48)} `,
    `${tier ?? ""} `,
    standingOfFinding(finding).replaceAll(" ", " ")
  ];
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

// src/workflows/queues/turns.ts
const { setHandler: setHandler2, upsertMemo, uuid4, workflowInfo: workflowInfo2 } = temporal;

// src/core/queues/group.ts
function isUnderWay(state) {
  return state === "working" || state === "waiting";
}

// src/core/queues/turns.ts
var TURNS = ["base", "merge", "agent"];
var PURPOSE = {
  base: "to merge its base in",
  merge: "to merge",
  agent: "with the agent"
};
var AGENT_ACTIONS = ["assess", "fix", "review", "sweep"];
function turnsFor(step, { merge: merge2 }) {
  if (step.kind !== "act") return [];
  if (step.action === "merge") return ["merge"];
  if (step.action === "updateBranch") return merge2 === "off" ? ["base"] : ["base", "merge"];
  if (step.action === "fix" && step.given.goal.kind === "conflict") return ["base", "agent"];
  return AGENT_ACTIONS.includes(step.action) ? ["agent"] : [];
}
function keepsMergeTurn(step, { isLanding }, isMergeTestPending) {
  if (step.kind === "finish") return false;
  if (step.kind === "wait") return step.state === "waiting" && (isLanding || isMergeTestPending);
  return isLanding && step.action !== "fix";
}
function holds({ asked, granted }, turn) {
  return asked[turn] !== void 0 && asked[turn] === granted[turn];
}
function waitFor(turn) {
  return wait(`waiting for its turn ${PURPOSE[turn]}`);
}

// src/workflows/queues/messages.ts
var report2 = { type: "signal", name: "report" };
var brief = { type: "signal", name: "brief" };
var grant = { type: "signal", name: "grant" };
var release = { type: "signal", name: "release" };

// src/workflows/queues/send.ts
const { CancellationScope: CancellationScope2, getExternalWorkflowHandle } = temporal;
function send(workflowId, signal, ...args) {
  return CancellationScope2.nonCancellable(
    () => getExternalWorkflowHandle(workflowId).signal(signal, ...args)
  ).then(
    () => true,
    () => false
  );
}

// src/workflows/queues/turns.ts
var MOST_NEEDS_TOLD = 3;
var ASK_AGAIN_MS = 5 * 6e4;
var ORPHANED = handOver([
  "The queue or stack that started this run is gone. Run `togreen drain` or `togreen stack` again, or cancel the run."
]);
var Turns = class {
  constructor(run, coordinator, claims = { asked: {}, granted: {}, isLanding: false }) {
    this.run = run;
    this.coordinator = coordinator;
    this.claims = claims;
    if ((workflowInfo2().memo?.coordinator ?? void 0) !== coordinator)
      upsertMemo({ coordinator: coordinator ?? null });
    setHandler2(brief, (from, base) => this.onBrief(from, base));
    setHandler2(grant, (turn, ticket) => {
      if (claims.asked[turn] !== ticket) return;
      claims.granted[turn] = ticket;
      run.wake();
    });
    setHandler2(release, (from) => {
      if (from === this.coordinator) this.loseGroup();
    });
  }
  run;
  coordinator;
  claims;
  told = "";
  isTelling = false;
  isOrphan = false;
  /** Called before every step. False has the loop decide anew, as it must after any wait here. */
  async admit(step) {
    if (this.coordinator === void 0) return true;
    const { run, claims } = this;
    const needed = turnsFor(step, run.settings);
    const isMergeTestPending = run.snapshot?.pull.mergeable === "unknown";
    const keepsMerge = holds(claims, "merge") && keepsMergeTurn(step, claims, isMergeTestPending);
    this.keepOnly(keepsMerge ? [...needed, "merge"] : needed);
    const missing = needed.find((turn) => !holds(claims, turn));
    if (missing === void 0) {
      claims.isLanding ||= needed.includes("merge");
      void this.report();
      return true;
    }
    this.keepOnly(TURNS.slice(0, TURNS.indexOf(missing) + 1));
    claims.asked[missing] ??= uuid4();
    this.told = "";
    void this.report();
    const wait2 = this.isOrphan ? ORPHANED : waitFor(missing);
    await run.sleep(
      wait2,
      pauseFor(wait2, Date.now(), Math.max(run.watchedMs, ASK_AGAIN_MS), run.settings.wait)
    );
    return false;
  }
  /** Called whenever the run shows something. The loop admits no step while it is held or backs off. */
  tell({ state, summary }) {
    if (this.coordinator === void 0) return;
    const isQueuing = TURNS.some((turn) => waitFor(turn).summary === summary);
    const isInStep = this.run.step !== null && !FINISHED.includes(state);
    if (!isInStep && !isUnderWay(state)) this.keepOnly([]);
    else if (!isInStep && state === "waiting" && !isQueuing) this.keepOnly(["merge"]);
    void this.report();
  }
  onBrief(from, base) {
    const { run } = this;
    const isTaken = this.coordinator !== void 0 && this.coordinator !== from && !this.isOrphan;
    if (isTaken || FINISHED.includes(run.status().state)) return;
    if (this.coordinator !== from) this.follow(from);
    this.isOrphan = false;
    this.told = "";
    run.ledger.base = base ?? run.ledger.base;
    if (run.step === null) run.show({ state: "working", summary: "reading the pull request", needs: [] });
    run.wake();
  }
  /** A run that had joined goes on alone. One that the group started must not merge on its own. */
  loseGroup() {
    if (FINISHED.includes(this.run.status().state)) return;
    if (this.tie() === "started") this.isOrphan = true;
    else this.follow(void 0);
    this.keepOnly([]);
    this.run.wake();
  }
  follow(coordinator) {
    this.coordinator = coordinator;
    this.keepOnly([]);
    upsertMemo({ coordinator: coordinator ?? null });
  }
  tie() {
    return workflowInfo2().parent?.workflowId === this.coordinator ? "started" : "joined";
  }
  keepOnly(kept) {
    const { claims } = this;
    for (const turn of TURNS) if (!kept.includes(turn)) claims.asked[turn] = claims.granted[turn] = void 0;
    claims.isLanding &&= kept.includes("merge");
  }
  /** One signal at a time, so that they arrive in order, and each says only what is true by then. */
  async report() {
    if (this.isTelling) return;
    this.isTelling = true;
    await Promise.resolve();
    while (this.coordinator !== void 0 && !this.isOrphan) {
      const { coordinator, run, claims } = this;
      const { state, summary, head, round, needs } = run.status();
      const report3 = {
        ...{ number: run.ref.number, tie: this.tie(), asked: claims.asked, state, head, round },
        summary: shorten(summary, 200),
        needs: needs.slice(0, MOST_NEEDS_TOLD).map((need) => shorten(need, 400))
      };
      if (JSON.stringify(report3) === this.told) break;
      this.told = JSON.stringify(report3);
      const isHeard = await send(coordinator, report2, { ...report3, granted: claims.granted });
      if (!isHeard && coordinator === this.coordinator) this.loseGroup();
    }
    this.isTelling = false;
  }
};

// src/workflows/run.ts
var READING = { state: "working", summary: "reading the pull request", needs: [] };
var WORTH_TELLING = ["needs_human", "capped", ...FINISHED];
var OLDEST_REUSED_READ = 3e4;
var Run = class {
  ref;
  settings;
  ledger;
  snapshot = null;
  /** The action under way, or the last one until the next read. */
  step = null;
  /** How long it may sleep, since the repository's watcher will wake it. */
  watchedMs = 0;
  turns;
  digest = null;
  activity;
  /** Who has asked for a read since the last one began. */
  wakeUp = null;
  memo = "";
  constructor({ ref, settings: settings2, carried, coordinator }) {
    this.ref = ref;
    this.settings = settings2;
    this.ledger = carried?.ledger ?? emptyLedger();
    this.activity = carried?.activity ?? READING;
    this.turns = new Turns(this, coordinator, carried?.turns);
    this.publish();
  }
  carryOver() {
    const { ref, settings: settings2, ledger, activity, turns } = this;
    return {
      ref,
      settings: settings2,
      coordinator: turns.coordinator,
      carried: { ledger, activity, turns: turns.claims }
    };
  }
  moment() {
    return { ledger: this.ledger, settings: this.settings, now: Date.now() };
  }
  async observe() {
    this.wakeUp = null;
    this.step = null;
    const known = this.digest;
    const { digest, readAt, snapshot, watchedMs } = await perform(
      this,
      "observe",
      { known },
      "Reading the pull request"
    );
    this.watchedMs = watchedMs;
    this.digest = digest;
    this.snapshot = { ...snapshot ?? this.snapshot, readAt };
    return this.snapshot;
  }
  /** The last read, if only local steps have followed it and nobody has asked for another. */
  recentSnapshot() {
    const { snapshot, step, wakeUp } = this;
    const isRecent = snapshot !== null && Date.now() - snapshot.readAt < OLDEST_REUSED_READ;
    return isRecent && step !== null && isLocal(step) && wakeUp === null ? snapshot : null;
  }
  start(step) {
    this.step = step;
    this.show({ state: "working", summary: step.summary, needs: [] });
  }
  async sleep({ state, summary, needs }, ms) {
    this.step = null;
    if (this.wakeUp !== "person") {
      this.show({ state, summary, needs });
      await this.notify();
    }
    const options = { summary: shorten(this.headline(), 120) };
    if (this.wakeUp === null) await condition(() => this.wakeUp !== null, Math.max(1, ms), options);
    this.wakeUp = null;
  }
  /** Tells the operator once that a person is needed, or how it ended. A notification never fails a run. */
  async notify() {
    const { state, summary, needs, url } = this.status();
    const key = keyOf(state, ...needs);
    if (!WORTH_TELLING.includes(state) || this.ledger.notified === key) return;
    this.ledger.notified = key;
    const { failure } = await perform(this, "notify", { state, summary, needs, url }, "Notifying").catch(
      (error) => {
        if (!(error instanceof ActionFailed)) throw error;
        return { failure: error.message };
      }
    );
    if (failure !== void 0) addNote(this.ledger, `A notification failed. ${failure}`);
  }
  /** Has it read again, as its timer would. */
  stir() {
    this.wakeUp ??= "machine";
  }
  /** Whoever asks next must not hear that a person is still needed before the loop has looked again. */
  wake() {
    this.wakeUp = "person";
    if (this.activity.needs.length > 0) this.activity = READING;
    this.publish();
  }
  show(activity) {
    this.activity = activity;
    this.publish();
  }
  status() {
    return statusOf(this.ledger, this.snapshot, this.settings, this.activity);
  }
  headline() {
    return this.status().headline;
  }
  publish() {
    const status2 = this.status();
    setCurrentDetails(dashboard(status2));
    this.turns.tell(status2);
    const memo = memoOf(status2);
    if (JSON.stringify(memo) === this.memo) return;
    this.memo = JSON.stringify(memo);
    upsertMemo2({ togreen: memo });
  }
};

// src/workflows/drive.ts
async function drivePullRequest(input) {
  const run = new Run(input);
  const work = new CancellationScope3();
  listen(run, () => {
    run.ledger.isCancelled = true;
    work.cancel();
  });
  try {
    await finish(run, await work.run(() => loop(run)));
  } catch (error) {
    if (!isCancellation(error)) throw error;
    await finish(run, CANCELLED);
    if (!run.ledger.isCancelled) throw error;
  }
  return run.status();
}
async function loop(run) {
  for (; ; ) {
    await continueIfLong(run);
    try {
      const step = stepWithoutReading(run) ?? decide3(run, await run.observe());
      if (!await run.turns.admit(step)) continue;
      if (step.kind === "finish") return step;
      if (step.kind === "wait") {
        await run.sleep(step, pauseFor(step, Date.now(), run.watchedMs, run.settings.wait));
        continue;
      }
      run.start(step);
      begin(run.moment(), step);
      const result = await perform(run, step.action, step.given, run.headline());
      absorb(run.moment(), step, result);
    } catch (error) {
      if (!(error instanceof ActionFailed)) throw error;
      const backoff = afterSetback(run.ledger, error.setback, Date.now(), run.settings.wait);
      await run.sleep(backoff, (backoff.until ?? 0) - Date.now());
    }
  }
}
function decide3({ ledger, settings: settings2 }, snapshot) {
  reconcile(ledger, snapshot, settings2);
  return nextStep(snapshot, ledger, settings2);
}
function stepWithoutReading(run) {
  const snapshot = run.recentSnapshot();
  const step = snapshot && decide3(run, snapshot);
  return step && isLocal(step) ? step : null;
}
async function continueIfLong(run) {
  if (!isHistoryLong() && !patched("engine-2-hand-over")) return;
  await condition2(allHandlersFinished);
  await continueAsNew(run.carryOver());
}
async function finish(run, { state, summary }) {
  run.show({ state, summary, needs: [] });
  await CancellationScope3.nonCancellable(() => run.notify());
  await CancellationScope3.nonCancellable(() => perform(run, "cleanUp", null, "Removing the worktree")).catch(
    () => null
  );
}
return drivePullRequest;
}
